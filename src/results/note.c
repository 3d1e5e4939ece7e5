#include "results/note.h"

#include "judge/wording.h"
#include "ladder/axis.h"
#include "ladder/evidence.h"
#include "ladder/point.h"
#include "ladder/reference_error.h"
#include "ladder/resolution.h"
#include "results/advice.h"

static const char *joined(Arena *arena, const char *first, const char *separator,
                          const char *second) {
  return !second || !second[0] ? first
         : !first[0]           ? second
                               : text_format(arena, "%s%s%s", first, separator, second);
}

static const char *diagnosis(Arena *arena, const Trial *trial) {
  const Runner *const runner = trial_finest(trial)->job.run.runner;
  const Record **const records =
      NEW(trial->subject->survey->arena, const Record *, trial->rungs.count);
  size_t count = 0;
  for (size_t i = 0; i < trial->rungs.count; i++) {
    records[count] = trial->rungs.items[i].job.record;
    count += job_is_ok(&trial->rungs.items[i].job);
  }
  return runner->diagnose ? runner->diagnose(arena, records, count) : NULL;
}

static const char *about_load(Arena *arena, const Trial *trial) {
  const double step = load_step(trial->subject->problem);
  return trial->has_spent_budget
             ? text_format(arena,
                           "a load lasts only about %.3g, and dt = auto spent its budget before it "
                           "could follow that; use a shorter end_time",
                           2 * step)
             : text_format(arena,
                           "these steps may pass over a load that lasts only about %.3g; take "
                           "three or more under dt = %.3g, or use dt = auto",
                           2 * step, step);
}

static const char *about_stillness(Arena *arena, const Trial *trial) {
  const Rung *const finest = trial_finest(trial);
  const char *const cause =
      finest->job.run.clock.dt > load_step(trial->subject->problem) ? about_load(arena, trial)
      : finest->point.error > point_floor(&finest->point)
          ? "check the scheme, since the reference moves"
          : "check the initial state and the forces, and whether the steps pass over a short load";
  return text_format(arena, "nothing moves in any run, so there is no order to see; %s", cause);
}

static const char *about_other_limit(Arena *arena, const Trial *trial) {
  double distance = 0;
  const Scheme *const other = reference_at_odds(trial->subject, &distance);
  return other ? text_format(
                     arena,
                     "its limit lies %.2g from that of %s, beyond their error bars, so they solve "
                     "different problems; name the right one as [reference] scheme",
                     distance, other->name)
               : NULL;
}

/* NULL where the slopes decided. */
static const char *about_cause(Arena *arena, const Trial *trial, const Judgement *judgement) {
  switch (judgement->cause) {
  case CAUSE_COEFFICIENTS:
    return trial->ladder->scheme->remark;
  case CAUSE_SHORT_LOAD:
    return about_load(arena, trial);
  case CAUSE_STILL:
    return about_stillness(arena, trial);
  case CAUSE_IGNORED_STEP:
    return "the output does not change with the step, so the program ignores it or its error is "
           "under "
           "the last digit; check that it uses the step, and print more digits (17 keep all)";
  case CAUSE_STRAY_RUN:
    return text_format(
        arena,
        "a run of %.0f steps lies far off the curve through the others, as when the step "
        "or the time is rounded to single precision, or a force has a kink that only their steps "
        "meet",
        job_steps(trial->strays.items));
  case CAUSE_OTHER_LIMIT:
    return about_other_limit(arena, trial);
  default:
    return NULL;
  }
}

static const char *about_shortfall(const Trial *trial, const Judgement *judgement) {
  const Model *const model = &trial->subject->problem->model;
  if (!trial->axis->is_step) {
    return "check the method, and what else limits the accuracy";
  }
  if (model->has_kinks) {
    return "impacts or other kinks in the forces limit any scheme's order";
  }
  if (judgement->finding.order < 2 * judge_tolerance(0)) {
    return "check that the scheme is consistent, and solves the same problem as its reference";
  }
  return trial_finest(trial)->point.size > resolved_step(trial) || model->type->kind == MODEL_OPAQUE
             ? "check the scheme's start, stage times and coefficients. Forces that are not smooth "
               "lower a right "
               "scheme's order too, and so does stiffness (order reduction)"
             : "check the scheme's start, stage times and coefficients, and that the forces are "
               "smooth";
}

static const char *about_part(Arena *arena, const Trial *trial, const Judgement *judgement) {
  if (judgement->cause == CAUSE_SPECIAL_END) {
    return text_format(arena, "in runs to t = %g, since end_time hides it",
                       trial->shorter.items[0].run.clock.end_time);
  }
  return judgement->until > 0 && judgement->until < LAST_CHECKPOINT
             ? text_format(arena, "judged on the motion up to t = %g",
                           CHECKPOINTS[judgement->until] * trial->subject->problem->end_time)
             : NULL;
}

static const char *what_was_seen(Arena *arena, const Trial *trial, const Judgement *judgement) {
  const char *const cause = about_cause(arena, trial, judgement);
  const char *const part = about_part(arena, trial, judgement);
  const char *const seen =
      judgement->cause == CAUSE_MISSED
          ? "the error does not shrink"
          : finding_describe(arena, &judgement->finding, judgement->promise.order);
  return cause             ? cause
         : part && seen[0] ? text_format(arena, "%s (%s)", seen, part)
                           : joined(arena, seen, "", part);
}

const char *note_for_quantity(Arena *arena, const Trial *trial, const Judgement *judgement) {
  return joined(arena, what_was_seen(arena, trial, judgement), ": ",
                judgement->cause == CAUSE_STIFFNESS ? "stiffness lowers them (order reduction)"
                                                    : NULL);
}

static const char *why_inconclusive(Arena *arena, const Trial *trial, const char *seen) {
  const LeftOut obstacle = count_left_out(trial, LEFT_UNSHARED) > 0 ? LEFT_UNSHARED
                           : trial->own.until < LAST_CHECKPOINT     ? NOT_LEFT_OUT
                                                                    : main_obstacle(trial);
  if (obstacle == LEFT_UNMEASURED && diagnosis(arena, trial)) {
    return diagnosis(arena, trial);
  }
  if (obstacle == LEFT_UNMEASURED || obstacle == LEFT_UNSHARED || obstacle == LEFT_DIVERGED) {
    return trial->ladder->advice ? trial->ladder->advice
                                 : advice_on_obstacle(arena, trial, obstacle);
  }
  if (trial->rungs.count == 1 && job_is_ok(&trial->rungs.items[0].job)) {
    return trial->ladder->advice
               ? trial->ladder->advice
               : "an order needs three or more steps; add finer ones, or use dt = auto";
  }
  const char *const symptom = diagnosis(arena, trial);
  return joined(arena, seen, ": ", symptom ? symptom : advice_on_obstacle(arena, trial, obstacle));
}

static const char *about_points_left_out(Arena *arena, const Trial *trial) {
  const LeftOut obstacle = main_obstacle(trial);
  if (obstacle == NOT_LEFT_OUT || obstacle == LEFT_TOO_COARSE) {
    return count_left_out(trial, LEFT_UNSHARED) > 0
               ? advice_on_obstacle(arena, trial, LEFT_UNSHARED)
               : NULL;
  }
  return text_format(arena, "the finest points are left out: %s%s", LEFT_OUT_NAMES[obstacle],
                     count_left_out(trial, LEFT_BY_DIGITS) > 0 ? "; print more digits (17 keep all)"
                                                               : "");
}

static const char *explain(Arena *arena, const Trial *trial) {
  const Judgement *const judgement = &trial->whole;
  const char *seen = what_was_seen(arena, trial, judgement);
  seen = judgement->quantity ? text_format(arena, "in `%s`, %s", judgement->quantity, seen) : seen;
  if (about_cause(arena, trial, judgement)) {
    return seen;
  }
  switch (judgement->finding.verdict) {
  case VERDICT_CONFIRMED:
    return judgement->until < LAST_CHECKPOINT
               ? joined(arena, seen, ", ",
                        "since the end says little, as at rest, after a whole period or in chaos")
               : joined(arena, seen, "; ", about_points_left_out(arena, trial));
  case VERDICT_ABOVE:
    return joined(arena, seen, ": ",
                  "the claim is too low, or the leading term of the error vanishes here; try "
                  "another problem or end_time too");
  case VERDICT_EXACT:
    return joined(arena, seen, "; ",
                  judgement->promise.is_proven
                      ? "larger steps or a harder problem would show an order"
                      : "that shows no order, so check the forces, or expect `verdict = exact` if "
                        "it is meant");
  case VERDICT_BELOW:
    return joined(arena, seen, "; ",
                  diagnosis(arena, trial) ? diagnosis(arena, trial)
                                          : about_shortfall(trial, judgement));
  case VERDICT_INCONCLUSIVE:
    return why_inconclusive(arena, trial, seen);
  default:
    return trial->ladder->advice    ? trial->ladder->advice
           : trial->axis->has_claim ? "no order is claimed; give `order` to get a verdict"
                                    : "adaptive: fitted against the mean step, with no verdict";
  }
}

static const char *about_evidence(const Trial *trial) {
  const Job *const finest = &trial_finest(trial)->job;
  const bool is_thin = trial->axis->is_step && job_is_ok(finest) &&
                       !trial->whole.promise.is_proven &&
                       trial->whole.finding.verdict != VERDICT_BELOW &&
                       trial->whole.finding.verdict != VERDICT_NONE && trial->rungs.count > 1 &&
                       !record_shows_way(finest->record);
  return is_thin
             ? "only the last row was printed, which is less evidence; print a row for every step"
             : NULL;
}

const char *note_for(Arena *arena, const Trial *trial) {
  const Scheme *const scheme = trial->ladder->scheme, *const twin = reference_twin(trial->subject);
  const Job *const finest = &trial_finest(trial)->job;
  const bool remark_explains =
      scheme->soundness == COEFFICIENTS_ROUNDED || trial->whole.finding.verdict == VERDICT_ABOVE;
  const char *const remarks[] = {
      trial->whole.cause != CAUSE_OTHER_LIMIT ? about_other_limit(arena, trial) : NULL,
      twin ? text_format(
                 arena,
                 "it prints the very same numbers as %s; check that the program uses {scheme}",
                 twin->name)
           : NULL,
      remark_explains ? scheme->remark : NULL, job_is_ok(finest) ? finest->record->message : NULL,
      about_evidence(trial)};
  const char *note = explain(arena, trial);
  for (size_t i = 0; i < COUNT(remarks); i++) {
    note = joined(arena, note, "; ", remarks[i]);
  }
  return note;
}

const char *note_for_run(Arena *arena, const Trial *trial, const Rung *rung) {
  const Record *const record = rung->job.record;
  if (rung->shares_too_few) {
    return advice_on_obstacle(arena, trial, LEFT_UNSHARED);
  }
  if (rung != trial_finest(trial) || trial->subject->truth != TRUTH_NONE) {
    return record->message;
  }
  if (record->outcome.status == STATUS_DIVERGED) {
    return joined(arena, record->message, "; ", advice_on_stable_step(arena, trial));
  }
  return rung->is_automatic && job_is_ok(&rung->job)
             ? "dt = auto stops here with no verdict, since it needs errors; set [reference] "
               "scheme = auto"
             : joined(arena, record->message, "; ", trial->ladder->advice);
}
