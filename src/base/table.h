/* Results are named tables of named columns, so that storing, printing, selecting and comparing
   are each written once. docs/results.md lists the tables. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct {
  const double *values;
  size_t count;
} Array;

typedef enum {
  COLUMN_NUMBERS, /* NaN where a cell does not apply */
  COLUMN_TEXTS,   /* "" there */
  COLUMN_ARRAYS,  /* a count of 0 there; left out of CSV files */
  COLUMN_INDICES, /* arrays of whole numbers, stored as integers */
} ColumnType;

/* The member that suits the type has one cell for each row; the others are NULL. Cells borrow the
   texts and arrays that they point to. */
typedef struct {
  const char *name;
  ColumnType type;
  double *numbers;
  const char **texts;
  Array *arrays;
} Column;

typedef struct {
  const char *name;
  size_t row_count;
  LIST(Column *) columns;
} Table;

typedef LIST(size_t) Rows;

/* Starts as {0}, and grows in one arena. */
typedef struct {
  LIST(Table *) tables;
} Results;

Table *table_create(Arena *arena, const char *name, size_t row_count);

/* The column of that name, appended with empty cells if it is new. */
Column *table_column(Arena *arena, Table *table, const char *name, ColumnType type);

/* NULL where there is none of that name. */
const Table *results_find(const Results *results, const char *name);
const Column *table_find(const Table *table, const char *name);

/* One cell, which is empty if the column is missing or of another type. */
double table_number(const Table *table, const char *name, size_t row);
const char *table_text(const Table *table, const char *name, size_t row);
Array table_array(const Table *table, const char *name, size_t row);

/* A cell of numbers or of texts, as text. A number gets at most so many significant digits. */
const char *table_spell(Arena *arena, const Table *table, const char *name, size_t row, int digits);
