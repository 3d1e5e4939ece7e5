#include "plan/automatic.h"

#include "base/input_limits.h"
#include "ladder/axis.h"
#include "ladder/lost_modes.h"
#include "ladder/quantities.h"
#include "ladder/resolution.h"
#include "ladder/stillness.h"
#include "ladder/trial.h"
#include "plan/request.h"

static const double FEWEST_STEPS = 10;
enum { FIRST_RUNGS = 4 };

/* An explicit scheme starts at this omega dt: a little inside Verlet's limit of 2. */
static const double FIRST_ANGLE = 1.8;

/* Ending a step at every kink of the loads keeps a scheme's order, and is worth so many times the
   steps. */
static const double ALIGNED_WORTH = 16;

/* In tolerances: how near the claim the order must be to stop, and the slope before the finest. */
static const double WELL_WITHIN = 0.6, EARLIER_WITHIN = 1.5;

static Level level_at(const Trial *trial, double steps) {
  const Ladder *const ladder = trial->ladder;
  const Level like = {ladder->problem, ladder->scheme, ladder->pattern, .swept = ladder->swept};
  return trial->axis->at_size(like, ladder->pattern.end_time / steps);
}

static Expense expense_at(const Trial *trial, double steps) {
  const Level level = level_at(trial, fmin(steps, (double)LIMIT_STEPS));
  const Run run = trial_run(trial, &level, 0);
  return run.runner->expense(&run, trial->rungs.count > 0 ? trial_finest(trial)->job.record : NULL);
}

/* Reactions often start with only fast decays, which tell nothing of the motion after them. */
static double slowest_swing(const Problem *problem) {
  const Mode mode = mode_lowest(&problem->model, problem->frequencies);
  const bool only_decays = problem->model.equation && mode.damping >= 2 * mode.omega;
  return only_decays ? 0 : mode.omega;
}

/* The coarsest step follows the loads and resolves the slowest motion, and for an explicit scheme
   the fastest, unless the first rungs would then be past the budget. */
void automatic_start(Trial *trial) {
  const Problem *const problem = trial->subject->problem;
  const Model *const model = &problem->model;
  const Clock *const pattern = &trial->ladder->pattern;
  double rate = scheme_is_implicit(trial->ladder->scheme)
                    ? slowest_swing(problem)
                    : mode_highest(model, problem->frequencies).omega / FIRST_ANGLE;
  /* A cap longer than the frames would change nothing. */
  rate =
      fmax(fmax(rate, 1 / load_step(problem)), pattern->policy == CLOCK_CLAMPED ? pattern->fps : 0);
  const double wanted = fmax(FEWEST_STEPS, rate * problem->end_time);
  const double grid = model_timing(model, problem->end_time, problem->frequencies).grid;
  const bool aligns = fmod(FEWEST_STEPS, grid) != 0 && grid <= ALIGNED_WORTH * wanted &&
                      expense_at(trial, grid * (1 << FIRST_RUNGS)) != EXPENSE_EXCESSIVE;
  double steps = aligns ? grid : FEWEST_STEPS;
  while (steps < wanted && expense_at(trial, steps * (1 << FIRST_RUNGS)) != EXPENSE_EXCESSIVE) {
    steps *= 2;
  }
  for (unsigned i = 0; i < FIRST_RUNGS; i++) {
    trial_add_rung(trial, level_at(trial, steps * (1U << i)), true);
  }
}

static double finest_steps(const Trial *trial) {
  return trial->ladder->pattern.end_time / trial_finest(trial)->level.size;
}

/* Stopping at the first sign of a verdict would stop at a coincidence sooner or later, so this asks
   for more than the verdict does. */
static bool is_settled(const Trial *trial) {
  const Finding *const finding = &trial->own.finding;
  const double claim = trial->own.promise.order, tolerance = judge_tolerance(claim);
  const Verdict verdict = trial->whole.finding.verdict;
  if (verdict == VERDICT_EXACT ||
      (verdict == VERDICT_BELOW && trial->whole.cause != CAUSE_COEFFICIENTS)) {
    return true;
  }
  if (finding->verdict == VERDICT_BELOW) {
    return true;
  }
  if (isnan(finding->order) || trial->is_suspect || trial_finest(trial)->point.is_saturated ||
      (job_is_slight(&trial_finest(trial)->job) &&
       trial_finest(trial)->point.left_out == NOT_LEFT_OUT)) {
    return false;
  }
  if (trial_claim(trial, trial->own.promise).is_scattered) {
    return trial->own.until == LAST_CHECKPOINT &&
           fabs(finding->order - claim) <= fmin(3 * tolerance, tolerance + finding->uncertainty);
  }
  const double aim = finding->verdict == VERDICT_CONFIRMED ? claim : round(finding->order);
  /* A small leading term would draw the slopes away from a higher order, twice as far each time. */
  const double within = finding->verdict == VERDICT_ABOVE
                            ? fmin(tolerance / 100, fabs(finding->rates[1] - aim))
                            : WELL_WITHIN * tolerance;
  return fabs(finding->rates[0] - aim) <= within &&
         fabs(finding->rates[1] - aim) <= EARLIER_WITHIN * tolerance;
}

/* A solver that gave up may cope with a smaller step. A timeout or a crash would happen again. */
static bool has_failed_for_good(const Trial *trial) {
  const Outcome *const outcome = &trial_finest(trial)->job.record->outcome;
  return outcome->status == STATUS_FAILED && !outcome->is_reusable;
}

/* A scheme of high order crosses its whole asymptotic range in a few halvings. Steps between the
   last of them, and before the first, give it more slopes. */
static bool fill_in(Trial *trial) {
  const size_t usable = trial->own.finding.end;
  if (trial->is_filled_in || !isnan(trial->own.finding.order) || usable == 0 ||
      trial->subject->survey->study->error.is_over_trajectory) {
    return false;
  }
  trial->is_filled_in = true;
  const double steps = trial->ladder->pattern.end_time / trial->rungs.items[usable - 1].level.size;
  const double multiples[] = {1.4, 0.7, 0.5, 0.35};
  for (size_t i = 0; i < COUNT(multiples); i++) {
    trial_add_rung(trial, level_at(trial, round(steps * multiples[i])), true);
  }
  return true;
}

static bool halve_step(Trial *trial) {
  const double steps = 2 * finest_steps(trial);
  trial->has_spent_budget = expense_at(trial, round(steps)) == EXPENSE_EXCESSIVE;
  if (!trial->has_spent_budget) {
    trial_add_rung(trial, level_at(trial, steps), true);
  }
  return !trial->has_spent_budget;
}

/* Of an equation that is not known, the steps may have passed over a short load. If nothing else
   moves, it is surely what the study is about, and worth the whole budget. */
static bool seeks_load(const Trial *trial) {
  return trial->subject->problem->model.type->kind == MODEL_OPAQUE &&
         (trial->whole.cause == CAUSE_STILL || (trial->whole.finding.verdict == VERDICT_EXACT &&
                                                job_is_slight(&trial_finest(trial)->job)));
}

/* A program's reference grows finer with its ladder, and in chaos no reference serves the end. The
   runs then show an order among themselves. */
static bool can_outgrow_reference(const Trial *trial) {
  const Rung *const finest = trial_finest(trial);
  return finest->point.left_out == LEFT_BY_REFERENCE && !reference_is_named(trial->subject) &&
         !trial->is_filled_in && isnan(trial->own.finding.order) &&
         (finest->point.is_saturated ||
          (!trial->subject->runner->referee && job_is_slight(&finest->job)));
}

bool automatic_extend(Trial *trial) {
  if (trial_promise(trial).is_proven && !trial_is_still(trial)) {
    trial_judge_measure(trial);
  } else {
    trial_judge(trial);
  }
  const Rung *const finest = trial_finest(trial);
  /* A floor at the end is none in an earlier part of the motion. */
  const Finding *const own = &trial->own.finding;
  const bool has_room =
      trial->own.until < LAST_CHECKPOINT &&
      (job_is_slight(&finest->job) || (isnan(own->order) && own->end == trial->rungs.count));
  const LeftOut obstacle =
      has_room && finest->point.left_out < FLOOR_COUNT ? NOT_LEFT_OUT : finest->point.left_out;
  trial->has_spent_budget = false;
  if (seeks_load(trial)) {
    return halve_step(trial);
  }
  if (is_settled(trial) || obstacle == LEFT_UNMEASURED || obstacle == LEFT_UNSHARED ||
      has_failed_for_good(trial) || trial->whole.cause == CAUSE_STILL || trial_is_constant(trial)) {
    return false;
  }
  /* One error may dip to its floor by chance. */
  if (obstacle < FLOOR_COUNT && !can_outgrow_reference(trial) &&
      (finest[-1].point.left_out < FLOOR_COUNT ||
       (trial->own.promise.order > 2 && isfinite(finest[-1].point.error)))) {
    return fill_in(trial);
  }
  return !lost_modes_hide_order(trial) && halve_step(trial);
}
