#include "results/advice.h"

#include "ladder/axis.h"
#include "ladder/lost_modes.h"
#include "ladder/reference_error.h"
#include "ladder/resolution.h"

#include <inttypes.h>

/* A reference is noise if it shows less than this order, though within this share of the state. */
static const double NOISY_ORDER = 0.6, NOISY_SHARE = 0.01;

/* Chaos amplifies errors by far more than this. An unstable phase or an impact stays under it. */
static const double CHAOTIC_GROWTH = 1e3;

size_t count_left_out(const Trial *trial, LeftOut reason) {
  size_t count = 0;
  for (size_t i = 0; i < trial->rungs.count; i++) {
    count += trial->rungs.items[i].point.left_out == reason;
  }
  return count;
}

/* Round-off takes all points that are fine enough and has no cure, so it yields to any floor that
   costs a slope. */
LeftOut main_obstacle(const Trial *trial) {
  LeftOut most = trial_finest(trial)->point.left_out;
  if (most >= FLOOR_COUNT) {
    return most;
  }
  size_t record = most == LEFT_BY_ROUND_OFF ? 1 : count_left_out(trial, most);
  for (LeftOut floor = 0; floor < LEFT_BY_ROUND_OFF; floor++) {
    if (count_left_out(trial, floor) > record) {
      record = count_left_out(trial, floor);
      most = floor;
    }
  }
  return most;
}

/* Each ends so that advice can follow. */
static const char *about_motion(const Trial *trial) {
  const Case *const subject = trial->subject;
  if (subject->problem->model.has_kinks) {
    return "impacts or other kinks in the forces scatter the errors, and limit any scheme's "
           "order; ";
  }
  if (trial->own.cause == CAUSE_STIFFNESS) {
    return "these steps miss the fastest motion, and stiffness lowers a right scheme's slopes "
           "(order reduction); ";
  }
  if (trial->own.cause == CAUSE_MISSED) {
    return "these steps miss a part of the motion that the reference follows; ";
  }
  if (subject->amplification[LAST_CHECKPOINT] > CHAOTIC_GROWTH) {
    return "the motion amplifies every error, and may be chaotic; ";
  }
  return trial_finest(trial)->point.size > resolved_step(trial)
             ? "these steps miss the fastest motion; "
             : "";
}

static const char *about_missing_error(Arena *arena, const Case *subject) {
  const Attempt *const reference = reference_chosen(subject);
  if (subject->truth == TRUTH_NONE) {
    return "there is no reference to measure errors against; set [reference] scheme = auto";
  }
  if (reference && !job_is_ok(&reference->job)) {
    const Clock *const clock = &reference->job.run.clock;
    return text_format(arena, "the reference, %s at %s = %g, %s: %s; name another in [reference]",
                       reference->job.run.scheme->name, clock->tolerance > 0 ? "tolerance" : "dt",
                       clock->tolerance > 0 ? clock->tolerance : clock->dt,
                       STATUS_NAMES[reference->job.record->outcome.status],
                       reference->job.record->message);
  }
  return subject->truth == TRUTH_LIMIT
             ? "an order needs three or more runs whose numbers can be compared"
             : "the runs and their reference lack the columns or times that [error] compares";
}

static const char *about_reference(Arena *arena, const Trial *trial) {
  const Case *const subject = trial->subject;
  const Attempt *const reference = reference_chosen(subject);
  const double bar = reference_error(subject);
  const char *const size =
      isnan(bar)
          ? "the reference's own error is unknown"
          : text_format(arena, "the reference's own error, %.2g, hides the finest errors%s", bar,
                        reference->loses_modes ? ", since it cannot follow the fastest modes" : "");
  if (reference_is_named(subject)) {
    const double dt =
        fmin(trial_finest(trial)->job.run.clock.dt / (trial->own.promise.order < 2 ? 64 : 8),
             fmin(subject->problem->reference_dt / 4, load_step(subject->problem) / 8));
    return text_format(arena, "%s; refine it to [reference] dt = %g, or leave it to auto", size,
                       dt);
  }
  if (!subject->runner->referee && reference->bar.order < NOISY_ORDER &&
      bar < NOISY_SHARE * reference->job.record->outcome.position_scale) {
    return text_format(arena,
                       "%s, and the program's finest runs hardly close in on each other, as when "
                       "its rounding or a tolerance takes over; compute in double precision, "
                       "tighten its tolerances, or use larger steps",
                       size);
  }
  return text_format(arena,
                     "%s, and refining it does not help within its budget; %sname a finer "
                     "[reference] dt, or use larger steps or a shorter end_time",
                     size, about_motion(trial));
}

static const char *about_finer_steps(Arena *arena, const Trial *trial) {
  const double step = trial_finest(trial)->point.size;
  if (!trial->axis->is_step) {
    return "add finer runs";
  }
  if (lost_modes_hide_order(trial)) {
    return "a sudden load or start sets modes ringing that are too fast for any step within the "
           "budget of dt = auto; let the load rise smoothly from zero, add damping, or list finer "
           "steps";
  }
  if (trial->has_spent_budget) {
    return text_format(
        arena,
        "%sdt = auto spent its budget at dt = %g; use a shorter end_time, or list finer steps",
        about_motion(trial), step);
  }
  /* Frequencies cost time on a mesh, so they are asked for only where they have decided something.
   */
  const Model *const model = &trial->subject->problem->model;
  const bool is_telling = !model->mesh || model->has_kinks || trial->own.cause == CAUSE_STIFFNESS;
  const double finer = fmin(fmin(step / 4, is_telling ? resolved_step(trial) : INFINITY),
                            load_step(trial->subject->problem) / 4);
  const bool is_raw = trial->ladder->pattern.policy == CLOCK_RAW;
  return text_format(arena, "%s%s%.6g or beyond (dt = auto finds how far)%s",
                     is_telling ? about_motion(trial) : "",
                     is_raw ? "refine the frames to fps = " : "refine the step to dt = ",
                     is_raw ? 1 / finer : finer,
                     finer < 4 * trial->subject->problem->reference_dt
                         ? "; such steps need a finer [reference] dt, or none"
                         : "");
}

/* No finer step can help here, and larger ones only if the ladder has not tried them. */
static const char *about_round_off(const Trial *trial) {
  if (clock_is_jittered(&trial_finest(trial)->job.run.clock)) {
    return "jitter scatters the errors until round-off sets in; try another seed, or a fixed clock";
  }
  return trial->ladder->is_automatic || trial->own.finding.rate_count == MOST_RATES
             ? "round-off sets in before the slopes settle; try another end_time or initial state"
             : "the finest errors are round-off; add larger steps, or steps in between";
}

const char *advice_on_stable_step(Arena *arena, const Trial *trial) {
  const Run *const run = &trial_finest(trial)->job.run;
  const double limit = scheme_is_implicit(run->scheme) ? NAN
                                                       : stable_step(run->problem, run->scheme) *
                                                             fmax(1, (double)run->clock.substeps);
  return limit > 0 && run->clock.dt > limit
             ? text_format(
                   arena,
                   "%s is stable here only up to about dt = %.3g, which [stability] measures",
                   run->scheme->name, limit)
             : NULL;
}

/* Finer steps would put off a blow-up that the step causes, and not bring it forward. */
static const char *about_divergence(Arena *arena, const Trial *trial) {
  const Rung *const rungs = trial->rungs.items;
  const Outcome *const finest = &trial_finest(trial)->job.record->outcome;
  size_t first = trial->rungs.count - 1;
  while (first > 0 && rungs[first - 1].job.record->outcome.status == STATUS_DIVERGED) {
    first--;
  }
  const Outcome *const coarsest = &rungs[first].job.record->outcome;
  const char *const which = first == 0 ? "every run"
                            : coarsest == finest
                                ? "the finest run"
                                : text_format(arena, "every run from dt = %g down", coarsest->dt);
  if (!trial->axis->is_step) {
    return text_format(arena, "the finest run diverged: %s",
                       trial_finest(trial)->job.record->message);
  }
  const char *const limit = advice_on_stable_step(arena, trial);
  const bool is_futile = first + 2 < trial->rungs.count && finest->time <= coarsest->time &&
                         (trial->has_spent_budget || finest->steps <= coarsest->steps);
  return text_format(arena, "%s diverged, %sin step %" PRIu64 ", at t = %g; %s", which,
                     coarsest == finest ? "" : "the finest ", finest->steps, finest->time,
                     limit       ? limit
                     : is_futile ? "finer steps do not put that off, so look at what happens there"
                                 : about_finer_steps(arena, trial));
}

const char *advice_on_obstacle(Arena *arena, const Trial *trial, LeftOut obstacle) {
  switch (obstacle) {
  case LEFT_BY_REFERENCE:
    return about_reference(arena, trial);
  case LEFT_BY_SOLVER:
    return trial->subject->survey->study->solver.tolerance > 0
               ? "the solver sets the errors; tighten [solver] tolerance, or leave it out"
               : about_round_off(trial);
  case LEFT_BY_DIGITS:
    return "the finest errors are lost in the printed digits; print more digits (17 keep all)";
  case LEFT_BY_ROUND_OFF:
    return about_round_off(trial);
  case LEFT_DIVERGED:
    return about_divergence(arena, trial);
  case LEFT_FAILED:
    return text_format(arena, "the finest run failed: %s",
                       trial_finest(trial)->job.record->message);
  case LEFT_UNMEASURED:
    return about_missing_error(arena, trial->subject);
  case LEFT_UNSHARED:
    return text_format(
        arena,
        "an error over the trajectory needs %d rows after t = 0 at times that the "
        "reference prints too; print a row for every step, or use [error] over = end",
        FEWEST_SHARED);
  default:
    return about_finer_steps(arena, trial);
  }
}
