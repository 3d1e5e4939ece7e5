#include "base/row.h"

Row row_at(Arena *arena, Table *table, size_t row) {
  return (Row){arena, table, row, 0};
}

static Column *next_column(Row *row, const char *name, ColumnType type) {
  const size_t at = row->column++;
  const bool is_there =
      at < row->table->columns.count && row->table->columns.items[at]->name == name;
  return is_there ? row->table->columns.items[at]
                  : table_column(row->arena, row->table, name, type);
}

void put_number(Row *row, const char *name, double number) {
  next_column(row, name, COLUMN_NUMBERS)->numbers[row->row] = number;
}

void put_text(Row *row, const char *name, const char *text) {
  next_column(row, name, COLUMN_TEXTS)->texts[row->row] = text;
}

void put_array(Row *row, const char *name, ColumnType type, Array array) {
  next_column(row, name, type)->arrays[row->row] = array;
}
