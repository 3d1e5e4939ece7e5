#include "plan/plan.h"

#include "ladder/axis.h"
#include "ladder/identity.h"
#include "ladder/reference_error.h"
#include "plan/automatic.h"
#include "plan/checks.h"
#include "plan/reference.h"
#include "plan/request.h"
#include "plan/stability.h"
#include "plan/states.h"
#include "plan/tolerance.h"
#include "runner/runners.h"

static bool ask_each(Case *subject, bool (*ask)(Trial *trial)) {
  bool has_asked = false;
  for (size_t i = 0; i < subject->trials.count; i++) {
    has_asked |= ask(subject->trials.items[i]);
  }
  return has_asked;
}

static bool grow(Trial *trial) {
  return trial->ladder->is_automatic && trial->finer.count + trial->strays.count == 0 &&
         automatic_extend(trial);
}

/* Makes the errors trustworthy first, then lets the ladders grow, and last tries to refute them. */
static bool advance(Case *subject) {
  reference_assess(subject);
  const bool has_tightened = ask_each(subject, tolerance_check);
  return reference_improve(subject) || has_tightened || reference_check_finer(subject) ||
         ask_each(subject, grow) || ask_each(subject, checks_extend);
}

static void survey_case(Case *subject) {
  for (size_t i = 0; i < subject->trials.count; i++) {
    Trial *const trial = subject->trials.items[i];
    trial->rungs.capacity = trial->ladder->levels.count;
    trial->rungs.items = NEW(subject->survey->arena, Rung, trial->rungs.capacity);
    for (size_t k = 0; k < trial->ladder->levels.count; k++) {
      trial_add_rung(trial, trial->ladder->levels.items[k], false);
    }
    if (trial->ladder->is_automatic) {
      automatic_start(trial);
    }
  }
  reference_start(subject);
  while (!subject->is_waiting && advance(subject)) {
  }
}

/* A finer step is a reference only for runs of one problem, whose step is what is refined or is
   ours to choose. */
static bool is_its_own_limit(const Ladder *ladder, const Runner *runner) {
  bool is_own = ladder->refined && (!runner->referee || scheme_is_static(ladder->scheme));
  for (size_t i = 0; i < ladder->levels.count; i++) {
    is_own |= ladder->levels.items[i].problem != ladder->problem;
  }
  return is_own;
}

static Truth truth_for(const Study *study, const Ladder *ladder) {
  const Problem *const problem = &study->problems.items[ladder->problem];
  if (problem->model.measures_own_error) {
    return TRUTH_KNOWN_TO_RUNS;
  }
  if (is_its_own_limit(ladder, runner_for(problem, NULL))) {
    return TRUTH_LIMIT;
  }
  if (study->reference == REFERENCE_NONE || scheme_is_static(ladder->scheme)) {
    return TRUTH_NONE;
  }
  const bool is_exact = study->reference == REFERENCE_EXACT ||
                        (study->reference == REFERENCE_AUTO && problem->model.has_exact_solution &&
                         problem->reference_dt == 0);
  return is_exact ? TRUTH_EXACT : TRUTH_RUN;
}

/* Nothing says which of a program's schemes is right, so each is its own reference unless the study
   names one. */
static bool belongs(const Case *subject, const Ladder *ladder, Truth truth) {
  const bool is_by_scheme = truth == TRUTH_RUN && !subject->runner->referee &&
                            subject->survey->study->reference == REFERENCE_AUTO;
  return subject->truth == truth &&
         (!is_by_scheme || subject->trials.items[0]->ladder->scheme == ladder->scheme);
}

/* `first` is where the ring of the problem's cases is entered, or NULL. */
static Case *case_for(Survey *survey, const Ladder *ladder, Case **first) {
  const Truth truth = truth_for(survey->study, ladder);
  for (Case *subject = *first; subject;
       subject = subject->sibling == *first ? NULL : subject->sibling) {
    if (belongs(subject, ladder, truth)) {
      return subject;
    }
  }
  const Problem *const problem = &survey->study->problems.items[ladder->problem];
  Case *const subject = &survey->cases[survey->case_count++];
  *subject = (Case){survey,
                    *first ? (*first)->sibling : subject,
                    problem,
                    runner_for(problem, NULL),
                    .ruler = ruler_create(survey->arena, problem, survey->study->error),
                    .truth = truth};
  *first = *first ? *first : subject;
  (*first)->sibling = subject;
  return subject;
}

Survey *plan_survey(Arena *arena, const Study *study, const History *history) {
  Survey *const survey = NEW(arena, Survey, 1);
  *survey = (Survey){.arena = arena,
                     .study = study,
                     .history = history,
                     .cases = NEW(arena, Case, study->ladders.count),
                     .trials = NEW(arena, Trial, study->ladders.count),
                     .swept_types = swept_column_types(arena, study),
                     .one_run = table_create(arena, "runs", 1)};
  Case **const of_problems = NEW(arena, Case *, study->problems.count);
  for (size_t i = 0; i < study->ladders.count; i++) {
    Trial *const trial = &survey->trials[i];
    trial->ladder = &study->ladders.items[i];
    trial->axis = axis_of(trial->ladder);
    trial->subject = case_for(survey, trial->ladder, &of_problems[trial->ladder->problem]);
    LIST_PUSH(arena, trial->subject->trials, trial);
  }
  for (size_t i = 0; i < survey->case_count; i++) {
    survey_case(&survey->cases[i]);
  }
  if (study->measures_stability) {
    stability_survey(survey);
  }
  return survey;
}

bool plan_check_survey(const Survey *survey, Error *error) {
  for (size_t i = 0; i < survey->case_count; i++) {
    if (!trajectory_check(&survey->cases[i], error)) {
      return false;
    }
  }
  return true;
}

RunList plan_next_round(Arena *arena, const Study *study, const History *history) {
  Arena scratch = {0};
  const Survey *const survey = plan_survey(&scratch, study, history);
  const size_t count = survey->missing.count;
  const RunList round = {NEW(arena, Run, count), count, count};
  for (size_t i = 0; i < count; i++) {
    round.items[i] = survey->missing.items[i].job.run;
  }
  arena_free(&scratch);
  return round;
}
