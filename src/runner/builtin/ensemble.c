#include "runner/builtin/ensemble.h"

#include "base/stopwatch.h"
#include "base/team.h"
#include "runner/builtin/execute.h"
#include "runner/builtin/ticker.h"
#include "runner/builtin/watch.h"
#include "scheme/trace.h"

#include <stdatomic.h>

/* More runs would share no more of the work, and would leave the cache. */
enum { MOST_RUNS = 64, MOST_LONG_RUNS = 8, MOST_BYTES = 1 << 26 };

/* A long state's stepper uses vectors too, along the state, and so is faster for fewer runs. */
enum { FEWEST_LONG_RUNS = 3 };

/* Writing a step down takes as long as so many steps of a stepper. */
enum { FEWEST_STEPS = 200 };

enum { STEPS_BETWEEN_POLLS = 4096 };

static bool fits_lockstep(const Run *run) {
  return lockstep_can_take(run->scheme, &run->problem->model, &run->clock);
}

static bool is_long(const Run *run) {
  return model_unknowns(&run->problem->model) >= SHORT_VECTOR;
}

static bool gains_by_lockstep(const Run *run, size_t count) {
  return count * run->clock.steps >= FEWEST_STEPS && (!is_long(run) || count >= FEWEST_LONG_RUNS) &&
         fits_lockstep(run);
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
  const size_t room = 1 + MOST_BYTES / run_record_size(run);
  const size_t most = is_long(run) ? MOST_LONG_RUNS : MOST_RUNS;
  return room < most ? room : most;
}

static bool any_is_finite(const Lockstep *lockstep) {
  for (size_t lane = 0; lane < lockstep->count; lane++) {
    if (lockstep_is_finite(lockstep, lane)) {
      return true;
    }
  }
  return false;
}

/* Goes from one watched step to the next, while there is time and a run that is still finite. */
static void take_steps(Lockstep *lockstep, Ticker *ticker, Watch *watch, RunProgress *progress) {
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
      ticker->has_timed_out = seconds_on(CLOCK_MONOTONIC) > ticker->deadline;
      if (ticker->has_timed_out || !any_is_finite(lockstep)) {
        return;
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
}

/* What a lockstep leaves of a run. */
typedef enum { NEEDS_STEPPER, NEEDS_OWN_TIME, DONE } Remainder;

static Record start_record(Arena *arena, const Run *run, const Ticker *ticker, double wall_time,
                           uint64_t force_count) {
  const bool is_late = ticker->has_timed_out;
  return (Record){.message = is_late ? timeout_message(arena, run, ticker->time) : "",
                  .outcome = {is_late ? STATUS_FAILED : STATUS_OK, .is_reusable = !is_late,
                              .steps = ticker->taken, .dt = run->clock.dt, .time = ticker->time,
                              .wall_time = wall_time, .force_evaluations = force_count}};
}

static void execute_in_lockstep(Arena *arena, const Run *const *runs, size_t count,
                                RunProgress *progress, Record *records, Remainder *remainders) {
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
  take_steps(lockstep, &ticker, &watch, progress);
  const double wall_time = ticker_wall_time(&ticker);
  for (size_t i = 0; i < count; i++) {
    records[i] = start_record(arena, runs[i], &ticker, wall_time,
                              steppers[i]->work.force_evaluations +
                                  (ticker.taken - 1) * lockstep->force_count);
  }
  watch_finish(&watch, ticker.time, records);
  for (size_t i = 0; i < count; i++) {
    remainders[i] = !lockstep_is_finite(lockstep, i)    ? NEEDS_STEPPER
                    : ticker.has_timed_out && count > 1 ? NEEDS_OWN_TIME
                                                        : DONE;
  }
}

static void finish_alone(Arena *arena, const Run *run, Remainder remainder, RunProgress *progress,
                         Record *record) {
  if (remainder == NEEDS_OWN_TIME) {
    execute_in_lockstep(arena, &run, 1, progress, record, &remainder);
  }
  if (remainder != DONE) {
    *record = execute_by_stepper(arena, run, progress);
  }
}

/* Runs that finish together share their seconds. */
void ensemble_execute(Arena *arena, const Run *const *runs, size_t count, RunProgress *progress,
                      Record *records) {
  Remainder *const remainders = NEW(arena, Remainder, count);
  double now = team_cpu_seconds(), shared = 0;
  if (gains_by_lockstep(*runs, count)) {
    const double started = now;
    execute_in_lockstep(arena, runs, count, progress, records, remainders);
    now = team_cpu_seconds();
    shared = (now - started) / (double)count;
  }
  for (size_t i = 0; i < count; i++) {
    const double started = now;
    if (remainders[i] != DONE) {
      finish_alone(arena, runs[i], remainders[i], progress, &records[i]);
      now = team_cpu_seconds();
    }
    records[i].outcome.seconds = shared + (now - started);
  }
}
