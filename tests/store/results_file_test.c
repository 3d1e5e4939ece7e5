#include "store/results_file.h"
#include "store/scratch.h"

static const double VALUES[] = {0, 1, 2, 7, 3};

static Results example(size_t row_count) {
  Table *const study = table_create(&arena, "study", 1);
  table_column(&arena, study, "path", COLUMN_TEXTS)->texts[0] = "études/a b.ini";
  Table *const runs = table_create(&arena, "runs", row_count);
  Column *const numbers = table_column(&arena, runs, "z", COLUMN_NUMBERS);
  Column *const texts = table_column(&arena, runs, "message", COLUMN_TEXTS);
  Column *const arrays = table_column(&arena, runs, "position", COLUMN_ARRAYS);
  Column *const indices = table_column(&arena, runs, "connectivity", COLUMN_INDICES);
  table_column(&arena, runs, "empty", COLUMN_ARRAYS);
  for (size_t row = 1; row < row_count; row++) {
    numbers->numbers[row] = row == 1 ? -INFINITY : 1 / (double)row;
    texts->texts[row] = text_format(&arena, "ω\n%zu ", row);
    arrays->arrays[row] = (Array){numbers->numbers, row % 3};
    indices->arrays[row] = (Array){VALUES, row % 6};
  }
  Results results = {0};
  LIST_PUSH(&arena, results.tables, study);
  LIST_PUSH(&arena, results.tables, runs);
  LIST_PUSH(&arena, results.tables, table_create(&arena, "orders", 0));
  table_column(&arena, results.tables.items[2], "scheme", COLUMN_TEXTS);
  table_column(&arena, results.tables.items[2], "fit", COLUMN_NUMBERS);
  return results;
}

static const char *store(const Results *results, const char *name) {
  const char *const path = path_from(&arena, folder, name);
  Error error;
  uint64_t *const checksums = NEW(&arena, uint64_t, results->tables.count);
  for (size_t i = 0; i < results->tables.count; i++) {
    checksums[i] = results_table_checksum(results->tables.items[i]);
  }
  assert_true(results_file_write(results, checksums, path, &error));
  return path;
}

static void assert_same_column(const Column *read, const Column *written, size_t row_count) {
  assert_string_equal(read->name, written->name);
  assert_int_equal(read->type, written->type);
  for (size_t row = 0; row < row_count; row++) {
    if (written->numbers) {
      assert_memory_equal(&read->numbers[row], &written->numbers[row], sizeof(double));
    } else if (written->texts) {
      assert_string_equal(read->texts[row], written->texts[row]);
    } else {
      assert_int_equal(read->arrays[row].count, written->arrays[row].count);
      assert_memory_equal(read->arrays[row].values, written->arrays[row].values,
                          written->arrays[row].count * sizeof(double));
    }
  }
}

static void assert_same_results(const Results *read, const Results *written) {
  assert_int_equal(read->tables.count, written->tables.count);
  for (size_t i = 0; i < written->tables.count; i++) {
    const Table *const table = written->tables.items[i];
    assert_string_equal(read->tables.items[i]->name, table->name);
    assert_int_equal(read->tables.items[i]->row_count, table->row_count);
    assert_int_equal(read->tables.items[i]->columns.count, table->columns.count);
    for (size_t k = 0; k < table->columns.count; k++) {
      assert_same_column(read->tables.items[i]->columns.items[k], table->columns.items[k],
                         table->row_count);
    }
  }
}

TEST(every_cell_comes_back_in_order_and_gives_the_same_bytes) {
  for (size_t row_count = 1; row_count <= 10000; row_count *= 10) {
    const Results written = example(row_count);
    const char *const path = store(&written, text_format(&arena, "%zu.h5", row_count));
    Results read = {0};
    Error error;
    assert_true(results_file_read(&arena, path, &read, &error));
    assert_same_results(&read, &written);

    const Bytes first = read_bytes(path);
    const Bytes second = read_bytes(store(&read, text_format(&arena, "%zu-again.h5", row_count)));
    assert_int_equal(first.size, second.size);
    assert_memory_equal(first.data, second.data, first.size);
  }
}

/* One row is pure noise, and 200 share their zeros, which make the table large. */
TEST(a_packed_table_comes_back_whatever_its_bits) {
  enum { NOISE_COUNT = 150001, ZERO_COUNT = 43000, ZERO_ROWS = 200 };
  const Results written = example(5003);
  Table *const runs = written.tables.items[1];
  Hash *const noise = NEW(&arena, Hash, NOISE_COUNT);
  for (size_t i = 1; i < NOISE_COUNT; i++) {
    noise[i] = hash_text(noise[i - 1], "");
  }
  table_column(&arena, runs, "noise", COLUMN_ARRAYS)->arrays[7] =
      (Array){(const double *)noise, NOISE_COUNT};
  const Array zeros = {NEW(&arena, double, ZERO_COUNT), ZERO_COUNT};
  for (size_t row = 0; row < ZERO_ROWS; row++) {
    table_column(&arena, runs, "zeros", COLUMN_ARRAYS)->arrays[row] = zeros;
  }
  const char *const path = store(&written, "large.h5");
  assert_in_range(read_bytes(path).size, NOISE_COUNT * sizeof(double), 2 << 20);
  Results read = {0};
  Error error;
  assert_true(results_file_read(&arena, path, &read, &error));
  assert_same_results(&read, &written);
}

TEST(the_path_of_the_study_can_be_read_alone) {
  const Results results = example(3);
  const char *study_path = NULL;
  Error error;
  assert_true(results_file_read_study_path(&arena, store(&results, "a.h5"), &study_path, &error));
  assert_string_equal(study_path, "études/a b.ini");
}

/* HDF5 leaks when it gives up on a damaged file. LeakSanitizer asks for this by name. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
  return "leak:^H5\nleak:libhdf5\n";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

TEST(a_damaged_file_is_refused_or_reads_the_same) {
  const Results written = example(2100);
  const Bytes whole = read_bytes(store(&written, "whole.h5"));
  char *const bytes = arena_copy(&arena, whole.data, whole.size, 1);
  Random random = {{1, 2, 3}};
  for (int trial = 0; trial < 100; trial++) {
    const size_t at = (size_t)random_between(&random, 0, trial % 2 ? 5000 : (double)whole.size);
    const char *const path = text_format(&arena, "%s/%d.h5", folder, trial);
    bytes[at] ^= 0x10;
    write_bytes(path, bytes, trial % 10 == 0 ? at : whole.size);
    bytes[at] ^= 0x10;
    Results read = {0};
    Error error;
    if (results_file_read(&arena, path, &read, &error)) {
      assert_same_results(&read, &written);
    } else {
      assert_int_equal(error.code, EXIT_BAD_INPUT);
      assert_contains(error.message, "damaged");
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(every_cell_comes_back_in_order_and_gives_the_same_bytes),
      SCRATCH_TEST(a_packed_table_comes_back_whatever_its_bits),
      SCRATCH_TEST(the_path_of_the_study_can_be_read_alone),
      SCRATCH_TEST(a_damaged_file_is_refused_or_reads_the_same),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
