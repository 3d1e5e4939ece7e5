#include "plan/reference.h"

#include "base/input_limits.h"
#include "ladder/point.h"
#include "ladder/reference_error.h"
#include "ladder/resolution.h"
#include "ladder/trial.h"
#include "plan/request.h"
#include "plan/states.h"
#include "plan/tolerance.h"
#include "run/referee.h"

#include <string.h>
#include <strings.h>

/* The share of an error that the reference may have. */
static const double REFERENCE_SHARE = 0.025;

/* No automatic reference does more work than this, or than so many times the runs that it judges.
   A case of single runs shows no order, and is mostly there for its energy or motion. */
static const double LADDER_BUDGET = 4e8, LADDER_MULTIPLE = 16;
static const double SINGLE_BUDGET = 3e7, SINGLE_MULTIPLE = 2;

/* Ladders that grow by themselves may each spend their own budget, so only the dearest counts. On a
   fine mesh, stability alone may call for more than that from the first rungs on. */
static const double AUTOMATIC_MULTIPLE = 6, AUTOMATIC_MESH_BUDGET = 3e9;

/* Steps of the reference for each of the finest run's: at first, and at most where a scheme is its
   own reference. */
static const double FIRST_FINENESS = 8, OWN_FINENESS = 32;

/* For adaptive schemes, whose steps are not known beforehand. */
static const double STEPS_BY_DEFAULT = 256;

/* Below so many steps, an eighth of them says too little about the error. */
static const double FEW_STEPS = 512;

/* The tolerance of an adaptive reference's companion, as a multiple of its own. */
static const double LOOSER = 30;

enum { MOST_ATTEMPTS = 16 };

static bool expects(const Study *study, const char *column) {
  for (size_t i = 0; i < study->expectations.count; i++) {
    if (strncasecmp(study->expectations.items[i].column, column, strlen(column)) == 0) {
      return true;
    }
  }
  return false;
}

static bool is_more_accurate(const Scheme *scheme, const Scheme *other) {
  return !scheme_is_adaptive(other) && (scheme_is_adaptive(scheme) || scheme->order > other->order);
}

static Demand find_demand(const Case *subject) {
  const Study *const study = subject->survey->study;
  Demand demand = {study, subject->problem, .highest = subject->trials.items[0]->ladder->scheme};
  bool is_about_errors = expects(study, "error");
  double work = 0, most_automatic = 0;
  for (size_t i = 0; i < subject->trials.count; i++) {
    const Trial *const trial = subject->trials.items[i];
    is_about_errors |= trial->rungs.count > 1;
    demand.highest = is_more_accurate(trial->ladder->scheme, demand.highest) ? trial->ladder->scheme
                                                                             : demand.highest;
    double automatic = 0;
    for (size_t k = 0; k < trial->rungs.count; k++) {
      const Run *const run = &trial->rungs.items[k].job.run;
      const double steps = job_steps(&(Job){*run, NULL});
      demand.finest_steps = fmax(demand.finest_steps, steps > 0 ? steps : STEPS_BY_DEFAULT);
      *(trial->rungs.items[k].is_automatic ? &automatic : &work) += run_cost(run);
    }
    most_automatic = fmax(most_automatic, automatic);
  }
  demand.shared_steps =
      study->error.is_over_trajectory ? shared_grid(subject, demand.finest_steps) : 0;
  demand.work = work + most_automatic;
  demand.may_grow = most_automatic > 0;
  const bool may_grow_large = demand.may_grow && subject->problem->model.mesh;
  demand.budget = is_about_errors
                      ? fmax(may_grow_large ? AUTOMATIC_MESH_BUDGET : LADDER_BUDGET,
                             LADDER_MULTIPLE * work + AUTOMATIC_MULTIPLE * most_automatic)
                      : fmax(SINGLE_BUDGET, SINGLE_MULTIPLE * work);
  return demand;
}

static Attempt *latest(const Case *subject) {
  return &subject->attempts.items[subject->attempts.count - 1];
}

/* NULL where the study fixes the scheme, or each scheme is its own reference. */
static const Referee *referee_of(const Case *subject) {
  return subject->survey->study->reference == REFERENCE_AUTO ? subject->runner->referee : NULL;
}

/* A program may be told of its ladder's clock, which then stays as it is. A loose tolerance is the
   user's experiment on the runs, and not on their reference. */
static Run run_of(const Case *subject, Candidate candidate) {
  const Problem *const problem =
      &subject->survey->study->problems.items[subject->problem->reference_problem];
  const double end_time = subject->problem->end_time;
  Clock clock = {CLOCK_ADAPTIVE, end_time, .substeps = 1, .tolerance = candidate.tolerance};
  if (candidate.tolerance == 0) {
    clock = subject->runner->referee ? case_clock(subject, candidate.steps)
                                     : clock_with_step(subject->trials.items[0]->ladder->pattern,
                                                       end_time / candidate.steps);
  }
  Run run = case_run(subject, problem, candidate.scheme, clock, 0);
  if (run.solver.tolerance > 0) {
    const double usual = solver_default_tolerance(&problem->model);
    run.solver.tolerance = run.solver.tolerance < usual ? run.solver.tolerance
                                                        : fmax(usual, candidate.solver_tolerance);
  }
  return run;
}

static Candidate candidate_of(const Run *run) {
  return (Candidate){run->scheme,
                     run->clock.dt > 0 ? round(run->clock.end_time / run->clock.dt) : 0,
                     .tolerance = run->clock.tolerance};
}

/* The same run at another number of steps, or another tolerance. */
static Job request_like(Case *subject, const Run *like, double steps, double tolerance) {
  Run run = run_of(subject, (Candidate){like->scheme, steps, .tolerance = tolerance});
  run.solver = like->solver;
  return trial_request(subject->trials.items[0], run, ROLE_CHECK);
}

/* The companions take `near` and `far` steps; one that is no coarser than the last is left out. */
static void attempt(Case *subject, Run run, double near, double far) {
  near = fmax(1, round(near));
  far = fmax(1, round(far));
  Attempt candidate = {trial_request(subject->trials.items[0], run, ROLE_REFERENCE),
                       .bar = {.size = NAN}};
  candidate.swept = subject->survey->extras.items[subject->survey->extras.count - 1].swept;
  if (run.clock.tolerance > 0 || near < candidate_of(&run).steps) {
    candidate.near = request_like(subject, &run, near, LOOSER * run.clock.tolerance);
  }
  if (run.clock.tolerance == 0 && far < near) {
    candidate.far = request_like(subject, &run, far, 0);
  }
  if (referee_of(subject) && !reference_is_named(subject)) {
    const Demand demand = find_demand(subject);
    const Candidate second = referee_of(subject)->second_opinion(&demand, candidate_of(&run));
    if (second.scheme) {
      candidate.second =
          trial_request(subject->trials.items[0], run_of(subject, second), ROLE_CHECK);
    }
  }
  LIST_PUSH(subject->survey->arena, subject->attempts, candidate);
}

/* A scheme of low order keeps its rate over a long range, so its companions can be cheaper. Where
   it is its own reference, they are evidence too, and go on halving the ladder's step. They
   take whole eighths of its steps, and no fewer than `fewest`. */
static void attempt_afresh(Case *subject, Run run, double fewest) {
  const double steps = candidate_of(&run).steps;
  const bool is_long =
      steps >= FEW_STEPS && run.runner->referee && (run.scheme->order <= 2 || !referee_of(subject));
  const double far = fmax(is_long ? 1 : 2, ceil(8 * fewest / steps));
  attempt(subject, run, steps * fmax(is_long ? 2 : 4, far + 1) / 8, steps * far / 8);
}

static bool is_affordable(const Demand *demand, const Run *run) {
  const double steps = candidate_of(run).steps;
  return run->runner->referee ? steps <= (double)LIMIT_STEPS && run_cost(run) <= demand->budget
                              : steps <= OWN_FINENESS * demand->finest_steps;
}

/* Enough steps for its companions too to meet every load, and to end a step at each of its kinks.
 */
static Candidate following_loads(const Case *subject, const Demand *demand, Candidate candidate) {
  enum { COARSEST_COMPANION = 8, MOST_GROWTH = 4 };
  const Problem *const problem = subject->problem;
  if (candidate.tolerance > 0 || !problem->model.depends_on_time) {
    return candidate;
  }
  const double fewest = COARSEST_COMPANION * problem->end_time / load_step(problem);
  const double grid = COARSEST_COMPANION *
                      model_timing(&problem->model, problem->end_time, problem->frequencies).grid;
  Candidate raised = candidate;
  raised.steps *= fmax(1, exp2(ceil(log2(fewest / candidate.steps))));
  if (grid > COARSEST_COMPANION && grid <= MOST_GROWTH * raised.steps &&
      !demand->study->error.is_over_trajectory) {
    raised.steps = grid * ceil(fmax(fewest, candidate.steps) / grid);
  }
  const Run run = run_of(subject, raised);
  return is_affordable(demand, &run) ? raised : candidate;
}

void reference_start(Case *subject) {
  if (subject->truth != TRUTH_RUN) {
    return;
  }
  const Study *const study = subject->survey->study;
  const Demand demand = find_demand(subject);
  const Referee *const referee = referee_of(subject);
  Candidate candidate = {study->reference_scheme, .steps = FIRST_FINENESS * demand.finest_steps};
  if (study->reference == REFERENCE_AUTO) {
    candidate.scheme = referee ? referee->usual_scheme(subject->problem) : demand.highest;
  }
  if (reference_is_named(subject)) {
    candidate.steps = subject->problem->end_time / subject->problem->reference_dt;
  } else {
    candidate.steps = fmin(study->error.is_over_trajectory ? shared_grid(subject, candidate.steps)
                                                           : candidate.steps,
                           (double)LIMIT_STEPS);
    candidate = following_loads(subject, &demand,
                                referee ? referee->first(&demand, candidate.steps) : candidate);
  }
  attempt_afresh(subject, run_of(subject, candidate), candidate.fewest);
}

static bool tighten(Case *subject, double wanted) {
  const Attempt last = *latest(subject);
  const double allowed = fmax(fmax(wanted / 2, last.bar.size / 2), last.round_off);
  Run run = last.job.run;
  run.solver.tolerance = tighter_tolerance(run.solver.tolerance, 10 * last.solver_share / wanted);
  if (!(last.solver_share > allowed) || run.solver.tolerance == 0) {
    return false;
  }
  attempt(subject, run, candidate_of(&last.near.run).steps, candidate_of(&last.far.run).steps);
  return true;
}

/* A proven scheme's listed runs have only a `confirmed` to gain, and their note says how to. That
   is not worth a long wait unless the gate asks for it. */
static bool is_worth_deciding(const Trial *trial, const Run *reference) {
  const Study *const study = trial->subject->survey->study;
  return !trial_promise(trial).is_proven || trial->ladder->is_automatic ||
         expects(study, "order") || expects(study, "verdict") ||
         2 * run_cost(reference) <= SINGLE_BUDGET;
}

bool reference_check_finer(Case *subject) {
  const Attempt *const chosen = reference_chosen(subject);
  if (!chosen || !reference_is_named(subject) || !job_is_ok(&chosen->job) || chosen->bar.is_sharp ||
      chosen->finer.run.scheme) {
    return false;
  }
  /* It costs twice what the reference did, so it must be cheap or decide something. */
  const Run *const run = &chosen->job.run;
  bool is_needed =
      job_is_slight(&chosen->job) || isnan(reference_error(subject)) || chosen->is_accused;
  for (size_t i = 0; i < subject->trials.count && !is_needed; i++) {
    Trial *const trial = subject->trials.items[i];
    is_needed = is_worth_deciding(trial, run) && trial_hangs_on_reference(trial);
  }
  if (is_needed) {
    subject->attempts.items[subject->chosen].finer =
        request_like(subject, run, 2 * candidate_of(run).steps, 0);
  }
  return is_needed;
}

/* More steps no longer help where the bar is rounding. */
static bool has_bottomed_out(const Attempt *last) {
  const bool is_noise = !last->bar.is_sharp && last->bar.order < 1;
  return last->bar.size <= (is_noise ? 1e4 : 4) * last->round_off;
}

/* A timeout or a crash would only happen again, and a blow-up gets a few more chances. */
static bool is_hopeless(const Case *subject) {
  size_t misses = 0;
  while (misses < subject->attempts.count && !job_is_ok(&(latest(subject) - misses)->job)) {
    misses++;
  }
  const Outcome *const outcome = &latest(subject)->job.record->outcome;
  return misses >= 3 || (outcome->status == STATUS_FAILED && !outcome->is_reusable);
}

static bool refine(Case *subject, double wanted) {
  const Attempt last = *latest(subject);
  const Candidate old = candidate_of(&last.job.run);
  const Demand demand = find_demand(subject);
  const Referee *const referee = referee_of(subject);
  const double needed = last.is_disputed ? (double)INFINITY
                                         : pow(last.bar.size / wanted, 1 / fmax(1, last.bar.order));
  for (unsigned factor = needed <= 2 ? 2 : 4; factor >= 2; factor /= 2) {
    const Candidate candidate =
        following_loads(subject, &demand,
                        referee ? referee->finer(&demand, old, needed, factor)
                                : (Candidate){old.scheme, .steps = factor * old.steps});
    Run run = run_of(subject, candidate);
    const bool is_same = run.scheme == old.scheme;
    if (is_same && (!is_affordable(&demand, &run) ||
                    (old.tolerance > 0 && candidate.tolerance >= old.tolerance))) {
      continue;
    }
    run.solver = is_same ? last.job.run.solver : run.solver;
    /* The earlier attempts serve as companions, but lie outside a high order's short range. */
    if (is_same && run.scheme->order <= 4 && run.runner->referee) {
      attempt(subject, run, old.steps, candidate_of(&last.near.run).steps);
    } else {
      attempt_afresh(subject, run, candidate.fewest);
    }
    return true;
  }
  return false;
}

/* The largest error of the reference that would leave every error clear. INFINITY if no run has
   finished. */
static double wanted_error(Case *subject) {
  const Attempt *const reference = reference_chosen(subject);
  double wanted = INFINITY;
  for (size_t i = 0; i < subject->trials.count; i++) {
    Trial *const trial = subject->trials.items[i];
    for (size_t k = 0; k < trial->rungs.count; k++) {
      Rung *const rung = &trial->rungs.items[k];
      const Point *const point = point_measure(trial, rung);
      if (!isnan(point->error)) {
        wanted = fmin(wanted, fmax(REFERENCE_SHARE * point->error, point_lasting_floor(point)));
      } else if (job_is_ok(&rung->job) && !job_is_ok(&reference->job)) {
        wanted = 0;
      }
    }
  }
  return wanted;
}

bool reference_improve(Case *subject) {
  if (subject->attempts.count == 0 || subject->attempts.count >= MOST_ATTEMPTS) {
    return false;
  }
  const Attempt *const chosen = reference_chosen(subject);
  const double wanted = wanted_error(subject);
  if (isinf(wanted) || (!chosen->is_disputed &&
                        reference_error(subject) - chosen->round_off - chosen->printed <= wanted)) {
    return false;
  }
  return tighten(subject, wanted) ||
         (!reference_is_named(subject) && !has_bottomed_out(latest(subject)) &&
          !is_hopeless(subject) && refine(subject, wanted));
}
