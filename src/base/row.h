/* Fills a table row by row. Rows that put the same columns in the same order find each column
   without a search. */
#pragma once

#include "base/table.h"

typedef struct {
  Arena *arena;
  Table *table;
  size_t row, column;
} Row;

Row row_at(Arena *arena, Table *table, size_t row);

/* The table borrows the names, texts and arrays. */
void put_number(Row *row, const char *name, double number);
void put_text(Row *row, const char *name, const char *text);
void put_array(Row *row, const char *name, ColumnType type, Array array);
