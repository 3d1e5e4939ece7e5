#include "plan/reference_scheme.h"

/* An explicit scheme resolves every mode, and seldom needs refining, so it is worth so many times
   the work, for each of its orders. */
static const double EXPLICIT_WORTH = 2;

/* A reference of order 4 is far ahead of runs of that order at so many times their steps. */
static const double FAR_FINER = 8;

static double work_of(const Case *subject, const Scheme *scheme, double steps) {
  const Run run = case_run(subject, scheme, case_clock(subject, steps), 0);
  return run_work(&run);
}

/* A solid's fastest modes hardly move it, but they do show in its velocities. */
static bool fast_modes_matter(const Case *subject) {
  return !subject->problem->model.mesh || subject->survey->study->error.of != OF_POSITION;
}

/* BDF2 shrinks a mode by (omega h)^4 / 4 of itself in a step. What it and its companions have all
   damped away is missing from its error bar. */
bool bdf2_hides_modes(const Case *subject, double steps) {
  return fast_modes_matter(subject) && steps *
                                               pow(problem_highest_frequency(subject->problem) *
                                                       subject->problem->end_time / steps,
                                                   4) /
                                               4 >
                                           0.1;
}

/* Stages are unevenly spread in time, so a few of them count as one step. */
bool reference_is_sparse(const Demand *demand, const Run *run) {
  enum { STAGES_A_STEP = 4 };
  const double stages = scheme_is_implicit(run->scheme) ? 1 : scheme_step_cost(run->scheme);
  return (double)run->clock.steps * fmax(1, stages / STAGES_A_STEP) < demand->finest_steps;
}

/* Where it takes its many steps only for stability's sake, order 4 is plenty, at a third of the
   stages. */
static const Scheme *composition_for(const Case *subject, const Demand *demand, double fewest) {
  const unsigned order = demand->highest->order;
  const bool is_plenty = !fast_modes_matter(subject) && !scheme_is_adaptive(demand->highest) &&
                         (order <= 2 || (order <= 4 && fewest >= FAR_FINER * demand->finest_steps));
  return scheme_find(is_plenty ? "blanes_moan4" : "kahan_li8");
}

const Scheme *reference_scheme_for(Case *subject, const Demand *demand, double *steps) {
  const Model *const model = &subject->problem->model;
  if (case_kind(subject) == MODEL_RIGID_BODY) {
    return scheme_find("dopri5");
  }
  /* A scheme that damped the modes which it does not resolve would hide them from its error bar. */
  const Scheme *const implicit = scheme_find(model->damping ? "sdirk4" : "gauss4");
  const double stable_omega_dt = model->damping ? 1.5 : 2.5;
  /* Damping limits an explicit step as a frequency does. */
  const Mode fastest = mode_highest(model, subject->problem->frequencies);
  const double rate = fmax(fastest.omega, fastest.damping);
  const double fewest = 4 * subject->problem->end_time * rate / stable_omega_dt;
  const double stable = *steps * fmax(1, ceil(fewest / *steps));
  /* A composition steps backwards in time too, which damping makes unstable. */
  const Scheme *const explicit =
      model->damping ? scheme_find("dopri5") : composition_for(subject, demand, fewest);
  const double allowed = fmax(EXPLICIT_WORTH * explicit->order * work_of(subject, implicit, *steps),
                              fast_modes_matter(subject) ? demand->budget : 2 * demand->work);
  if (stable * work_of(subject, explicit, 1) > allowed) {
    return implicit;
  }
  *steps = stable;
  return explicit;
}
