#include "runner/builtin/ensemble.h"

#include "base/stopwatch.h"
#include "base/team.h"
#include "runner/builtin/execute.h"
#include "runner/builtin/ticker.h"
#include "runner/builtin/watch.h"
#include "scheme/trace.h"

#include <stdatomic.h>

/* More runs would share no more of the work, and their samples would leave the cache. */
enum { MOST_RUNS = 128, MOST_BYTES = 1 << 26 };

/* Writing a step down takes as long as so many steps of a stepper. */
enum { FEWEST_STEPS = 200 };

enum { STEPS_BETWEEN_POLLS = 4096 };

static bool fits_lockstep(const Run *run) {
  return lockstep_can_take(run->scheme, &run->problem->model, &run->clock);
}

/* Besides the steps, all that the watch takes from the first run must be the same. */
size_t ensemble_kinship(const Run *run, Hash *kinship) {
  if (!fits_lockstep(run)) {
    return 1;
  }
  const Model *const model = &run->problem->model;
  const double traits[] = {model->depends_on_time, model->unloaded_from, run->timeout};
  Hash hash = hash_text(hash_bytes(trace_shape(model), traits, sizeof traits), model->type->name);
  for (size_t i = 0; i < model->quantities.count; i++) {
    hash = hash_text(hash, model->quantities.items[i].name);
  }
  *kinship = run_hash_on(hash, run);
  const size_t most = 1 + MOST_BYTES / run_record_size(run);
  return most < MOST_RUNS ? most : MOST_RUNS;
}

static bool any_is_finite(const Lockstep *lockstep) {
  for (size_t lane = 0; lane < lockstep->count; lane++) {
    if (lockstep_is_finite(lockstep, lane)) {
      return true;
    }
  }
  return false;
}

/* Goes from one watched step to the next. False if the time runs out, or no run stays finite. */
static bool take_steps(Lockstep *lockstep, Ticker *ticker, Watch *watch, RunProgress *progress) {
  lockstep_take_first(lockstep, ticker_take_step(ticker));
  watch_step(watch, 1, ticker->time);
  for (uint64_t poll = 0; ticker->taken < ticker->step_count;) {
    if (ticker->taken >= poll) {
      poll = ticker->taken + STEPS_BETWEEN_POLLS;
      poll = poll < ticker->step_count ? poll : ticker->step_count;
      if (progress) {
        atomic_store_explicit(progress, ticker->time / ticker->clock.end_time,
                              memory_order_relaxed);
      }
      if (seconds_on(CLOCK_MONOTONIC) > ticker->deadline || !any_is_finite(lockstep)) {
        return false;
      }
    }
    const double due = watch_due(watch);
    const uint64_t stop = due < (double)poll ? (uint64_t)ceil(due) : poll;
    const uint64_t count = stop > ticker->taken ? stop - ticker->taken : 1;
    lockstep_take(lockstep, count);
    ticker->taken += count - 1;
    ticker_take_step(ticker);
    watch_step(watch, (double)ticker->taken, ticker->time);
  }
  return true;
}

/* Sets `is_done` for the runs whose records it has filled in. */
static void execute_in_lockstep(Arena *arena, const Run *const *runs, size_t count,
                                RunProgress *progress, Record *records, bool *is_done) {
  const Clock *const clock = &(*runs)->clock;
  Stepper **const steppers = NEW(arena, Stepper *, count);
  for (size_t i = 0; i < count; i++) {
    steppers[i] =
        stepper_create(arena, runs[i]->scheme, &runs[i]->problem->model, runs[i]->solver, 0);
  }
  Lockstep *const lockstep = lockstep_create(arena, steppers, count, clock);
  if (!lockstep) {
    return;
  }
  Ticker ticker = ticker_start(arena, clock, seconds_on(CLOCK_MONOTONIC) + (*runs)->timeout);
  Watch watch;
  watch_start(arena, &watch, runs, steppers, lockstep, clock->steps);
  if (!take_steps(lockstep, &ticker, &watch, progress)) {
    return;
  }
  const double wall_time = ticker_wall_time(&ticker);
  for (size_t i = 0; i < count; i++) {
    const uint64_t forces =
        steppers[i]->work.force_evaluations + (clock->steps - 1) * lockstep->force_count;
    records[i] = (Record){.message = "",
                          .outcome = {STATUS_OK, .is_reusable = true, .steps = clock->steps,
                                      .dt = clock->dt, .time = ticker.time, .wall_time = wall_time,
                                      .force_evaluations = forces}};
  }
  watch_finish(&watch, ticker.time, records);
  for (size_t i = 0; i < count; i++) {
    is_done[i] = !ticker.has_timed_out && lockstep_is_finite(lockstep, i);
  }
}

/* Runs that finish together share their seconds. */
void ensemble_execute(Arena *arena, const Run *const *runs, size_t count, RunProgress *progress,
                      Record *records) {
  bool *const is_done = NEW(arena, bool, count);
  double now = team_cpu_seconds(), shared = 0;
  if (count * (*runs)->clock.steps >= FEWEST_STEPS && fits_lockstep(*runs)) {
    const double started = now;
    execute_in_lockstep(arena, runs, count, progress, records, is_done);
    now = team_cpu_seconds();
    shared = (now - started) / (double)count;
  }
  for (size_t i = 0; i < count; i++) {
    const double started = now;
    if (!is_done[i]) {
      records[i] = execute_by_stepper(arena, runs[i], progress);
      now = team_cpu_seconds();
    }
    records[i].outcome.seconds = shared + (now - started);
  }
}
