#include "report/csv.h"

#include "base/file.h"
#include "base/team.h"
#include "base/text.h"
#include "report/escape.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 1024, BATCH_BLOCKS = 32, RECENT_BITS = 9 };

static bool has_few_digits(double number) {
  const double scale = pow(10, 11 - floor(log10(fabs(number))));
  return round(number * scale) / scale == number;
}

/* Searching for a short spelling costs several times as much as 17 digits, which always read back.
   So it is done only for numbers that a person may have typed. */
static NumberText spell_exactly(double number) {
  NumberText spelt = {""};
  if (number == round(number) && fabs(number) < 1e15) {
    snprintf(spelt.text, sizeof spelt.text, "%lld", (long long)number);
  } else if (has_few_digits(number)) {
    spelt = text_of_number(number);
  } else {
    strfromd(spelt.text, sizeof spelt.text, "%.17g", number);
  }
  return spelt;
}

typedef struct {
  double number;
  size_t length;
  NumberText spelt;
} Spelling;

/* Most numbers repeat one in their row or a little above, whose spelling is still at hand. */
static void write_number(FILE *file, double number, Spelling recent[1 << RECENT_BITS]) {
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  Spelling *const spelling = &recent[bits * UINT64_C(0x9E3779B97F4A7C15) >> (64 - RECENT_BITS)];
  if (spelling->length == 0 || spelling->number != number) {
    *spelling = (Spelling){number, .spelt = spell_exactly(number)};
    spelling->length = strlen(spelling->spelt.text);
  }
  fwrite_unlocked(spelling->spelt.text, 1, spelling->length, file);
}

static void write_rows(FILE *file, const Table *table, size_t first, size_t end) {
  Spelling recent[1 << RECENT_BITS] = {0};
  for (size_t row = first; row < end; row++) {
    for (size_t i = 0; i < table->columns.count; i++) {
      const Column *const column = table->columns.items[i];
      if (column->texts && column->texts[row][0]) {
        escape_csv(file, column->texts[row]);
      } else if (column->numbers && !isnan(column->numbers[row])) {
        write_number(file, column->numbers[row], recent);
      }
      fputc_unlocked(i + 1 < table->columns.count ? ',' : '\n', file);
    }
  }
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
