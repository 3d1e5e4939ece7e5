#include "store/journal.h"
#include "store/scratch.h"

static const Hash BUILD = {1, 2};
static const double POSITION[] = {1.5, -2};

/* Runs are told apart by their steps. */
static Run run_of(uint64_t steps) {
  static const Problem problem;
  return (Run){.problem = &problem, .scheme = scheme_find("rk4"), .clock = {.steps = steps}};
}

static void keep_record(Journal *journal, uint64_t steps, Record record) {
  const Run run = run_of(steps);
  Error error;
  assert_non_null(journal_keep(journal, &run, &record, &error));
}

static Record record_of(uint64_t steps) {
  return (Record){.outcome = {.is_reusable = true, .steps = steps},
                  .message = "8 bytes.",
                  .arrays = {[ARRAY_VELOCITY] = {POSITION, 2}}};
}

static void keep(Journal *journal, uint64_t steps) {
  keep_record(journal, steps, record_of(steps));
}

static const Record *find(Journal *journal, uint64_t steps) {
  const Run run = run_of(steps);
  return journal_find(journal, &run);
}

static Journal *open_journal(void) {
  return journal_open(&arena, folder, BUILD, false);
}

TEST(a_run_is_kept_at_once_and_only_for_its_build) {
  Journal *const journal = open_journal();
  keep(journal, 5);
  const Record *const record = find(open_journal(), 5);
  assert_non_null(record);
  assert_string_equal(record->message, "8 bytes.");
  assert_int_equal(record->arrays[ARRAY_POSITION].count, 0);
  assert_memory_equal(record->arrays[ARRAY_VELOCITY].values, POSITION, sizeof POSITION);
  assert_null(find(open_journal(), 6));
  assert_null(find(journal_open(&arena, folder, (Hash){1, 3}, false), 5));
  journal_close(journal);
}

TEST(the_newest_record_wins_and_one_that_timed_out_is_not_kept) {
  for (uint64_t call = 1; call <= 3; call++) {
    Journal *const journal = open_journal();
    Record record = record_of(call);
    record.outcome.is_reusable = call < 3;
    keep_record(journal, 5, record);
    journal_close(journal);
  }
  assert_int_equal(find(open_journal(), 5)->outcome.steps, 2);
}

TEST(a_cut_or_a_changed_byte_anywhere_spares_the_runs_before_it) {
  Journal *const journal = open_journal();
  keep(journal, 1);
  keep(journal, 2);
  journal_close(journal);
  const char *const path = path_from(&arena, folder, disk_list(&arena, folder).items[0]);
  const Bytes whole = read_bytes(path);
  char *const bytes = arena_copy(&arena, whole.data, whole.size, 1);
  for (size_t at = 0; at < whole.size; at++) {
    bytes[at] ^= 0x40;
    remove(path);
    write_bytes(path, bytes, at % 5 == 0 ? at : whole.size);
    bytes[at] ^= 0x40;
    Journal *const damaged = open_journal();
    assert_int_equal(find(damaged, 1) != NULL, at >= whole.size / 2);
    assert_null(find(damaged, 2));
  }
}

TEST(compaction_bounds_the_files_and_spares_unfinished_calls_and_shards) {
  Journal *const running = open_journal();
  keep(running, 1);
  Journal *const shard = open_journal();
  keep(shard, 2);
  journal_close(shard);
  for (uint64_t call = 100; call < 200; call++) {
    Journal *const journal = open_journal();
    assert_true(call == 100 || find(journal, 100));
    keep(journal, call);
    journal_settle(journal);
    journal_close(journal);
    assert_in_range(disk_list(&arena, folder).count, 3, 36);
  }
  keep(running, 3);
  Journal *const last = open_journal();
  assert_true(find(last, 1) && find(last, 2) && find(last, 3) && find(last, 199));
  assert_null(find(last, 101));
  journal_close(running);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_run_is_kept_at_once_and_only_for_its_build),
      SCRATCH_TEST(the_newest_record_wins_and_one_that_timed_out_is_not_kept),
      SCRATCH_TEST(a_cut_or_a_changed_byte_anywhere_spares_the_runs_before_it),
      SCRATCH_TEST(compaction_bounds_the_files_and_spares_unfinished_calls_and_shards),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
