/* With b and c the position and velocity weights, a stage minimises

     objective(a) = V(q) + b (a' M a / 2 + a' C (velocity + c a / 2)),

   whose gradient is b times the residual r = M a + C v + grad V. The solver starts from an
   extrapolated guess and iterates with a preconditioner kept from earlier stages. Where that
   stalls it rebuilds it, which at worst is Newton's method with a line search. */
#include "scheme/stage.h"

#include "linalg/vector.h"
#include "scheme/mixing.h"
#include "scheme/preconditioner.h"
#include "scheme/predictor.h"
#include "scheme/renewal.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Bounds on the rate of convergence that an error estimate may assume. */
static const double FASTEST_RATE = 1e-4;
static const double SLOWEST_RATE = 0.9;

enum { MOST_HALVINGS = 40 };

typedef struct {
  double *acceleration, *position, *gradient, *residual;
  double potential, objective;
} Iterate;

typedef struct {
  Predictor *predictor;
  double rate;
} Series;

struct StageSolver {
  const Model *model;
  const IterationKernels *kernels;
  SolverSettings settings;
  Work *work;
  Series *series;
  Preconditioner *preconditioner;
  PreconditionerKind kind;
  double built_weight; /* the position weight of the last build; NaN before the first */
  Renewal renewal;
  Mixing mixing;
  double *masses, mass_sum; /* the diagonal of M, which weights every norm */
  double *inertia, *damping_force, *scratch;
  double size_sum, solve_count; /* of the accelerations so far */
  double *solved_position, potential;

  /* The solve under way. */
  const Stage *stage;
  Iterate current, trial;
  uint64_t iterations;
};

static Iterate create_iterate(Arena *arena, size_t size) {
  return (Iterate){.acceleration = NEW(arena, double, size),
                   .position = NEW(arena, double, size),
                   .gradient = NEW(arena, double, size),
                   .residual = NEW(arena, double, size)};
}

StageSolver *stage_solver_create(Arena *arena, const Model *model, SolverSettings settings,
                                 size_t series_count, Work *work) {
  const size_t size = model->size;
  StageSolver *const solver = NEW(arena, StageSolver, 1);
  *solver = (StageSolver){
      .model = model,
      .kernels = CHOOSE_PASS_KERNELS(ITERATION_KERNELS, size),
      .settings = settings,
      .work = work,
      .series = NEW(arena, Series, series_count),
      .preconditioner = preconditioner_create(arena, model, work),
      .kind = PRECONDITIONER_CHEAPEST,
      .built_weight = NAN,
      .mixing = mixing_create(arena, size),
      .masses = NEW(arena, double, size),
      .inertia = NEW(arena, double, size),
      .damping_force = NEW(arena, double, size),
      .scratch = NEW(arena, double, model->scratch_size),
      .solved_position = arena_copy(arena, model->position, size, sizeof(double)),
      .current = create_iterate(arena, size),
      .trial = create_iterate(arena, size),
  };
  for (size_t k = 0; k < series_count; k++) {
    solver->series[k] = (Series){predictor_create(arena, size), SLOWEST_RATE};
  }
  matrix_diagonal(&model->mass, solver->masses);
  for (size_t i = 0; i < size; i++) {
    solver->mass_sum += solver->masses[i];
  }
  return solver;
}

/* Fills in an iterate from its acceleration and position. False where it is not finite. */
static bool evaluate(StageSolver *solver, Iterate *iterate) {
  const Model *const model = solver->model;
  const Stage *const stage = solver->stage;
  const size_t size = model->size;
  model->type->evaluate(model, stage->time, iterate->position,
                        &(Evaluation){.potential = &iterate->potential,
                                      .gradient = iterate->gradient,
                                      .scratch = solver->scratch});
  solver->work->force_evaluations++;
  ResidualArguments arguments = {iterate->gradient, NULL, solver->masses, iterate->acceleration,
                                 iterate->residual};
  if (model->damping || model->mass.form != MATRIX_DIAGONAL) {
    matrix_multiply(&model->mass, iterate->acceleration, solver->inertia);
    arguments.inertia = solver->inertia;
  }
  double damping_work = 0;
  if (model->damping) {
    /* The residual's array is free until the pass below. */
    double *const velocity = iterate->residual;
    vector_add_scaled(size, stage->velocity, stage->velocity_weight, iterate->acceleration,
                      velocity);
    matrix_multiply(model->damping, velocity, solver->damping_force);
    vector_add_scaled(size, solver->inertia, 1, solver->damping_force, solver->inertia);
    /* Up to a constant, a' C velocity = (C v) . velocity / c. */
    damping_work =
        stage->velocity_weight > 0
            ? vector_dot(size, solver->damping_force, stage->velocity) / stage->velocity_weight
            : vector_dot(size, solver->damping_force, iterate->acceleration);
  }
  double inertial_work = 0;
  pass_run(solver->kernels->residual, &arguments, size, 1, &inertial_work);
  iterate->objective =
      iterate->potential + stage->position_weight * (inertial_work + damping_work) / 2;
  return isfinite(iterate->objective);
}

static bool place_and_evaluate(StageSolver *solver, Iterate *iterate) {
  vector_add_scaled(solver->model->size, solver->stage->position, solver->stage->position_weight,
                    iterate->acceleration, iterate->position);
  return evaluate(solver, iterate);
}

static void accept_trial(StageSolver *solver) {
  const Iterate former = solver->current;
  solver->current = solver->trial;
  solver->trial = former;
}

/* A guess can land where V is undefined, as in an inverted element. The last solution cannot. */
static bool start(StageSolver *solver) {
  const Stage *const stage = solver->stage;
  Iterate *const current = &solver->current;
  predictor_guess(solver->series[stage->series].predictor, current->acceleration);
  if (place_and_evaluate(solver, current)) {
    return true;
  }
  const double reciprocal = 1 / stage->position_weight;
  vector_combine(solver->model->size, 2, (const double[]){reciprocal, -reciprocal},
                 (const double *const[]){solver->solved_position, stage->position},
                 current->acceleration);
  return place_and_evaluate(solver, current);
}

static bool rebuild(StageSolver *solver) {
  const Stage *const stage = solver->stage;
  const bool is_built = preconditioner_build(solver->preconditioner, solver->kind, stage->time,
                                             solver->current.position, stage->position_weight,
                                             stage->velocity_weight);
  solver->built_weight = is_built ? stage->position_weight : NAN;
  solver->renewal = renewal_start(preconditioner_build_cost(solver->preconditioner));
  return is_built;
}

static double precondition(StageSolver *solver, const Iterate *iterate) {
  preconditioner_apply(solver->preconditioner, iterate->residual, mixing_open(&solver->mixing));
  return mixing_measure(&solver->mixing, iterate->residual);
}

/* Sizes are in the mass norm. */
typedef struct {
  double step, acceleration, position;
  double potential; /* at the proposal, supposing that it solves the stage */
} Proposal;

/* Puts the next acceleration and position in the trial. */
static Proposal propose(StageSolver *solver) {
  const Iterate *const current = &solver->current;
  const Mixing *const mixing = &solver->mixing;
  ProposalArguments arguments = {.acceleration = current->acceleration,
                                 .correction = mixing->corrections[0],
                                 .gradient = current->gradient,
                                 .residual = current->residual,
                                 .masses = solver->masses,
                                 .origin = solver->stage->position,
                                 .position_weight = solver->stage->position_weight,
                                 .count = mixing->count,
                                 .next = solver->trial.acceleration,
                                 .position = solver->trial.position};
  memcpy(arguments.targets, mixing->targets, sizeof arguments.targets);
  mixing_weights(mixing, arguments.weights);
  double sums[PROPOSAL_SUM_COUNT];
  pass_run(solver->kernels->propose, &arguments, mixing->size, PROPOSAL_SUM_COUNT, sums);
  solver->iterations++;
  /* The trapezoidal rule, with the far gradient from r = 0 there. */
  const double mean_slope =
      sums[SUM_STEP_GRADIENT] - (sums[SUM_STEP_RESIDUAL] + sums[SUM_STEP_SQUARED]) / 2;
  return (Proposal){sqrt(sums[SUM_STEP_SQUARED] / solver->mass_sum),
                    sqrt(sums[SUM_NEXT_SQUARED] / solver->mass_sum),
                    sqrt(sums[SUM_POSITION_SQUARED] / solver->mass_sum),
                    current->potential + arguments.position_weight * mean_slope};
}

/* Near equilibrium the acceleration is a small difference of forces, so the run's mean counts. */
static double force_scale(const StageSolver *solver, const Proposal *proposal) {
  return fmax(proposal->acceleration, solver->size_sum / (solver->solve_count + 1));
}

static bool is_round_off(const StageSolver *solver, const Proposal *proposal) {
  return solver->stage->position_weight * proposal->step <=
             100 * DBL_EPSILON * proposal->position ||
         proposal->step <= 1e4 * DBL_EPSILON * force_scale(solver, proposal);
}

/* The last correction is applied without evaluating the forces again. */
static void finish(StageSolver *solver, const Proposal *proposal, double leftover) {
  accept_trial(solver);
  solver->potential = proposal->potential;
  solver->size_sum += proposal->acceleration;
  solver->solve_count++;
  solver->work->leftover = leftover;
}

/* Halves the step to the trial until the objective falls. */
static bool search_line(StageSolver *solver) {
  double *const acceleration = solver->trial.acceleration;
  for (int halving = 0; halving < MOST_HALVINGS; halving++) {
    vector_combine(solver->model->size, 2, (const double[]){0.5, 0.5},
                   (const double *const[]){acceleration, solver->current.acceleration},
                   acceleration);
    if (place_and_evaluate(solver, &solver->trial) &&
        solver->trial.objective < solver->current.objective) {
      accept_trial(solver);
      return true;
    }
  }
  return false;
}

typedef enum { ROUND_SOLVED, ROUND_SLOW, ROUND_STUCK, ROUND_OVERFLOWED } RoundEnd;

/* How a round of iterations with one preconditioner is going. */
typedef struct {
  uint64_t done;
  double first_size, size, former_size; /* of residuals, in the preconditioner's norm */
  double step, contraction;             /* of the last iteration */
} Round;

/* Either measure alone can be fooled: the residual's by stiff modes, the step's by stalling. And
   good iterations often alternate with poor ones, so the worse of the last two counts. */
static double measure_rate(Round *round, double step) {
  const double former = round->contraction;
  round->contraction = fmax(round->size / round->former_size, step / round->step);
  return fmin(fmax(fmax(round->contraction, former), FASTEST_RATE), SLOWEST_RATE);
}

static bool rebuilding_is_quicker(const StageSolver *solver, const Round *round, double excess) {
  const double patience = solver->renewal.build_cost + 4;
  return round->done >= 2 &&
         !(log(excess) * (double)round->done < log(round->first_size / round->size) * patience);
}

static RoundEnd iterate(StageSolver *solver, bool is_fresh, double *rate) {
  solver->mixing.count = 0;
  Round round = {0};
  round.first_size = round.size = precondition(solver, &solver->current);
  for (; solver->iterations < solver->settings.max_iterations; round.done++) {
    const Proposal proposal = propose(solver);
    if (!isfinite(round.size + proposal.step + proposal.acceleration + proposal.position)) {
      return ROUND_OVERFLOWED;
    }
    *rate = round.done > 0 ? measure_rate(&round, proposal.step) : *rate;
    round.step = proposal.step;
    const double goal = solver->settings.tolerance * force_scale(solver, &proposal);
    const double error = proposal.step * *rate / (1 - *rate);
    const bool is_noise = is_round_off(solver, &proposal);
    if (error <= goal || (is_noise && round.contraction > 0.5)) {
      finish(solver, &proposal, error <= goal ? error : 0);
      renewal_count_solve(&solver->renewal, (double)round.done + 1);
      return ROUND_SOLVED;
    }
    if (!is_noise && rebuilding_is_quicker(solver, &round, error / goal)) {
      return ROUND_SLOW;
    }

    const bool is_finite = evaluate(solver, &solver->trial);
    round.former_size = round.size;
    round.size = is_finite ? precondition(solver, &solver->trial) : INFINITY;
    /* Close to the solution the objective's changes drown in round-off; the residual's do not. */
    if (!is_finite || !(is_noise || round.size < round.former_size ||
                        solver->trial.objective < solver->current.objective)) {
      return !is_fresh || round.done > 0 || search_line(solver) ? ROUND_SLOW : ROUND_STUCK;
    }
    accept_trial(solver);
  }
  return ROUND_STUCK;
}

/* A preconditioner drifts in proportion to its age, and a rate that is not measured again is
   trusted a little less at each stage. */
static double aged_rate(const StageSolver *solver, double rate) {
  return rate * (1.1 + 1 / solver->renewal.solve_count);
}

static RoundEnd minimise(StageSolver *solver) {
  const double weight = solver->stage->position_weight;
  double *const rate = &solver->series[solver->stage->series].rate;
  const double mismatch = weight == solver->built_weight ? 0
                                                         : fabs(weight - solver->built_weight) /
                                                               (weight + solver->built_weight);
  *rate = fmin(SLOWEST_RATE, fmax(aged_rate(solver, *rate), mismatch));
  for (bool is_fresh = !(mismatch <= 1. / 3) || renewal_is_due(&solver->renewal);;
       is_fresh = true) {
    if (is_fresh && !rebuild(solver)) {
      return ROUND_STUCK;
    }
    const RoundEnd end = iterate(solver, is_fresh, rate);
    /* How well a preconditioner does where it was built says nothing of the next stage. */
    *rate = is_fresh ? SLOWEST_RATE : *rate;
    if (end == ROUND_SOLVED || end == ROUND_OVERFLOWED) {
      return end;
    }
    const bool is_diagonal = preconditioner_kind(solver->preconditioner) == PRECONDITIONER_DIAGONAL;
    if (solver->iterations >= solver->settings.max_iterations ||
        (end == ROUND_STUCK && !is_diagonal)) {
      return ROUND_STUCK;
    }
    if (is_fresh && is_diagonal) {
      solver->kind = PRECONDITIONER_ROUGH;
    }
  }
}

bool stage_solve(StageSolver *solver, const Stage *stage, double *acceleration) {
  const size_t size = solver->model->size;
  solver->stage = stage;
  solver->iterations = 0;
  const RoundEnd end = start(solver) ? minimise(solver) : ROUND_OVERFLOWED;
  if (end == ROUND_OVERFLOWED) {
    for (size_t i = 0; i < size; i++) {
      acceleration[i] = solver->potential = NAN;
    }
    return true;
  }
  if (end != ROUND_SOLVED) {
    return false;
  }
  memcpy(acceleration, solver->current.acceleration, size * sizeof *acceleration);
  predictor_learn(solver->series[stage->series].predictor, acceleration);
  double *const solved = solver->current.position;
  solver->current.position = solver->solved_position;
  solver->solved_position = solved;
  return true;
}

double stage_potential(const StageSolver *solver) {
  return solver->potential;
}
