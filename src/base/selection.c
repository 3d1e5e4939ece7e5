#include "base/selection.h"

#include "base/text.h"

#include <math.h>

/* Two spellings of one number, such as 0.1*3 and 0.3, differ in their last bits. */
static const double SAME_NUMBER = 1e-12;

static bool filter_matches(const Filter *filter, const Column *column, size_t row) {
  for (size_t i = 0; i < filter->count; i++) {
    if (column->texts && text_equal(column->texts[row], filter->texts[i])) {
      return true;
    }
    if (column->numbers &&
        fabs(column->numbers[row] - filter->numbers[i]) <= SAME_NUMBER * fabs(filter->numbers[i])) {
      return true;
    }
  }
  return false;
}

bool selection_matches(const Selection *selection, const Table *table, size_t row) {
  for (size_t i = 0; i < selection->count; i++) {
    const Column *const column = table_find(table, selection->items[i].column);
    if (column && !filter_matches(&selection->items[i], column, row)) {
      return false;
    }
  }
  return true;
}

Rows selection_rows(Arena *arena, const Selection *selection, const Table *table) {
  Rows rows = {0};
  for (size_t row = 0; row < table->row_count; row++) {
    if (selection_matches(selection, table, row)) {
      LIST_PUSH(arena, rows, row);
    }
  }
  return rows;
}
