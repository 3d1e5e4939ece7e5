#include "store/journal.h"
#include "store/journal_entry.h"
#include "store/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>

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
  assert_non_null(journal_keep(journal, &run, &record, record.outcome.seconds, &error));
  assert_true(journal_flush(journal, 0, &error));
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
  return journal_open(&arena, folder, "", BUILD);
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
  assert_null(find(journal_open(&arena, folder, "", (Hash){1, 3}), 5));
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
    assert_true(at < whole.size / 2 || !find(damaged, 2));
    journal_close(damaged);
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
    journal_settle(journal, &(Results){0});
    journal_tidy(journal);
    journal_close(journal);
    assert_in_range(disk_list(&arena, folder).count, 3, 36);
  }
  keep(running, 3);
  Journal *const last = open_journal();
  assert_true(find(last, 1) && find(last, 2) && find(last, 3) && find(last, 199));
  assert_null(find(last, 101));
  journal_close(running);
}

/* Enough calls, each with a cheap run of its own, for the journal to be tidied. */
static void make_many_calls(uint64_t first) {
  for (uint64_t call = first; call < first + 40; call++) {
    Journal *const journal = open_journal();
    keep(journal, call);
    journal_settle(journal, &(Results){0});
    journal_tidy(journal);
    journal_close(journal);
  }
}

TEST(a_costly_run_rests_for_a_week_after_its_last_use) {
  Journal *const journal = open_journal();
  Record costly = record_of(1);
  costly.outcome.seconds = 1;
  keep_record(journal, 1, costly);
  journal_settle(journal, &(Results){0});
  make_many_calls(100);
  assert_non_null(find(open_journal(), 1));
  assert_null(find(open_journal(), 100));
  const struct timespec long_ago = {.tv_sec = time(NULL) - 8L * 24 * 3600};
  const char *const oldest = path_from(&arena, folder, disk_list(&arena, folder).items[0]);
  utimensat(AT_FDCWD, oldest, (const struct timespec[]){long_ago, long_ago}, 0);
  make_many_calls(200);
  assert_null(find(open_journal(), 1));
}

TEST(a_run_is_found_after_another_call_has_moved_it) {
  Journal *const shard = open_journal();
  keep(shard, 1);
  Journal *const reader = open_journal();
  journal_close(shard);
  assert_non_null(find(reader, 1));
}

TEST(an_array_is_packed_once_and_not_at_all_if_a_table_lends_it) {
  static const double SAMPLES[100] = {3, [99] = 4};
  const Array samples = {SAMPLES, COUNT(SAMPLES)};
  Record record = record_of(1);
  record.arrays[ARRAY_SAMPLES] = samples;
  LIST_PUSH(&arena, record.quantities, (Quantity){"q", .samples = samples});
  Table *const table = table_create(&arena, "runs", 3);
  table_column(&arena, table, "dt", COLUMN_NUMBERS);
  table_column(&arena, table, "sample_q", COLUMN_ARRAYS)->arrays[2] = samples;
  const Loans loans[] = {{0}, journal_entry_loans(&arena, table)};
  for (size_t lends = 0; lends < 2; lends++) {
    const JournalEntry *const entry =
        journal_entry_pack(&(Slab){.arena = &arena}, (JournalHead){0}, &record, &loans[lends]);
    assert_int_equal((entry->head.size - sizeof *entry) / sizeof SAMPLES, !lends);
    assert_true(journal_entry_is_sound(entry));
    const Record *const back = journal_entry_unpack(&arena, entry, table);
    assert_int_equal(back->quantities.items[0].samples.count, COUNT(SAMPLES));
    assert_memory_equal(back->quantities.items[0].samples.values, SAMPLES, sizeof SAMPLES);
    assert_memory_equal(back->arrays[ARRAY_VELOCITY].values, POSITION, sizeof POSITION);
    assert_int_equal(journal_entry_unpack(&arena, entry, NULL) == NULL, lends);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SCRATCH_TEST(a_run_is_kept_at_once_and_only_for_its_build),
      SCRATCH_TEST(the_newest_record_wins_and_one_that_timed_out_is_not_kept),
      SCRATCH_TEST(a_cut_or_a_changed_byte_anywhere_spares_the_runs_before_it),
      SCRATCH_TEST(compaction_bounds_the_files_and_spares_unfinished_calls_and_shards),
      SCRATCH_TEST(a_costly_run_rests_for_a_week_after_its_last_use),
      SCRATCH_TEST(a_run_is_found_after_another_call_has_moved_it),
      SCRATCH_TEST(an_array_is_packed_once_and_not_at_all_if_a_table_lends_it),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
