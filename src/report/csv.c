#include "report/csv.h"

#include "base/file.h"
#include "base/team.h"
#include "base/text.h"
#include "report/escape.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK_ROWS = 1024, BATCH_BLOCKS = 32 };

static bool has_few_digits(double number) {
  const double scale = pow(10, 11 - floor(log10(fabs(number))));
  return round(number * scale) / scale == number;
}

/* Searching for a short spelling costs several times as much as 17 digits, which always read back.
   So it is done only for numbers that a person may have typed. */
static NumberText spell_exactly(double number) {
  NumberText spelt = {""};
  if (isnan(number)) {
    return spelt;
  }
  if (number == round(number) && fabs(number) < 1e15) {
    snprintf(spelt.text, sizeof spelt.text, "%lld", (long long)number);
  } else if (has_few_digits(number)) {
    spelt = text_of_number(number);
  } else {
    strfromd(spelt.text, sizeof spelt.text, "%.17g", number);
  }
  return spelt;
}

/* A number often repeats the one above it or to its left, whose spelling is at hand. */
static void write_rows(FILE *file, const Table *table, size_t first, size_t end) {
  Arena arena = {0};
  NumberText *const spelt = NEW(&arena, NumberText, table->columns.count);
  for (size_t row = first; row < end; row++) {
    for (size_t i = 0; i < table->columns.count; i++) {
      const Column *const column = table->columns.items[i];
      if (column->texts) {
        escape_csv(file, column->texts[row]);
      } else {
        const double *const left = i > 0 ? table->columns.items[i - 1]->numbers : NULL;
        if (left && left[row] == column->numbers[row]) {
          spelt[i] = spelt[i - 1];
        } else if (row == first || column->numbers[row] != column->numbers[row - 1]) {
          spelt[i] = spell_exactly(column->numbers[row]);
        }
        fputs_unlocked(spelt[i].text, file);
      }
      fputc_unlocked(i + 1 < table->columns.count ? ',' : '\n', file);
    }
  }
  arena_free(&arena);
}

typedef struct {
  const Table *table;
  size_t first_row;
  char *blocks[BATCH_BLOCKS];
  size_t sizes[BATCH_BLOCKS];
} Batch;

static void spell_block(void *context, size_t block) {
  Batch *const batch = context;
  const size_t first = batch->first_row + block * BLOCK_ROWS, rows = batch->table->row_count;
  FILE *const memory = open_memstream(&batch->blocks[block], &batch->sizes[block]);
  if (!memory) {
    exit_out_of_memory();
  }
  write_rows(memory, batch->table, first, first + BLOCK_ROWS < rows ? first + BLOCK_ROWS : rows);
  if (ferror(memory) || fclose(memory) != 0) {
    exit_out_of_memory();
  }
}

/* Spelling numbers is most of the time that a study of many small runs takes to report. */
static void write_rows_in_parallel(FILE *file, const Table *table) {
  for (size_t first = 0; first < table->row_count; first += BATCH_BLOCKS * BLOCK_ROWS) {
    Batch batch = {.table = table, .first_row = first};
    const size_t left = (table->row_count - first + BLOCK_ROWS - 1) / BLOCK_ROWS;
    const size_t count = left < BATCH_BLOCKS ? left : BATCH_BLOCKS;
    team_share(count, spell_block, &batch);
    for (size_t block = 0; block < count; block++) {
      fwrite(batch.blocks[block], 1, batch.sizes[block], file);
      free(batch.blocks[block]);
    }
  }
}

bool csv_write(const Table *table, const char *folder, Error *error) {
  Arena arena = {0};
  const char *const name = text_format(&arena, "%s.csv", table->name);
  FILE *const file = file_create(folder, name, error);
  if (file) {
    Table flat = {.row_count = table->row_count};
    for (size_t i = 0; i < table->columns.count; i++) {
      Column *const column = table->columns.items[i];
      if (!column->arrays) {
        fputs(flat.columns.count ? "," : "", file);
        escape_csv(file, column->name);
        LIST_PUSH(&arena, flat.columns, column);
      }
    }
    fputc('\n', file);
    write_rows_in_parallel(file, &flat);
  }
  const bool is_written = file && file_finish(file, name, error);
  arena_free(&arena);
  return is_written;
}
