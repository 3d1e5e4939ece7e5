#include "check.h"
#include "run/scheduler.h"
#include "run/spring.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

enum { RUN_COUNT = 24 };

static Arena arena;

typedef struct {
  uint64_t steps[RUN_COUNT];
  size_t count, most;
} Log;

static bool note(void *context, const Run *const *runs, const Record *record, size_t count,
                 double seconds) {
  (void)runs, (void)seconds;
  assert_int_equal(count, 1);
  Log *const log = context;
  log->steps[log->count++] = record->outcome.steps;
  return log->count != log->most;
}

/* Of 100, 200, ... steps. */
static RunList some_runs(void) {
  RunList runs = {0};
  for (uint64_t i = 1; i <= RUN_COUNT; i++) {
    LIST_PUSH(&arena, runs, spring_run(&arena, "rk4", 1, 100 * i));
  }
  return runs;
}

TEST(the_longest_run_goes_first_and_a_failure_to_keep_stops_the_rest) {
  const RunList runs = some_runs();
  Log log = {.most = 5};
  assert_false(scheduler_execute(&runs, &(Schedule){.jobs = 1, .keep = note, .context = &log}));
  assert_int_equal(log.count, 5);
  for (size_t i = 0; i < log.count; i++) {
    assert_int_equal(log.steps[i], 100 * (RUN_COUNT - i));
  }
}

static atomic_int stepping, overlaps;

static bool watch_for_overlap(const Model *model, const double *position) {
  (void)model, (void)position;
  overlaps += ++stepping > 1;
  stepping--;
  return false;
}

TEST(runs_that_do_not_fit_together_go_one_at_a_time) {
  static const ModelType WATCHED = {.evaluate = evaluate_spring, .has_diverged = watch_for_overlap};
  RunList runs = some_runs();
  Problem problem = *runs.items[0].problem;
  problem.model.type = &WATCHED;
  for (size_t i = 0; i < runs.count; i++) {
    runs.items[i].problem = &problem;
  }
  Log log = {0};
  assert_true(
      scheduler_execute(&runs, &(Schedule){.jobs = 4, .memory = 1, .keep = note, .context = &log}));
  assert_int_equal(overlaps, 0);
  assert_int_equal(log.count, RUN_COUNT);
  for (size_t i = 0; i < RUN_COUNT; i++) {
    assert_int_equal(log.steps[i], 100 * (RUN_COUNT - i));
  }
}

TEST(shards_hold_each_run_once_and_differ_by_less_than_the_longest) {
  const RunList runs = some_runs();
  for (size_t shard_count = 1; shard_count < RUN_COUNT + 3; shard_count++) {
    int times_held[RUN_COUNT] = {0};
    for (size_t shard = 0; shard < shard_count; shard++) {
      const RunList share = scheduler_shard(&arena, &runs, shard, shard_count);
      double steps = 0;
      for (size_t i = 0; i < share.count; i++) {
        times_held[share.items[i].clock.steps / 100 - 1]++;
        steps += (double)share.items[i].clock.steps;
      }
      assert_near(steps, 30000 / (double)shard_count, shard_count < 7 ? 300 : 2400);
    }
    for (size_t i = 0; i < RUN_COUNT; i++) {
      assert_int_equal(times_held[i], 1);
    }
  }
}

TEST(a_log_gets_plain_lines_that_go_on_through_the_rounds) {
  int ends[2];
  assert_int_equal(pipe(ends), 0);
  FILE *const reader = fdopen(ends[0], "r"), *const writer = fdopen(ends[1], "w");
  ProgressStyle style = progress_style_for(writer);
  style.interval = 0.01;
  const RunList runs = some_runs();
  Progress *const progress = progress_start(&arena, style, 1);
  for (int round = 0; round < 2; round++) {
    scheduler_execute(
        &runs, &(Schedule){.jobs = 1, .progress = progress, .keep = note, .context = &(Log){0}});
  }
  char line[200] = "";
  while (!strstr(line, "100%  24 of 24 runs in round 2")) {
    assert_non_null(fgets(line, sizeof line, reader));
    assert_null(strpbrk(line, "\r\033"));
  }
  progress_stop(progress);
  fclose(writer);
  fclose(reader);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_longest_run_goes_first_and_a_failure_to_keep_stops_the_rest),
      cmocka_unit_test(runs_that_do_not_fit_together_go_one_at_a_time),
      cmocka_unit_test(shards_hold_each_run_once_and_differ_by_less_than_the_longest),
      cmocka_unit_test(a_log_gets_plain_lines_that_go_on_through_the_rounds),
  };
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  arena_free(&arena);
  return failures;
}
