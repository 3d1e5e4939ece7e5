#include "runner/builtin/execute.h"

#include "base/input_limits.h"
#include "base/stopwatch.h"
#include "base/text.h"
#include "runner/builtin/ticker.h"
#include "runner/builtin/watch.h"
#include "scheme/family.h"

#include <float.h>
#include <inttypes.h>
#include <stdatomic.h>

/* The wall clock is read about once in so many updates of an unknown. */
enum { WORK_BETWEEN_POLLS = 4096 };

typedef enum {
  GOING,
  NOT_FINITE,
  BLOWN_UP,
  BREACHED,
  SOLVER_GAVE_UP,
  BELOW_ROUNDING,
  TOO_MANY_STEPS,
  TIMED_OUT
} Condition;

typedef struct {
  const Run *run;
  Stepper *stepper;
  Ticker ticker;
  Watch watch;
  double time; /* of the stepper's state */
  uint64_t steps;
  double time_at_doubling, steps_to_go; /* of an adaptive run */
  const char *breach;                   /* why the model holds that the run has diverged */
  double position_leftover, velocity_leftover;
  size_t poll_interval, until_poll;
  double deadline;
  RunProgress *progress;
} Execution;

static Condition poll_clock(Execution *execution) {
  execution->until_poll = execution->poll_interval;
  const double share = execution->time / execution->run->clock.end_time;
  if (execution->progress) {
    atomic_store_explicit(execution->progress, share, memory_order_relaxed);
  }
  return seconds_on(CLOCK_MONOTONIC) > execution->deadline ? TIMED_OUT : GOING;
}

static inline Condition check_state(Execution *execution) {
  const Stepper *const stepper = execution->stepper;
  const Model *const model = stepper->model;
  const bool is_finite = witness_measure(&execution->watch.witness);
  execution->breach = stepper_follow(stepper, execution->time);
  if (execution->breach || !is_finite) {
    return execution->breach ? BREACHED : NOT_FINITE;
  }
  if (model->type->has_diverged && model->type->has_diverged(model, stepper->position)) {
    return BLOWN_UP;
  }
  return --execution->until_poll == 0 ? poll_clock(execution) : GOING;
}

/* An error e in the acceleration of a step h at time t leaves h e in the velocity, and
   h e (T - t) in the position at the end. A first-order state is like a velocity. */
static inline Condition take_substep(Execution *execution, double step) {
  const double start = execution->time;
  if (!stepper_step(execution->stepper, start, step)) {
    return SOLVER_GAVE_UP;
  }
  const double leftover = step * execution->stepper->work.leftover;
  execution->velocity_leftover += leftover;
  execution->position_leftover += leftover * (execution->run->clock.end_time - start);
  execution->time = start + step;
  return check_state(execution);
}

static Condition step_by_clock(Execution *execution) {
  Ticker *const ticker = &execution->ticker;
  const uint64_t substeps = ticker->clock.substeps;
  while (execution->steps < ticker->step_count) {
    const double start = execution->time;
    const double step = ticker_take_step(ticker);
    const double substep = substeps > 1 ? step / (double)substeps : step;
    Condition condition = take_substep(execution, substep);
    for (uint64_t part = 1; part < substeps && condition == GOING; part++) {
      execution->time = start + (double)part * substep;
      condition = take_substep(execution, substep);
    }
    if (condition == SOLVER_GAVE_UP || condition == TIMED_OUT) {
      return condition;
    }
    execution->steps++;
    execution->time = ticker->time;
    if (condition != GOING) {
      return condition;
    }
    watch_step(&execution->watch, (double)execution->steps, execution->time);
  }
  return GOING;
}

/* The tolerance is both absolute and relative, and no step can meet one below the state's rounding.
 */
static double least_tolerance(const Stepper *stepper) {
  if (stepper->step_tolerance >= DBL_EPSILON) {
    return 0;
  }
  const double largest = vector_largest(stepper->state_size, stepper->position);
  return DBL_EPSILON / 4 * largest / (1 + largest);
}

/* An adaptive run is held to the limit on steps by its pace, whenever their count has doubled. No
   transient lasts as long as the first stretch that is judged. */
static bool is_pace_hopeless(Execution *execution) {
  enum { FIRST_JUDGED = 1 << 20 };
  const uint64_t steps = execution->steps;
  if (steps & (steps - 1)) {
    return false;
  }
  const double mean_step = (execution->time - execution->time_at_doubling) / ((double)steps / 2);
  execution->time_at_doubling = execution->time;
  execution->steps_to_go = (execution->run->clock.end_time - execution->time) / mean_step;
  return steps >= FIRST_JUDGED && execution->steps_to_go > (double)LIMIT_STEPS;
}

static Condition step_adaptively(Execution *execution) {
  Stepper *const stepper = execution->stepper;
  const double end_time = execution->run->clock.end_time;
  while (execution->time < end_time) {
    if (stepper->step_tolerance < least_tolerance(stepper)) {
      return BELOW_ROUNDING;
    }
    const double horizon = fmin(end_time, timing_horizon(&execution->run->timing, execution->time));
    if (!stepper_step_adaptively(stepper, &execution->time, horizon)) {
      return stepper->has_blown_up ? BLOWN_UP : SOLVER_GAVE_UP;
    }
    execution->steps++;
    const Condition condition = check_state(execution);
    if (condition != GOING) {
      return condition;
    }
    watch_step(&execution->watch, execution->time, execution->time);
    if (is_pace_hopeless(execution)) {
      return TOO_MANY_STEPS;
    }
  }
  return GOING;
}

static const char *remedy(Arena *arena, const Execution *execution) {
  const Stepper *const stepper = execution->stepper;
  const char *const smoothing = stepper->model->has_kinks && !stepper->model->mesh
                                    ? ". Where a force jumps, no step may have a solution: smooth "
                                      "the jump, as with tanh, or use an explicit scheme"
                                    : "";
  if (execution->run->clock.policy == CLOCK_ADAPTIVE) {
    return text_format(arena, "its steps shrank to nothing; try a looser tolerance%s%s",
                       stepper->model->features & FEATURE_ALGEBRAIC
                           ? ", or one far under the smallest algebraic variable"
                           : "",
                       smoothing);
  }
  if (stepper->work.lacked_iterations) {
    return "raise [solver] max_iterations";
  }
  const double share = stepper->work.solved_share;
  return text_format(
      arena, "%stry a smaller step, and check that the equation has a solution past that time%s",
      share > 0 ? text_format(arena, "it could follow the solution over %.0f%% of the step; ",
                              floor(100 * share))
                : "",
      smoothing);
}

const char *timeout_message(Arena *arena, const Run *run, double time) {
  return text_format(arena, "the timeout of %g s ran out at t = %g", run->timeout, time);
}

static const char *explain(Arena *arena, const Execution *execution, Condition condition) {
  const Run *const run = execution->run;
  switch (condition) {
  case NOT_FINITE:
  case BLOWN_UP:
    return text_format(arena, "the state %s at step %" PRIu64 ", t = %g",
                       condition == BLOWN_UP ? "blew up" : "stopped being finite", execution->steps,
                       execution->time);
  case BREACHED:
    return text_format(arena, "%s at step %" PRIu64 ", t = %g", execution->breach, execution->steps,
                       execution->time);
  case SOLVER_GAVE_UP:
    if (execution->stepper->failure) {
      return text_format(arena, "%s in step %" PRIu64 ", at t = %g", execution->stepper->failure,
                         execution->steps + 1, execution->time);
    }
    return text_format(arena, "the solver gave up in step %" PRIu64 ", at t = %g; %s",
                       execution->steps + 1, execution->time, remedy(arena, execution));
  case BELOW_ROUNDING:
    return text_format(arena,
                       "the tolerance %g is below the rounding of the state; use 1e-15 or more",
                       run->clock.tolerance);
  case TOO_MANY_STEPS:
    return text_format(
        arena, "at its pace at t = %g it would take %.2g more steps, and the limit is %g; %s",
        execution->time, execution->steps_to_go, (double)LIMIT_STEPS,
        scheme_takes_stiffness(run->scheme)
            ? "a loose tolerance can lose small variables, so try a tighter one, or a shorter "
              "end_time"
            : "if the equation is stiff use rodas5p, else a shorter end_time");
  case TIMED_OUT:
    return timeout_message(arena, run, execution->time);
  default:
    return "";
  }
}

/* A scheme that differences positions divides their rounding by the step, once for a velocity and
   twice for a multiplier, and its weights add up to about 10. */
static void note_rounding_of_constraints(const Execution *execution, Record *record) {
  const Stepper *const stepper = execution->stepper;
  const Model *const model = stepper->model;
  if (model->multiplier_count == 0 || !stepper->scheme->family->differences_positions) {
    return;
  }
  Arena scratch = {0};
  Saddle *const saddle = saddle_create(&scratch, model);
  if (saddle_factor(saddle, execution->time, stepper->position, stepper->velocity)) {
    double position = 0, multiplier = 0;
    saddle_rounding(saddle, &position, &multiplier);
    const double gain = 10 * run_expected_steps(execution->run) / execution->run->clock.end_time;
    for (size_t i = model->size; i < stepper->state_size; i++) {
      record->quantities.items[i].resolution =
          i < 2 * model->size ? gain * position : gain * gain * multiplier;
    }
  }
  arena_free(&scratch);
}

static Record conclude(Arena *arena, Execution *execution, Condition condition) {
  const Clock *const clock = &execution->run->clock;
  const double wall_time = ticker_wall_time(&execution->ticker);
  condition = execution->ticker.has_timed_out ? TIMED_OUT : condition;
  const bool has_diverged =
      condition == NOT_FINITE || condition == BLOWN_UP || condition == BREACHED;
  const bool is_first_order = execution->stepper->model->features & FEATURE_FIRST_ORDER;
  const double mean_step = execution->time / (double)execution->steps;
  Record record = {.message = explain(arena, execution, condition)};
  record.outcome = (Outcome){
      .status = condition == GOING ? STATUS_OK : (has_diverged ? STATUS_DIVERGED : STATUS_FAILED),
      .is_reusable = condition != TIMED_OUT,
      .steps = execution->steps,
      .dt = clock->policy == CLOCK_ADAPTIVE ? mean_step : clock->dt,
      .time = execution->time,
      .wall_time = wall_time,
      .solver_position_error =
          is_first_order ? execution->velocity_leftover : execution->position_leftover,
      .solver_velocity_error = execution->velocity_leftover,
      .force_evaluations = execution->stepper->work.force_evaluations,
      .factorizations = execution->stepper->work.factorizations,
      .iterations = execution->stepper->work.iterations,
  };
  watch_finish(&execution->watch, execution->time, &record);
  note_rounding_of_constraints(execution, &record);
  return record;
}

Record execute_by_stepper(Arena *arena, const Run *run, RunProgress *progress) {
  const Model *const model = &run->problem->model;
  Execution execution = {
      .run = run, .deadline = seconds_on(CLOCK_MONOTONIC) + run->timeout, .progress = progress};
  execution.until_poll = execution.poll_interval =
      1 + WORK_BETWEEN_POLLS / (model_unknowns(model) + 1);
  execution.stepper = stepper_create(arena, run->scheme, model, run->solver, run->clock.tolerance);
  execution.ticker = ticker_start(arena, &run->clock, execution.deadline);
  watch_start(arena, &execution.watch, &run, &execution.stepper, NULL, execution.ticker.step_count);

  const Condition condition = execution.ticker.has_timed_out        ? TIMED_OUT
                              : run->clock.policy == CLOCK_ADAPTIVE ? step_adaptively(&execution)
                                                                    : step_by_clock(&execution);
  return conclude(arena, &execution, condition);
}
