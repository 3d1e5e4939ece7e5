#include "plan/request.h"

#include "plan/states.h"
#include "runner/runners.h"

Run case_run(const Case *subject, const Problem *problem, const Scheme *scheme, Clock clock,
             double tolerance) {
  const Study *const study = subject->survey->study;
  Run run = {.runner = runner_for(problem, scheme),
             .problem = problem,
             .scheme = scheme,
             .clock = clock,
             .samples = study->presentation.samples,
             .sampling = &study->presentation.sampling,
             .state_intervals = trajectory_intervals(subject, &clock),
             .timeout = study->timeout};
  if (clock.policy == CLOCK_ADAPTIVE) {
    run.timing = model_timing(&problem->model, problem->end_time, problem->frequencies);
  }
  if (scheme_is_implicit(scheme)) {
    run.solver = study->solver;
    if (tolerance > 0) {
      run.solver.tolerance = tolerance;
    } else if (run.solver.tolerance == 0) {
      run.solver.tolerance = solver_default_tolerance(&problem->model);
    }
  }
  return run;
}

Clock case_clock(const Case *subject, double steps) {
  const Clock pattern = {.end_time = subject->problem->end_time, .substeps = 1};
  return clock_with_step(pattern, pattern.end_time / steps);
}

Job case_request(Case *subject, Request request) {
  Survey *const survey = subject->survey;
  request.job.record = history_find(survey->history, &request.job.run);
  if (request.role != ROLE_RUN) {
    LIST_PUSH(survey->arena, survey->extras, request);
  }
  if (!request.job.record) {
    subject->is_waiting = true;
    if (hash_index_append(survey->arena, &survey->missing_index, run_hash(&request.job.run))) {
      LIST_PUSH(survey->arena, survey->missing, request);
    }
  }
  return request.job;
}

Run trial_run(const Trial *trial, const Level *level, double tolerance) {
  const Problem *const problem = &trial->subject->survey->study->problems.items[level->problem];
  return case_run(trial->subject, problem, level->scheme, level->clock, tolerance);
}

/* A reference that runs another program has the keys of that program's own ladder. */
Job trial_request(const Trial *trial, Run run, Role role) {
  const Study *const study = trial->subject->survey->study;
  const Ladder *described = trial->ladder;
  for (size_t i = 0;
       &study->problems.items[described->problem] != run.problem && i < study->ladders.count; i++) {
    described = &study->problems.items[study->ladders.items[i].problem] == run.problem
                    ? &study->ladders.items[i]
                    : described;
  }
  return case_request(trial->subject,
                      (Request){{run, NULL}, role, trial->ladder, described->swept});
}

void trial_add_rung(Trial *trial, Level level, bool is_automatic) {
  Case *const subject = trial->subject;
  size_t at = trial->rungs.count;
  while (is_automatic && at > 0 && trial->rungs.items[at - 1].level.size <= level.size) {
    if (trial->rungs.items[--at].level.size == level.size) {
      return;
    }
  }
  /* A finer run needs at least the tolerance that the one before it turned out to need. */
  Run run =
      trial_run(trial, &level, at > 0 ? trial->rungs.items[at - 1].job.run.solver.tolerance : 0);
  Request request = {{run, NULL}, ROLE_RUN, trial->ladder, level.swept};
  const uint64_t shown = shown_intervals(subject, &request);
  request.job.run.state_intervals = run.state_intervals > 0 ? run.state_intervals : shown;
  const Rung rung = {level, case_request(subject, request), .is_automatic = is_automatic,
                     .shows_states = shown > 0};
  LIST_PUSH(subject->survey->arena, trial->rungs, rung);
  for (size_t i = trial->rungs.count - 1; i > at; i--) {
    trial->rungs.items[i] = trial->rungs.items[i - 1];
  }
  trial->rungs.items[at] = rung;
}
