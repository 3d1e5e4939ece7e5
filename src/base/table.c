#include "base/table.h"

#include "base/text.h"

#include <assert.h>
#include <math.h>

Table *table_create(Arena *arena, const char *name, size_t row_count) {
  Table *const table = NEW(arena, Table, 1);
  *table = (Table){.name = name, .row_count = row_count};
  return table;
}

static Column *find_column(const Table *table, const char *name) {
  for (size_t i = 0; i < table->columns.count; i++) {
    Column *const column = table->columns.items[i];
    if (column->name[0] == name[0] && text_equal(column->name, name)) {
      return column;
    }
  }
  return NULL;
}

Column *table_column(Arena *arena, Table *table, const char *name, ColumnType type) {
  Column *column = find_column(table, name);
  if (column) {
    assert(column->type == type);
    return column;
  }
  column = NEW(arena, Column, 1);
  *column = (Column){.name = name, .type = type};
  if (type == COLUMN_NUMBERS) {
    column->numbers = NEW(arena, double, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
      column->numbers[row] = NAN;
    }
  } else if (type == COLUMN_TEXTS) {
    column->texts = NEW(arena, const char *, table->row_count);
    for (size_t row = 0; row < table->row_count; row++) {
      column->texts[row] = "";
    }
  } else {
    column->arrays = NEW(arena, Array, table->row_count);
  }
  LIST_PUSH(arena, table->columns, column);
  return column;
}

const Table *results_find(const Results *results, const char *name) {
  for (size_t i = 0; i < results->tables.count; i++) {
    if (text_equal(results->tables.items[i]->name, name)) {
      return results->tables.items[i];
    }
  }
  return NULL;
}

const Column *table_find(const Table *table, const char *name) {
  return find_column(table, name);
}

double table_number(const Table *table, const char *name, size_t row) {
  const Column *const column = find_column(table, name);
  return column && column->numbers ? column->numbers[row] : NAN;
}

const char *table_text(const Table *table, const char *name, size_t row) {
  const Column *const column = find_column(table, name);
  return column && column->texts ? column->texts[row] : "";
}

Array table_array(const Table *table, const char *name, size_t row) {
  const Column *const column = find_column(table, name);
  return column && column->arrays ? column->arrays[row] : (Array){0};
}

const char *table_spell(Arena *arena, const Table *table, const char *name, size_t row,
                        int digits) {
  const double number = table_number(table, name, row);
  return isnan(number) ? table_text(table, name, row) : text_format(arena, "%.*g", digits, number);
}
