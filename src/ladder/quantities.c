#include "ladder/quantities.h"

#include "ladder/axis.h"
#include "ladder/point.h"
#include "ladder/resolution.h"
#include "ladder/rounding.h"

/* The whole motion, and two earlier parts, in which chaos has had less time to grow. */
static const size_t PARTS[] = {LAST_CHECKPOINT, 3, 1};

static const double LOWEST_CLOSING_RATE = 0.5;

Claim trial_claim(const Trial *trial, Promise promise) {
  const Run *const run = &trial_finest(trial)->job.run;
  return (Claim){trial->axis->has_claim ? promise.order : 0, promise.is_proven,
                 trial->axis->is_step &&
                     (clock_is_jittered(&run->clock) || run->problem->model.has_kinks),
                 !trial->axis->at_size};
}

static bool is_in_measure(const Quantity *quantity, ErrorOf of) {
  return quantity->role == QUANTITY_ERROR || of == OF_STATE ||
         (quantity->role == QUANTITY_VELOCITY) == (of == OF_VELOCITY);
}

static bool casts_doubt(const Finding *finding) {
  return finding->reason == REASON_LOW_RATE || finding->reason == REASON_HIDDEN_TERM;
}

/* Which of two findings on one quantity stands: what speaks against the claim, and else for it. */
static int weight_of(const Finding *finding) {
  if (casts_doubt(finding)) {
    return finding->verdict == VERDICT_BELOW ? 4 : 3;
  }
  return !isnan(finding->order) ? 2 : finding->reason == REASON_UNSETTLED;
}

static void weigh(Trial *trial, Judgement *judgement, Finding finding, size_t until) {
  trial->is_suspect |= finding.is_suspect;
  if (judgement->until == 0 || weight_of(&finding) > weight_of(&judgement->finding)) {
    judgement->finding = finding;
    judgement->until = until;
  }
}

/* Runs that are still far apart, as where coarse steps throw a planet out, can shrink at any rate.
   That settles nothing either way. These are the last two of the first `count`. */
static bool are_far_apart(const Evidence *evidence, size_t count, size_t checkpoint) {
  return count >= 2 &&
         record_change(evidence->jobs.items[count - 2]->record,
                       evidence->jobs.items[count - 1]->record, checkpoint, OF_POSITION) >
             SATURATED_SHARE * job_motion_size(evidence->jobs.items[count - 1]);
}

/* An error that a model works out for itself is known only at the end. */
static Series final_errors(Arena *arena, const Evidence *evidence, size_t position) {
  const size_t count = evidence->jobs.count;
  double *const errors = NEW(arena, double, count), *const floors = NEW(arena, double, count);
  for (size_t i = 0; i < count; i++) {
    const Job *const job = evidence->jobs.items[i];
    errors[i] = quantity_final_error(job->record, &job->record->quantities.items[position]);
    floors[i] = rounding_of(evidence->trial->subject, job, QUANTITY_ERROR,
                            job->record->outcome.position_scale, LAST_CHECKPOINT);
  }
  return (Series){count, 1, evidence->sizes.items, errors, floors, floors, true};
}

static void judge_along_motion(Arena *arena, Trial *trial, const Evidence *evidence,
                               const bool *is_far_in_part, Extract extract, Judgement *judgement) {
  const Record *const finest = evidence->jobs.items[evidence->jobs.count - 1]->record;
  const Claim claim = trial_claim(trial, judgement->promise);
  const bool is_proven = claim.is_proven;
  const bool needs_truth =
      !is_proven && extract.quantities->role != QUANTITY_ERROR && evidence_has_truth(trial);
  for (size_t i = 0; i < (record_shows_way(finest) ? COUNT(PARTS) : 1); i++) {
    extract.until = PARTS[i];
    extract.takes_errors = false;
    const Series values = evidence_series(arena, evidence, extract);
    Finding closing = judge_series(&values, claim);
    const bool is_far = extract.quantities->role != QUANTITY_ERROR && is_far_in_part[i];
    if (is_far && closing.verdict == VERDICT_BELOW && closing.order > 0) {
      closing.verdict = VERDICT_INCONCLUSIVE;
      closing.order = closing.uncertainty = NAN;
      closing.is_suspect = true;
    }
    weigh(trial, judgement, closing, extract.until);
    /* Runs are off the truth for good only once they close in on each other. */
    if (needs_truth && !is_far &&
        (closing.rate_count == 0 || closing.rates[0] > LOWEST_CLOSING_RATE)) {
      extract.takes_errors = true;
      const Series errors = evidence_series(arena, evidence, extract);
      weigh(trial, judgement, judge_series(&errors, claim), extract.until);
    }
    if (is_proven && weight_of(&judgement->finding) > 1) {
      return;
    }
  }
}

static void try_shorter_runs(Arena *arena, const Trial *trial, Extract extract,
                             Judgement *judgement) {
  Evidence shorter = {.trial = trial};
  evidence_add(arena, &shorter, trial->shorter.items, trial->shorter.count);
  extract.until = LAST_CHECKPOINT;
  const Series series = evidence_series(arena, &shorter, extract);
  const Finding elsewhere = judge_series(&series, trial_claim(trial, judgement->promise));
  if (elsewhere.verdict == VERDICT_BELOW) {
    judgement->finding = elsewhere;
    judgement->cause = CAUSE_SPECIAL_END;
  }
}

static Judgement judge_quantity(Trial *trial, const Evidence *evidence, const bool *is_far_in_part,
                                size_t position) {
  const Job *const finest = evidence->jobs.items[evidence->jobs.count - 1];
  const Quantity *const quantity = &finest->record->quantities.items[position];
  Judgement judgement = {quantity->name, .promise = finest->run.runner->promise(
                                             &finest->run, quantity, trial->ladder->order)};
  judgement.promise.is_proven &= trial->axis->is_step;
  const Extract extract = {quantity, 1, .hint = position};
  Arena arena = {0};
  if (quantity->count == 0) {
    const Series series = final_errors(&arena, evidence, position);
    weigh(trial, &judgement, judge_series(&series, trial_claim(trial, judgement.promise)),
          LAST_CHECKPOINT);
  } else {
    judge_along_motion(&arena, trial, evidence, is_far_in_part, extract, &judgement);
  }
  if (judgement.finding.verdict != VERDICT_BELOW && trial->shorter.count > 0) {
    try_shorter_runs(&arena, trial, extract, &judgement);
  }
  arena_free(&arena);
  return judgement;
}

/* The fields of different meshes cannot be compared. */
static bool is_judged(const Trial *trial, const Evidence *evidence, const Quantity *quantity) {
  const ErrorMeasure *const measure = &trial->subject->survey->study->error;
  const Problem *const problem = evidence->jobs.items[evidence->jobs.count - 1]->run.problem;
  const bool is_comparable =
      !problem->model.mesh || problem == evidence->jobs.items[0]->run.problem;
  return quantity->role == QUANTITY_ERROR ||
         (quantity->count > 0 && is_comparable &&
          (!measure->is_narrowed || is_in_measure(quantity, measure->of)));
}

void quantities_judge(Trial *trial) {
  Arena arena = {0};
  Evidence evidence = evidence_of_rungs(&arena, trial);
  evidence_add(&arena, &evidence, trial->finer.items,
               evidence.jobs.count > 0 ? trial->finer.count : 0);
  trial->quantities.count = 0;
  const Quantities *const quantities =
      evidence.jobs.count > 0 ? &evidence.jobs.items[evidence.jobs.count - 1]->record->quantities
                              : &(Quantities){0};
  bool is_far_in_part[COUNT(PARTS)];
  for (size_t i = 0; i < COUNT(PARTS); i++) {
    is_far_in_part[i] = are_far_apart(&evidence, evidence.jobs.count, PARTS[i]);
  }
  for (size_t i = 0; i < quantities->count; i++) {
    if (is_judged(trial, &evidence, &quantities->items[i])) {
      LIST_PUSH(trial->subject->survey->arena, trial->quantities,
                judge_quantity(trial, &evidence, is_far_in_part, i));
    }
  }
  arena_free(&arena);
}

/* The quantities of the study's measure stand together. */
static Extract extract_of_measure(const Record *record, ErrorOf of) {
  Extract extract = {.quantities = record->quantities.items};
  for (size_t i = 0; i < record->quantities.count; i++) {
    const Quantity *const quantity = &record->quantities.items[i];
    if (quantity->count > 0 && is_in_measure(quantity, of) &&
        i == extract.hint + extract.quantity_count) {
      extract.quantity_count++;
    } else if (extract.quantity_count == 0) {
      extract.hint++, extract.quantities++;
    }
  }
  return extract;
}

Judgement quantities_judge_early(const Trial *trial, Promise promise) {
  Arena arena = {0};
  const Evidence evidence = evidence_of_rungs(&arena, trial);
  Judgement judgement = {
      .promise = promise,
      .finding = {VERDICT_INCONCLUSIVE, REASON_TOO_FEW, NAN, .uncertainty = NAN}};
  const Record *const finest = trial_finest(trial)->job.record;
  Extract extract = extract_of_measure(finest, trial->subject->survey->study->error.of);
  for (extract.until = LAST_CHECKPOINT - 1;
       extract.until > 0 && !verdict_shows_order(judgement.finding.verdict); extract.until--) {
    for (int attempt = 0;
         attempt <= evidence_has_truth(trial) && !verdict_shows_order(judgement.finding.verdict);
         attempt++) {
      extract.takes_errors = attempt;
      const Series series = evidence_series(&arena, &evidence, extract);
      const Finding finding = judge_series(&series, trial_claim(trial, promise));
      const size_t last_used = evidence.jobs.count - series.count + finding.end;
      if (are_far_apart(&evidence, last_used, extract.until)) {
        continue;
      }
      if (verdict_shows_order(finding.verdict) ||
          (finding.verdict == VERDICT_INCONCLUSIVE && series.count > 0 && judgement.until == 0)) {
        judgement.finding = finding;
        judgement.finding.first += trial->rungs.count - series.count;
        judgement.finding.end += trial->rungs.count - series.count;
        judgement.until = extract.until;
      }
    }
  }
  arena_free(&arena);
  return judgement;
}

/* All quantities are taken together, since a single number may lie on a curve by chance. */
bool quantities_show_stray(const Trial *trial) {
  const Claim claim = trial_claim(trial, trial->own.promise);
  if (trial->strays.count != 1 || !job_is_ok(trial->strays.items) || claim.is_scattered) {
    return false;
  }
  Arena arena = {0};
  Evidence ladder = evidence_of_rungs(&arena, trial), five = {.trial = trial};
  evidence_add(&arena, &ladder, trial->finer.items, trial->finer.count);
  evidence_add(&arena, &five, trial->strays.items, 1);
  for (size_t i = ladder.jobs.count; five.jobs.count < STRAY_RUNS && i-- > 0;) {
    evidence_add(&arena, &five, ladder.jobs.items[i], 1);
  }
  const ErrorMeasure *const measure = &trial->subject->survey->study->error;
  Extract extract = extract_of_measure(trial->strays.items->record,
                                       measure->is_narrowed ? measure->of : OF_STATE);
  extract.until = LAST_CHECKPOINT;
  const Series series = evidence_series(&arena, &five, extract);
  const bool is_stray = judge_is_stray(&series, claim.order);
  arena_free(&arena);
  return is_stray;
}
