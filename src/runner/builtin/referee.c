/* An automatic reference is BDF2, until a scheme of higher order is cheaper or needed. An
   Equation starts at high order, and goes on adaptively where equal steps get nowhere. A solid's
   runs are dear, so it takes whichever scheme should reach the goal with the least work. */
#include "runner/builtin/referee.h"

#include "runner/builtin/runner.h"

/* BDF2 takes at most so many steps for each of the finest run's. Up to the second amount of work,
   it is tried first even where another scheme would cost less. */
static const double BDF2_FINENESS = 32, BRIEF_WORK = 3e7;

/* An explicit scheme resolves every mode, and seldom needs refining, so it is worth so many times
   the work, for each of its orders. */
static const double EXPLICIT_WORTH = 2;

/* Where a solid rings, an implicit scheme's steps are mostly doubled two or three times. */
static const double RINGING_GROWTH = 6;

/* A reference is far ahead of runs of its own order at so many times their steps. */
static const double FAR_FINER = 8;

/* An adaptive reference's tolerances. It takes over where more steps are needed than this many
 * times. */
static const double FIRST_TOLERANCE = 1e-12, LEAST_TOLERANCE = 1e-15, MOST_REFINEMENT = 16;

/* A swing lasts for so many times its damping's time, and a second opinion follows so much of it.
 */
static const double LASTING = 30, MOST_RADIANS = 1e4;

/* A looser tolerance than this saves a solid's stages few iterations. */
static const double LOOSEST_SOLVER = 1e-6;

enum { ABOVE_ANY_ORDER = 100 };

static Run run_of(const Demand *demand, const Scheme *scheme, double steps) {
  const Clock pattern = {.end_time = demand->problem->end_time, .substeps = 1};
  return (Run){&BUILTIN_RUNNER, demand->problem, scheme,
               .clock = clock_with_step(pattern, pattern.end_time / steps)};
}

/* With a consistent mass an explicit stage is a solve too. */
static double work_of(const Demand *demand, const Scheme *scheme, double steps) {
  const Model *const model = &demand->problem->model;
  const Run run = run_of(demand, scheme, steps);
  const bool solves_mass =
      model->mesh && model->mass.form != MATRIX_DIAGONAL && !scheme_is_implicit(scheme);
  return run_cost(&run) * (solves_mass ? scheme_step_cost(scheme_find("backward_euler")) : 1);
}

static unsigned accuracy_of(const Scheme *scheme) {
  return scheme_is_adaptive(scheme) ? ABOVE_ANY_ORDER : scheme->order;
}

static const Scheme *usual_scheme(const Problem *problem) {
  const unsigned features = problem->model.features;
  return scheme_find(features & FEATURE_CONSTRAINTS ? "projected_radau5"
                     : features & FEATURE_ATTITUDE  ? "dopri5"
                     : features                     ? "radau5"
                                                    : "bdf2");
}

/* A solid's fastest modes hardly move it, but they do show in its velocities. */
static bool fast_modes_matter(const Demand *demand) {
  return !demand->problem->model.mesh || demand->study->error.of != OF_POSITION;
}

/* BDF2 shrinks a mode by (omega h)^4 / 4 of itself in a step. */
static bool bdf2_loses_modes(const Demand *demand, double steps) {
  const Problem *const problem = demand->problem;
  return fast_modes_matter(demand) &&
         steps *
                 pow(mode_highest(&problem->model, problem->frequencies).omega * problem->end_time /
                         steps,
                     4) /
                 4 >
             0.1;
}

/* Where it takes its many steps only for stability's sake, order 4 is plenty, at a third of the
   stages. */
static const Scheme *composition_for(const Demand *demand, double fewest) {
  const unsigned order = accuracy_of(demand->highest);
  const bool is_plenty = !fast_modes_matter(demand) &&
                         (order <= 2 || (order <= 4 && fewest >= FAR_FINER * demand->finest_steps));
  return scheme_find(is_plenty ? "blanes_moan4" : "kahan_li8");
}

/* The start seldom shows stiffness, but a study of explicit schemes has little. */
static bool has_explicit_scheme(const Study *study) {
  bool has_one = false;
  for (size_t i = 0; i < study->ladders.count && !has_one; i++) {
    has_one = !scheme_takes_stiffness(study->ladders.items[i].scheme);
  }
  return has_one;
}

/* For that limit on omega dt. Damping limits an explicit step as a frequency does. */
static double stable_steps(const Demand *demand, double stable_omega_dt) {
  const Problem *const problem = demand->problem;
  const Mode fastest = mode_highest(&problem->model, problem->frequencies);
  return problem->end_time * fmax(fastest.omega, fastest.damping) / stable_omega_dt;
}

/* The steps of which a quarter is stable. */
static double fewest_stable_steps(const Demand *demand, double stable_omega_dt) {
  return 4 * stable_steps(demand, stable_omega_dt);
}

static bool may_be_explicit(const Demand *demand) {
  const Scheme *const explicit = scheme_find("dopri5");
  return !scheme_objection(explicit, &demand->problem->model) &&
         has_explicit_scheme(demand->study) &&
         work_of(demand, explicit, fmax(1, fewest_stable_steps(demand, 1.5))) < demand->budget / 16;
}

/* An adaptive scheme follows every swing of a fast load, and its steps end at no other run's. */
static bool may_be_adaptive(const Demand *demand) {
  const Problem *const problem = demand->problem;
  return problem->model.equation &&
         !(problem->model.features & (FEATURE_CONSTRAINTS | FEATURE_ATTITUDE)) &&
         !demand->study->error.is_over_trajectory &&
         model_timing(&problem->model, problem->end_time, problem->frequencies).pulse >
             problem->end_time / 16;
}

static Candidate for_equation(const Demand *demand, double steps) {
  if (may_be_explicit(demand)) {
    const double times = fmax(1, ceil(fewest_stable_steps(demand, 1.5) / steps));
    return (Candidate){scheme_find("dopri5"), .steps = steps * times};
  }
  return (Candidate){usual_scheme(demand->problem), .steps = steps};
}

/* An explicit one raises the steps until half of them are stable. Where the fastest modes show in
   the errors, a quarter must be, and it is chosen whenever that work is within the budget. */
static Candidate of_high_order(const Demand *demand, double steps) {
  const Model *const model = &demand->problem->model;
  if (model->equation) {
    return for_equation(demand, steps);
  }
  const Scheme *const implicit = scheme_find(model->damping ? "sdirk4" : "gauss4");
  const double fewest = fewest_stable_steps(demand, model->damping ? 1.5 : 2.5);
  const bool is_lean = !fast_modes_matter(demand) && !demand->study->error.is_over_trajectory;
  const double stable = steps * fmax(1, ceil(fewest / (is_lean ? 2 : 1) / steps));
  /* A composition steps backwards in time too, which damping makes unstable. */
  const Scheme *const explicit =
      model->damping ? scheme_find("dopri5") : composition_for(demand, fewest);
  const double allowed = fmax(EXPLICIT_WORTH * explicit->order * work_of(demand, implicit, steps),
                              fast_modes_matter(demand) ? demand->budget : 2 * demand->work);
  return stable * work_of(demand, explicit, 1) > allowed
             ? (Candidate){implicit, .steps = steps}
             : (Candidate){explicit, stable, .fewest = is_lean ? fewest / 4 : 0};
}

/* The further its order is above the runs', the fewer steps it needs next to theirs. */
static Candidate first_of_high_order(const Demand *demand) {
  if (demand->study->error.is_over_trajectory) {
    return of_high_order(demand, 4 * demand->shared_steps);
  }
  const unsigned accuracy = accuracy_of(demand->highest);
  const double few = fmin(ceil(demand->finest_steps / 4), accuracy <= 2 ? 1024 : INFINITY);
  Candidate candidate = of_high_order(demand, fmax(128, few));
  double steps = fmax(32, demand->finest_steps);
  if (candidate.scheme->order < 2 * accuracy) {
    candidate = of_high_order(demand, steps);
  }
  while (steps > 64 && work_of(demand, candidate.scheme, candidate.steps) > demand->budget) {
    steps = ceil(steps / 2);
    candidate = of_high_order(demand, fmin(steps, candidate.steps));
  }
  return candidate;
}

/* Whether a candidate is explicit, and with its companions costs less than that work. */
static bool undercuts(const Demand *demand, Candidate candidate, double work) {
  return !scheme_is_implicit(candidate.scheme) &&
         3 * work_of(demand, candidate.scheme, candidate.steps) < work;
}

/* On a large mesh the implicit schemes of high order are dearer still. */
static bool is_bdf2_too_dear(const Demand *demand, double work) {
  return work > BRIEF_WORK && (undercuts(demand, first_of_high_order(demand), work) ||
                               (!demand->problem->model.mesh && work > demand->budget));
}

/* Impacts leave a higher order nothing to gain, and a trajectory needs the steps of the runs. */
static bool is_plain_solid(const Demand *demand) {
  const Model *const model = &demand->problem->model;
  return !fast_modes_matter(demand) && !model->equation && model->obstacle_count == 0 &&
         !demand->study->error.is_over_trajectory && accuracy_of(demand->highest) <= 2;
}

/* At least so many steps, of which half are stable. Whole eighths of them make its companions. */
static Candidate explicit_candidate(const Demand *demand, const char *name, double steps,
                                    double stable_omega_dt) {
  const double fewest = stable_steps(demand, stable_omega_dt);
  return (Candidate){scheme_find(name), 8 * ceil(fmax(steps, 2 * fewest) / 8), .fewest = fewest};
}

static Candidate high_explicit_candidate(const Demand *demand, double steps) {
  return demand->problem->model.damping ? explicit_candidate(demand, "dopri5", steps, 1.5)
                                        : explicit_candidate(demand, "blanes_moan4", steps, 2.5);
}

/* With accelerations a, a run of order 2 is off by about a T^2 (omega T) / (12 steps^2), and a
   solver by a T^2 tolerance / 6. This keeps the second under 2% of the first from half a period on,
   in powers of ten, so that a small edit of the study asks for the same runs again. */
static double sufficient_tolerance(const Demand *demand) {
  const double tolerance = 0.03 / (demand->finest_steps * demand->finest_steps);
  return demand->may_grow ? 0 : fmin(LOOSEST_SOLVER, pow(10, floor(log10(tolerance))));
}

/* sdirk4 at these steps, unless an explicit scheme costs less than the steps that it is `expected`
   to end at. Verlet's error is under that of any implicit scheme of order 2 at its step, so at
   FAR_FINER times the steps of the runs it has under 2% of theirs. */
static Candidate for_solid(const Demand *demand, double steps, double expected) {
  const bool is_damped = demand->problem->model.damping;
  const double fineness = demand->highest->order < 2 ? 2 : FAR_FINER;
  const Candidate explicit[] = {
      high_explicit_candidate(demand, steps),
      explicit_candidate(demand, "verlet", fineness * demand->finest_steps, 1.8)};
  Candidate best = {scheme_find("sdirk4"), .steps = steps,
                    .solver_tolerance = sufficient_tolerance(demand)};
  double least = work_of(demand, best.scheme, expected);
  for (size_t i = 0; i < (is_damped ? 1 : COUNT(explicit)); i++) {
    const double work = work_of(demand, explicit[i].scheme, explicit[i].steps);
    best = work < least ? explicit[i] : best;
    least = fmin(least, work);
  }
  return best;
}

/* Modes that ring on unresolved hold sdirk4 back. Damping ends that, and runs of order 1 are too
   far behind for it to matter. */
static Candidate first_for_solid(const Demand *demand) {
  const double steps = 4 * ceil(fmin(1024, fmax(32, demand->finest_steps / 2)) / 4);
  const bool may_ring = !demand->problem->model.damping && demand->highest->order == 2;
  return for_solid(demand, steps, may_ring ? RINGING_GROWTH * steps : steps);
}

/* A doubling has its companions already, and a rough error bar understates what it gains. Verlet
   gives way to order 4 as soon as that is stable for the same work. */
static Candidate finer_for_solid(const Demand *demand, Candidate last, double needed,
                                 double factor) {
  const Candidate doubled = {last.scheme, .steps = (isnan(needed) ? factor : 2) * last.steps};
  if (scheme_is_implicit(last.scheme)) {
    return for_solid(demand, doubled.steps, fmin(RINGING_GROWTH, fmax(2, needed)) * last.steps);
  }
  const Candidate higher = high_explicit_candidate(demand, last.steps / 4);
  const bool is_due =
      last.scheme->order < 4 && !isnan(needed) &&
      work_of(demand, higher.scheme, higher.steps) < work_of(demand, doubled.scheme, doubled.steps);
  return is_due ? higher : doubled;
}

static Candidate first(const Demand *demand, double steps) {
  if (is_plain_solid(demand)) {
    return first_for_solid(demand);
  }
  if (scheme_is_adaptive(demand->highest) && may_be_adaptive(demand)) {
    return (Candidate){scheme_find(may_be_explicit(demand) ? "gsl_rk8pd" : "rodas5p"),
                       .tolerance = FIRST_TOLERANCE};
  }
  const Scheme *const usual = usual_scheme(demand->problem);
  const bool is_outdone = demand->problem->model.equation || accuracy_of(demand->highest) > 2 ||
                          is_bdf2_too_dear(demand, work_of(demand, usual, steps)) ||
                          bdf2_loses_modes(demand, steps);
  return is_outdone ? first_of_high_order(demand) : (Candidate){usual, .steps = steps};
}

static Candidate finer(const Demand *demand, Candidate last, double needed, double factor) {
  if (last.tolerance > 0) {
    return (Candidate){last.scheme, .tolerance = fmax(LEAST_TOLERANCE, last.tolerance / 32)};
  }
  if (!(needed <= MOST_REFINEMENT) && may_be_adaptive(demand)) {
    return (Candidate){scheme_find("rodas5p"), .tolerance = FIRST_TOLERANCE};
  }
  if (is_plain_solid(demand)) {
    return finer_for_solid(demand, last, needed, factor);
  }
  if (last.scheme != scheme_find("bdf2")) {
    return of_high_order(demand, factor * last.steps);
  }
  const Candidate other = first_of_high_order(demand);
  const Run bdf2 = run_of(demand, last.scheme, last.steps);
  const bool is_cheaper = BUILTIN_RUNNER.expense(&bdf2, NULL) != EXPENSE_SLIGHT &&
                          undercuts(demand, other, fmax(2, needed) * run_cost(&bdf2));
  return !is_cheaper && needed * last.steps <= BDF2_FINENESS * demand->finest_steps
             ? (Candidate){last.scheme, .steps = factor * last.steps}
             : other;
}

/* Long implicit steps damp a mode that should grow, and pass over a fast transient, alike at every
   step. An adaptive scheme sees those, but would also follow every swing of a fast, undamped mode.
 */
static Candidate second_opinion(const Demand *demand, Candidate candidate) {
  const Problem *const problem = demand->problem;
  if (candidate.tolerance > 0 || !scheme_is_implicit(candidate.scheme) ||
      !may_be_adaptive(demand)) {
    return (Candidate){0};
  }
  const Mode fastest = mode_highest(&problem->model, problem->frequencies);
  const double radians = fastest.omega * fmin(problem->end_time, LASTING / fastest.damping);
  return radians > MOST_RADIANS ? (Candidate){0}
                                : (Candidate){scheme_find("rodas5p"), .tolerance = FIRST_TOLERANCE};
}

const Referee BUILTIN_REFEREE = {usual_scheme, first, finer, second_opinion};
