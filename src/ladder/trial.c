/* Proof comes before measurement. The listed runs must then earn the claim in the study's own
   measure, and any quantity or check can refute it. */
#include "ladder/trial.h"

#include "ladder/axis.h"
#include "ladder/limit.h"
#include "ladder/point.h"
#include "ladder/quantities.h"
#include "ladder/reference_error.h"
#include "ladder/resolution.h"
#include "ladder/rounding.h"
#include "ladder/stillness.h"

/* The end says little if the runs differ this much less there than on the way, as at rest or after
   a whole period; or if the motion amplifies errors by the second, as chaos does. */
static const double QUIET_END = 0.1, CHAOTIC_GROWTH = 100;

/* How many times too large a rough error bar may be. */
static const double MOST_OVERSTATED = 100;

Promise trial_promise(const Trial *trial) {
  const Job *const job = &trial_finest(trial)->job;
  const bool tells_error = job->record && trial->subject->truth == TRUTH_KNOWN_TO_RUNS;
  const Quantity measured = {"",
                             trial->subject->survey->study->error.of == OF_POSITION
                                 ? QUANTITY_POSITION
                                 : QUANTITY_VELOCITY,
                             .count = 0};
  const Quantity *const quantity = tells_error ? record_first_error(job->record)
                                   : measured.role == QUANTITY_VELOCITY ? &measured
                                                                        : NULL;
  Promise promise = job->run.runner->promise(&job->run, quantity, trial->ladder->order);
  promise.is_proven &= trial->axis->is_step;
  return promise;
}

static bool passes_over_load(const Rung *rung) {
  return rung->job.run.clock.dt > load_step(rung->job.run.problem);
}

/* The finding's positions are those of the rungs. */
static Finding judge_errors(const Trial *trial, Claim claim, double reference_share) {
  Arena arena = {0};
  const size_t total = trial->rungs.count;
  size_t *const rungs = NEW(&arena, size_t, total + 1), count = 0;
  double *const sizes = NEW(&arena, double, total), *const errors = NEW(&arena, double, total);
  double *const floors = NEW(&arena, double, total), *const round_offs = NEW(&arena, double, total);
  for (size_t i = 0; i < total; i++) {
    Point point = trial->rungs.items[i].point;
    point.floors[LEFT_BY_REFERENCE] *= reference_share;
    /* A run that is coarser than one that blew up has only survived by luck. */
    count = point.left_out == LEFT_DIVERGED ? 0 : count;
    /* A line through scattered errors must not start among those that have saturated. */
    count = claim.is_scattered && i > 0 && trial->rungs.items[i - 1].point.is_saturated &&
                    !point.is_saturated
                ? 0
                : count;
    if (isfinite(point.error) && !passes_over_load(&trial->rungs.items[i])) {
      rungs[count] = i, sizes[count] = point.size, errors[count] = point.error;
      floors[count] = point_floor(&point);
      round_offs[count++] = rounding_negligible(
          point.floors[LEFT_BY_ROUND_OFF],
          ruler_scale(&trial->subject->ruler, trial->rungs.items[i].job.record));
    }
  }
  Finding finding =
      judge_series(&(Series){count, 1, sizes, errors, floors, round_offs, true}, claim);
  rungs[count] = total;
  finding.first = rungs[finding.first];
  finding.end = finding.end > 0 ? rungs[finding.end - 1] + 1 : rungs[0];
  arena_free(&arena);
  return finding;
}

static LeftOut largest_floor(const Point *point) {
  LeftOut largest = LEFT_BY_ROUND_OFF;
  for (LeftOut kind = 0; kind < FLOOR_COUNT; kind++) {
    largest = point->floors[kind] <= point->floors[largest] ? largest : kind;
  }
  return largest;
}

static void mark_points(Trial *trial) {
  Arena arena = {0};
  const Finding *const finding = &trial->own.finding;
  double *const sizes = NEW(&arena, double, trial->rungs.count), *const errors =
                                                                     NEW(&arena, double,
                                                                         trial->rungs.count);
  for (size_t i = 0; i < trial->rungs.count; i++) {
    Point *const point = &trial->rungs.items[i].point;
    sizes[i] = point->size, errors[i] = point->error;
    point->slope = i > 0 ? judge_fit(sizes + i - 1, errors + i - 1, 2).slope : NAN;
    if (isfinite(point->error) && trial->axis->has_claim) {
      point->left_out = i >= finding->end || !judge_is_clear(point->error, point_floor(point))
                            ? largest_floor(point)
                        : i < finding->first ? LEFT_TOO_COARSE
                                             : NOT_LEFT_OUT;
    }
  }
  trial->fit = judge_fit(sizes, errors, trial->rungs.count).slope;
  arena_free(&arena);
}

bool trial_is_quiet_at_end(const Trial *trial) {
  const Rung *const finest = trial_finest(trial);
  if (trial->rungs.count < 2 || !isfinite(finest->point.error + finest[-1].point.error)) {
    return false;
  }
  const ErrorOf of = trial->subject->survey->study->error.of;
  const Record *const coarse = finest[-1].job.record, *const fine = finest->job.record;
  double on_the_way = 0;
  for (size_t k = 1; k < LAST_CHECKPOINT; k++) {
    on_the_way = fmax(on_the_way, record_change(coarse, fine, k, of));
  }
  return record_change(coarse, fine, LAST_CHECKPOINT, of) < QUIET_END * on_the_way;
}

static void overrule(Judgement *judgement, Verdict verdict, Cause cause, double order) {
  judgement->finding.verdict = verdict;
  judgement->finding.order = order;
  judgement->finding.uncertainty = NAN;
  judgement->cause = cause;
}

/* Stiffness lowers the rates of a right scheme too, until the steps resolve it. It leaves them
   adrift, though, so a whole order still counts against a scheme that nothing proves. */
static void excuse_stiffness(const Trial *trial, Judgement *judgement) {
  const Finding *const finding = &judgement->finding;
  if (finding->verdict != VERDICT_BELOW || !trial->axis->is_step) {
    return;
  }
  const Job *const finest = trial->finer.count > 0 && judgement->quantity
                                ? &trial->finer.items[trial->finer.count - 1]
                                : &trial_finest(trial)->job;
  const bool is_whole =
      fabs(finding->order - round(finding->order)) <= judge_tolerance(finding->order) / 2;
  const bool is_unresolved =
      4 * finest->run.clock.dt > resolved_step(trial) && isfinite(resolved_step(trial));
  if (judgement->promise.is_proven ? is_unresolved || clock_is_jittered(&finest->run.clock)
                                   : is_unresolved && !is_whole) {
    overrule(judgement, VERDICT_INCONCLUSIVE, is_unresolved ? CAUSE_STIFFNESS : CAUSE_NONE, NAN);
    judgement->finding.reason = REASON_UNSETTLED;
  }
}

/* Whether the finest three runs are all about as far from the truth, and clearly so. */
static bool error_stands_still(const Trial *trial) {
  bool stands = trial->rungs.count >= 3 && trial->axis->is_step;
  for (size_t k = 0; stands && k < 2; k++) {
    const Point *const fine = &(trial_finest(trial) - k)->point;
    const Point *const coarse = &(trial_finest(trial) - k - 1)->point;
    stands = judge_is_clear(fine->error, point_floor(fine)) &&
             fabs(log(coarse->error / fine->error)) <=
                 2 * judge_tolerance(0) * log(coarse->size / fine->size);
  }
  return stands;
}

/* A proven scheme converges, so such an error is of something that its steps pass over. */
static void excuse_standing_error(Trial *trial, Claim claim) {
  const Attempt *const reference = reference_chosen(trial->subject);
  const bool is_same_problem = !reference || reference->job.run.problem == trial->subject->problem;
  if (claim.is_proven && claim.order > 0 && is_same_problem && trial->own.cause == CAUSE_NONE &&
      error_stands_still(trial)) {
    overrule(&trial->own, VERDICT_INCONCLUSIVE, CAUSE_MISSED, NAN);
    trial->own.finding.reason = REASON_UNSETTLED;
  }
}

/* From the size of the motion to a floor, as when the steps first meet the state of rest. */
static bool error_fell_at_once(const Trial *trial) {
  const size_t end = trial->own.finding.end;
  return end >= 2 && end < trial->rungs.count && trial->rungs.items[end - 2].point.is_saturated;
}

/* Where the end says little, the earlier part of the motion does. */
static void look_earlier(Trial *trial, Claim claim) {
  const Finding *const own = &trial->own.finding;
  const bool is_plain =
      own->verdict == VERDICT_CONFIRMED &&
      (claim.is_scattered || own->order <= claim.order + 2 * judge_tolerance(claim.order));
  if (is_plain || own->verdict == VERDICT_NONE ||
      (own->verdict == VERDICT_BELOW && !claim.is_proven) ||
      !isfinite(trial_finest(trial)->point.error) ||
      !record_shows_way(trial_finest(trial)->job.record)) {
    return;
  }
  const bool is_quiet = trial_is_quiet_at_end(trial) && !error_stands_still(trial);
  if (is_quiet || error_fell_at_once(trial) ||
      trial->subject->amplification[LAST_CHECKPOINT] > CHAOTIC_GROWTH) {
    const Judgement early = quantities_judge_early(trial, trial->own.promise);
    const bool says_more = is_quiet && early.until > 0 && !verdict_shows_order(own->verdict);
    trial->own = verdict_shows_order(early.finding.verdict) || says_more ? early : trial->own;
  }
}

void trial_judge_measure(Trial *trial) {
  for (size_t i = 0; i < trial->rungs.count; i++) {
    point_measure(trial, &trial->rungs.items[i]);
  }
  const Promise promise = trial_promise(trial);
  const Claim claim = trial_claim(trial, promise);
  trial->own = (Judgement){.promise = promise, .until = LAST_CHECKPOINT};
  trial->own.finding = trial->subject->truth == TRUTH_LIMIT ? limit_judge(trial, claim)
                                                            : judge_errors(trial, claim, 1);
  /* Errors as large as the motion follow no power of the step, so it is left to finer runs and to
     the quantities to speak against a claim there. */
  if (trial->own.finding.verdict == VERDICT_BELOW && trial_finest(trial)->point.is_saturated) {
    overrule(&trial->own, VERDICT_INCONCLUSIVE, CAUSE_NONE, NAN);
    trial->own.finding.reason = REASON_UNSETTLED;
  }
  look_earlier(trial, claim);
  if (!trial->axis->has_claim) {
    trial->own.finding.order = trial->own.finding.uncertainty = NAN;
  }
  mark_points(trial);
  excuse_stiffness(trial, &trial->own);
  excuse_standing_error(trial, claim);
  trial->whole = trial->own;
  trial->is_judged = true;
}

/* How strongly a quantity speaks against the claim. One that is merely unsettled does not, unless
   it is an error in its own right. */
static int objection_of(const Trial *trial, const Judgement *judgement) {
  const Finding *const finding = &judgement->finding;
  if (finding->verdict != VERDICT_INCONCLUSIVE) {
    return finding->verdict == VERDICT_BELOW ? 2 : 0;
  }
  const Record *const record = trial_finest(trial)->job.record;
  bool is_error = false;
  for (size_t i = 0; trial->subject->truth == TRUTH_KNOWN_TO_RUNS && i < record->quantities.count;
       i++) {
    is_error |= record->quantities.items[i].name == judgement->quantity &&
                record->quantities.items[i].role == QUANTITY_ERROR;
  }
  return finding->reason == REASON_LOW_RATE || finding->reason == REASON_HIDDEN_TERM ||
         (is_error && finding->reason == REASON_UNSETTLED);
}

static void hear_quantities(Trial *trial) {
  const Judgement *worst = NULL;
  int most = 0;
  for (size_t i = 0; i < trial->quantities.count; i++) {
    Judgement *const judgement = &trial->quantities.items[i];
    excuse_stiffness(trial, judgement);
    const int objection = objection_of(trial, judgement);
    if (objection > most ||
        (objection == 2 && judgement->finding.order < worst->finding.order - judge_tolerance(0))) {
      worst = judgement, most = objection;
    }
  }
  const Finding *const own = &trial->own.finding;
  const bool is_own_worse =
      own->verdict == VERDICT_BELOW &&
      !(most == 2 && worst->finding.order < own->order + 2 * judge_tolerance(0));
  if (worst && !is_own_worse && (most == 2 || own->verdict != VERDICT_INCONCLUSIVE)) {
    trial->whole = *worst;
    trial->whole.cause = worst->cause != CAUSE_NONE ? worst->cause : CAUSE_QUANTITY;
  }
}

/* What leaves no order to be seen in any quantity. */
static Cause find_blindness(const Trial *trial) {
  if (trial_finest(trial)->point.left_out == LEFT_UNMEASURED &&
      trial->subject->truth != TRUTH_LIMIT) {
    return CAUSE_NONE;
  }
  if (trial_is_still(trial)) {
    return CAUSE_STILL;
  }
  if (trial->rungs.count >= 3 && passes_over_load(trial_finest(trial) - 2)) {
    return CAUSE_SHORT_LOAD;
  }
  if (trial->own.cause == CAUSE_MISSED) {
    return CAUSE_MISSED;
  }
  return !trial_claim(trial, trial->own.promise).is_proven &&
                 trial->own.finding.verdict != VERDICT_BELOW && trial_ignores_step(trial)
             ? CAUSE_IGNORED_STEP
             : CAUSE_NONE;
}

static void overrule_all(Trial *trial, Verdict verdict, Cause cause, double order) {
  trial->whole = trial->own;
  overrule(&trial->whole, trial->own.promise.order > 0 ? verdict : VERDICT_NONE, cause, order);
  for (size_t i = 0; i < trial->quantities.count; i++) {
    Judgement *const judgement = &trial->quantities.items[i];
    if (judgement->finding.verdict != verdict && judgement->finding.verdict != VERDICT_NONE) {
      overrule(judgement, verdict, cause, order);
    }
  }
}

void trial_judge(Trial *trial) {
  trial_judge_measure(trial);
  trial->is_suspect = false;
  trial->quantities.count = 0;
  if (!trial->axis->has_claim) {
    return;
  }
  if (trial->subject->truth != TRUTH_NONE && trial->rungs.count > 1) {
    quantities_judge(trial);
    hear_quantities(trial);
  }
  const Scheme *const scheme = trial->ladder->scheme;
  const Cause blindness = find_blindness(trial);
  double distance = 0;
  if (scheme->soundness == COEFFICIENTS_WRONG && trial->axis->is_step) {
    overrule_all(trial, VERDICT_BELOW, CAUSE_COEFFICIENTS, scheme->true_order);
  } else if (blindness != CAUSE_NONE) {
    overrule_all(trial, VERDICT_INCONCLUSIVE, blindness, NAN);
  } else if (verdict_shows_order(trial->whole.finding.verdict) && quantities_show_stray(trial)) {
    overrule_all(trial, VERDICT_INCONCLUSIVE, CAUSE_STRAY_RUN, NAN);
  } else if (verdict_shows_order(trial->whole.finding.verdict) &&
             reference_at_odds(trial->subject, &distance)) {
    overrule_all(trial, VERDICT_INCONCLUSIVE, CAUSE_OTHER_LIMIT, NAN);
  }
  for (size_t i = 0; blindness == CAUSE_IGNORED_STEP && i < trial->rungs.count; i++) {
    trial->rungs.items[i].point.error = NAN;
    trial->rungs.items[i].point.left_out = LEFT_UNMEASURED;
  }
}

bool trial_hangs_on_reference(Trial *trial) {
  trial_judge_measure(trial);
  if (trial->own.finding.verdict != VERDICT_INCONCLUSIVE) {
    return false;
  }
  const Verdict hoped =
      judge_errors(trial, trial_claim(trial, trial->own.promise), 1 / MOST_OVERSTATED).verdict;
  return verdict_shows_order(hoped) || (hoped == VERDICT_BELOW && !trial->own.promise.is_proven) ||
         (trial->ladder->is_automatic && trial_finest(trial)->point.left_out == LEFT_BY_REFERENCE);
}
