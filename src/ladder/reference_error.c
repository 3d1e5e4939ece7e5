#include "ladder/reference_error.h"

#include "judge/round_off.h"
#include "ladder/axis.h"
#include "ladder/lost_modes.h"
#include "ladder/point.h"
#include "ladder/resolution.h"
#include "ladder/rounding.h"

/* Error bars are estimates, so two of them disagree only beyond so many times their sum. */
static const double BAR_MARGIN = 3;

/* Two runs this share of the motion apart have parted. */
static const double PARTED = 0.1;

/* An adaptive run is taken to end within so many times its tolerance. */
static const double TOLERANCE_GROWTH = 1e7;

static Companion companion(Case *subject, const Job *coarse, const Job *fine) {
  if (!job_is_ok(coarse) || coarse->run.clock.dt > load_step(subject->problem)) {
    return (Companion){NAN, NAN};
  }
  return (Companion){job_steps(fine) / job_steps(coarse),
                     ruler_distance(&subject->ruler, coarse->record, fine->record)};
}

/* Without obstacles a solid's kinks are all in time, and scatter no run that ends a step at each.
 */
static bool meets_kinks(const Problem *problem, const Job *job) {
  const Model *const model = &problem->model;
  if (!model->has_kinks || !model->mesh || model->obstacle_count > 0) {
    return !model->has_kinks;
  }
  const double grid = model_timing(model, problem->end_time, problem->frequencies).grid;
  return grid > 1 && fmod(job_steps(job), grid) == 0;
}

static ErrorBar estimate(Case *subject, const Job *job, const Job *near, const Job *far) {
  const Problem *const problem = subject->problem;
  const bool is_smooth =
      meets_kinks(problem, job) && meets_kinks(problem, near) && meets_kinks(problem, far);
  return error_bar_estimate(companion(subject, near, job), companion(subject, far, job),
                            job->run.scheme->order, !is_smooth);
}

/* Where nothing proves the scheme, a finer run may share a fault with the reference. */
static bool carries_on(const Trial *trial, const Job *job) {
  const Job *const finest = &trial_finest(trial)->job;
  return job_is_ok(job) && job->run.scheme == finest->run.scheme &&
         job->run.problem == finest->run.problem && job_steps(job) >= 2 * job_steps(finest) &&
         job->run.runner->promise(&job->run, NULL, trial->ladder->order).is_proven;
}

/* A ladder's finest three runs say how far the finest is from their limit. What its distance from
   the reference has more or less than that is the reference's. A companion that carries the ladder
   on is the finest of them: it shows whether the slopes before it were luck. */
static double accusation_by(Case *subject, const Trial *trial, const Attempt *candidate) {
  const Rung *const finest = trial_finest(trial);
  if (trial->rungs.count < 3 || !trial->axis->is_step || finest->job.run.clock.steps == 0 ||
      !job_is_ok(&finest->job)) {
    return 0;
  }
  const Job *const jobs[] = {&candidate->near, &finest->job, &finest[-1].job, &finest[-2].job};
  const Job *const *const three = carries_on(trial, &candidate->near) ? jobs : jobs + 1;
  const ErrorBar own = estimate(subject, three[0], three[1], three[2]);
  const double distance = ruler_distance(&subject->ruler, three[0]->record, candidate->job.record);
  const double doubt = own.size * own.doubt + solver_estimate(subject, three[0]) +
                       rounding_of_last_row(subject->trials.items[0], three[0]->record) +
                       BAR_MARGIN * rounding_at_end(subject, three[0]);
  return own.is_sharp ? fmax(0, fabs(distance - own.size) - doubt) : 0;
}

/* Runs that close in on each other but not on the reference accuse the reference first. It is
   cleared by another run that is much nearer to it than they are. */
static void hear_ladders(Case *subject, Attempt *candidate) {
  double accusation = 0;
  for (size_t i = 0; i < subject->trials.count; i++) {
    accusation = fmax(accusation, accusation_by(subject, subject->trials.items[i], candidate));
  }
  const Job *const witness =
      candidate > subject->attempts.items ? &candidate[-1].job : &candidate->finer;
  const bool is_cleared =
      job_is_ok(witness) && job_steps(witness) != job_steps(&candidate->job) &&
      BAR_MARGIN * ruler_distance(&subject->ruler, witness->record, candidate->job.record) <
          accusation;
  candidate->is_accused = !is_cleared && accusation > candidate->bar.size + candidate->round_off;
  if (candidate->is_accused) {
    candidate->bar = (ErrorBar){accusation, candidate->bar.order, .is_sharp = false};
  }
}

/* It is there to catch another motion, and not to improve on the bar. */
static void hear_second_opinion(Case *subject, Attempt *candidate) {
  const Job *const second = &candidate->second;
  if (!job_is_ok(second)) {
    return;
  }
  const double distance = ruler_distance(&subject->ruler, second->record, candidate->job.record);
  const double doubt = TOLERANCE_GROWTH * second->run.clock.tolerance *
                       (1 + ruler_scale(&subject->ruler, second->record));
  candidate->is_disputed = distance > BAR_MARGIN * candidate->bar.size + doubt;
  if (candidate->is_disputed) {
    candidate->bar = (ErrorBar){distance, 1, .is_sharp = false};
  }
}

/* The highest order that lasts from a solid's companions to the run, whatever they show. A step
   that ends at a load's jump takes in one side of it, which leaves an error of order 1. And a load
   stirs each mode a little: the next that an implicit run does not resolve soon outweigh the rest.
 */
static double lasting_order(const Case *subject, const Job *job) {
  const Problem *const problem = subject->problem;
  if (!problem->model.mesh) {
    return INFINITY;
  }
  if (model_timing(&problem->model, problem->end_time, problem->frequencies).jumps) {
    return 1;
  }
  const bool misses_modes =
      !reference_is_named(subject) && scheme_is_implicit(job->run.scheme) &&
      job->run.clock.dt * frequency_of_one_unknown(&problem->model, problem->frequencies) > 1;
  return misses_modes ? 2 : INFINITY;
}

static double total_error(const Attempt *candidate) {
  return candidate->bar.size + candidate->solver_share + candidate->round_off + candidate->printed;
}

static void assess(Case *subject, Attempt *candidate) {
  const Job *const job = &candidate->job;
  if (job_is_ok(&candidate->finer)) {
    candidate->bar = estimate(subject, &candidate->finer, job, &candidate->near);
    candidate->bar.size += companion(subject, job, &candidate->finer).distance;
  } else {
    candidate->bar = estimate(subject, job, &candidate->near, &candidate->far);
  }
  const double order = candidate->bar.order > 1 ? lasting_order(subject, job) : INFINITY;
  if (candidate->bar.order > order) {
    const Companion near = companion(subject, &candidate->near, job);
    const double size = fmax(candidate->bar.size, near.distance / (pow(near.ratio, order) - 1));
    candidate->bar = (ErrorBar){size, order, .is_sharp = false};
  }
  /* Runs that part altogether, as in chaos, fall on a line only by chance. */
  const double furthest = companion(subject, &candidate->far, job).distance;
  if (furthest > PARTED * ruler_scale(&subject->ruler, job->record) &&
      subject->amplification[LAST_CHECKPOINT] > 1 / (PARTED * PARTED)) {
    candidate->bar = (ErrorBar){fmax(candidate->bar.size, furthest), 1, .is_sharp = false};
  }
  /* Its companions have lost them too, so their distances do not show them. */
  const double lost = lost_modes(subject, job);
  candidate->loses_modes = lost > candidate->bar.size;
  candidate->bar.size = candidate->loses_modes ? lost : candidate->bar.size;
  candidate->solver_share = solver_estimate(subject, job);
  candidate->round_off = rounding_at_end(subject, job);
  candidate->printed = rounding_of_last_row(subject->trials.items[0], job->record);
  hear_second_opinion(subject, candidate);
  hear_ladders(subject, candidate);
}

void reference_assess(Case *subject) {
  rounding_find_amplification(subject);
  if (subject->attempts.count == 0) {
    return;
  }
  Attempt *const candidate = &subject->attempts.items[subject->attempts.count - 1];
  Attempt *const chosen = &subject->attempts.items[subject->chosen];
  if (chosen != candidate && job_is_ok(&chosen->job)) {
    assess(subject, chosen);
  }
  if (job_is_ok(&candidate->job)) {
    assess(subject, candidate);
  }
  /* A coarse candidate's bar may be small by luck, so a later one need only come close. */
  const bool is_worse =
      job_is_ok(&candidate->job)
          ? !(total_error(candidate) <= BAR_MARGIN * total_error(chosen)) && chosen->bar.is_sharp
          : job_is_ok(&chosen->job);
  subject->chosen = is_worse ? subject->chosen : subject->attempts.count - 1;
}

double reference_error(const Case *subject) {
  const Attempt *const chosen = reference_chosen(subject);
  return chosen ? total_error(chosen) : (subject->truth == TRUTH_EXACT ? 0 : NAN);
}

/* NaN unless the reference finished. */
static double doubt_of_limit(const Case *subject) {
  const Attempt *const reference = reference_chosen(subject);
  if (!reference || !job_is_ok(&reference->job)) {
    return NAN;
  }
  const double steps = job_steps(&reference->job);
  return reference_error(subject) +
         reference->round_off * round_off_worst(steps) / round_off_typical(steps);
}

/* The distance of their limits, in their error bars; NaN unless they are two that are known. */
static double bars_apart(const Case *subject, const Case *other, double *distance) {
  const double doubt = other == subject ? NAN : doubt_of_limit(subject) + doubt_of_limit(other);
  Ruler ruler =
      ruler_create(subject->survey->arena, subject->problem, subject->survey->study->error);
  *distance = isnan(doubt) ? NAN
                           : ruler_distance(&ruler, reference_chosen(subject)->job.record,
                                            reference_chosen(other)->job.record);
  return *distance / doubt;
}

const Scheme *reference_at_odds(const Case *subject, double *distance) {
  for (const Case *other = subject->sibling; other && other != subject; other = other->sibling) {
    if (bars_apart(subject, other, distance) > BAR_MARGIN) {
      return other->trials.items[0]->ladder->scheme;
    }
  }
  return NULL;
}

const Scheme *reference_twin(const Case *subject) {
  for (const Case *other = subject->sibling; other && other != subject; other = other->sibling) {
    double distance = NAN;
    if (bars_apart(subject, other, &distance) == 0) {
      return other->trials.items[0]->ladder->scheme;
    }
  }
  return NULL;
}
