/* A stage is tried in these ways, from the cheapest to the most stubborn:

   1. From an extrapolated guess, with a factor kept from earlier stages.
   2. By plain Newton, from each of the usual guesses. Unless the first of those leads straight to a
      solution, continuation is tried too. The nearest solution counts. All this is also done where
      the first way's solution came as a surprise, and might be a far one.
   3. Where it is a minimum, by descent to that, however far.
   4. By letting plain Newton wander, and last by damping it.

   A large model skips the second but for following the solution, since it costs far more there. */
#include "solve/stage.h"

#include "linalg/vector.h"
#include "solve/approach.h"
#include "solve/continuation.h"
#include "solve/predictor.h"
#include "solve/tangent.h"

#include <string.h>

/* A number of a solution is a surprise if its guess missed it by this share of its size and a speck
   of the largest; or if it moves a first-order state by the third share. */
static const double SURPRISE = 0.01, SPECK = 1e-8, LEAP = 0.25;

/* Past this size, a solve's own products overflow. */
static const double OVERFLOWING = 1e100;

struct StageSolver {
  const Model *model;
  SolverSettings settings;
  Work *work;
  size_t count, stride, size; /* stages, the unknowns of each, and those of all */
  size_t moved;               /* the numbers of a position */
  const double *matrix;
  Predictor **predictors; /* of each series */
  bool *is_astray;        /* whether its last solution was not seen to be the only one near */
  bool *was_surprise;     /* of the same */
  double *guess, peak;    /* the largest acceleration so far */
  Minimiser *minimiser;   /* NULL where a stage is no minimum */
  bool is_small;          /* so that plain Newton is cheap */
  double last_time, *last_position, potential; /* of the last stage solved */

  Arena arena; /* the rest is made when first needed, which is often never */
  StageEquations *equations;
  Newton *newton;
  Continuation *continuation;
  double *trial, *weights;

  Tangent *tangent;
  Hash tangent_stage;
};

static void release(void *object) {
  arena_free(&((StageSolver *)object)->arena);
}

static StageSolver *create(Arena *arena, const Model *model, SolverSettings settings, size_t count,
                           const double *matrix, size_t series_count, Work *work) {
  StageSolver *const self = NEW(arena, StageSolver, 1);
  *self = (StageSolver){
      .model = model,
      .settings = settings,
      .work = work,
      .count = count,
      .stride = residual_size(model),
      .size = count * residual_size(model),
      .moved = model_unknowns(model),
      .matrix = arena_copy(arena, matrix, count * count, sizeof *matrix),
      .predictors = NEW(arena, Predictor *, series_count),
      .is_astray = NEW(arena, bool, series_count),
      .was_surprise = NEW(arena, bool, series_count),
      .is_small = stage_equations_are_small(model, count),
      .guess = NEW(arena, double, count *residual_size(model)),
      .last_position = NEW(arena, double, model_state_size(model)),
  };
  model_initial_state(model, self->last_position);
  for (size_t k = 0; k < series_count; k++) {
    self->predictors[k] = predictor_create(arena, self->size);
  }
  arena_defer(arena, release, self);
  return self;
}

StageSolver *stage_solver_create(Arena *arena, const Model *model, SolverSettings settings,
                                 size_t series_count, Work *work) {
  StageSolver *const solver = create(arena, model, settings, 1, &(double){1}, series_count, work);
  if (!model->equation) {
    solver->minimiser = minimiser_create(arena, model, settings, series_count, work);
  }
  return solver;
}

StageSolver *stage_solver_create_coupled(Arena *arena, const Model *model, SolverSettings settings,
                                         size_t count, const double *matrix, Work *work) {
  return create(arena, model, settings, count, matrix, 1, work);
}

static void pose(StageSolver *self, const Stage *stages) {
  if (!self->equations) {
    Arena *const arena = &self->arena;
    self->equations =
        stage_equations_create(arena, self->model, self->count, self->matrix, self->work);
    self->newton =
        newton_create(arena, stage_equations_problem(self->equations), self->settings, self->work);
    self->continuation = continuation_create(arena, self->model, self->count, self->equations,
                                             self->newton, self->work);
    self->trial = NEW(arena, double, self->size);
    self->weights = NEW(arena, double, self->size);
  }
  if (!stage_equations_pose(self->equations, stages, self->last_position)) {
    newton_forget(self->newton);
  }
}

/* Takes Newton's solution as that of the stages. */
static bool accept(StageSolver *self, const Stage *stages, const double *x) {
  const Model *const model = self->model;
  const double *const error = newton_accept(self->newton, x) + self->size - self->stride;
  self->work->leftover = sqrt(matrix_quadratic_form(&model->mass, error) / model->total_mass);
  self->last_time = stage_end(&stages[self->count - 1])->time;
  memcpy(self->last_position, stage_equations_position(self->equations, x, self->count - 1),
         self->moved * sizeof *x);
  return true;
}

/* Takes the minimiser's solution, and its position in exchange for the last. */
static bool accept_minimum(StageSolver *self, const Stage *stage, Minimum minimum, double *x) {
  vector_copy(self->size, minimum.acceleration, x);
  self->potential = minimum.potential;
  self->last_time = stage->time;
  minimiser_hand_over(self->minimiser, &self->last_position);
  return true;
}

static bool is_first_order(const StageSolver *self) {
  return self->model->features & FEATURE_FIRST_ORDER;
}

static inline bool is_surprise(StageSolver *self, const Stage *stages, const double *x) {
  double peak = self->peak, miss = 0;
  for (size_t at = 0; at < self->size; at += self->stride) {
    for (size_t i = at; i < at + self->moved; i++) {
      const double excess = fabs(x[i] - self->guess[i]) - SURPRISE * fabs(x[i]);
      miss = excess > miss ? excess : miss;
      peak = fabs(x[i]) > peak ? fabs(x[i]) : peak;
    }
  }
  const double *const last = x + self->size - self->stride;
  self->peak = peak;
  bool is_missed = miss > SPECK * peak;
  for (size_t i = 0; is_first_order(self) && i < self->moved; i++) {
    is_missed |= fabs(stages->position_weight * last[i]) > LEAP * fabs(self->last_position[i]);
  }
  return is_missed;
}

/* A body is expected to coast, and the nearest solution has the least acceleration, as in Gauss's
   principle. A first-order state is expected to stay where it is. Its variables may have any units,
   so the two solutions that are compared set those. */
static void weigh(StageSolver *self, const double *first, const double *second) {
  for (size_t i = 0; i < self->count; i++) {
    double *const weights = self->weights + i * self->stride;
    if (!is_first_order(self)) {
      matrix_diagonal(&self->model->mass, weights);
      continue;
    }
    vector_copy(self->moved, stage_equations_position(self->equations, first, i), weights);
    const double *const state = stage_equations_position(self->equations, second, i);
    for (size_t j = 0; j < self->moved; j++) {
      const double unit = fmax(fabs(weights[j]), fabs(state[j])) + fabs(self->last_position[j]);
      weights[j] = unit > 1 / OVERFLOWING ? 1 / (unit * unit) : 0;
    }
  }
}

/* The squared distance, in those weights. */
static double remoteness(StageSolver *self, const double *x) {
  double sum = 0;
  for (size_t i = 0; i < self->count; i++) {
    if (!is_first_order(self)) {
      sum += matrix_quadratic_form(&self->model->mass, x + i * self->stride);
      continue;
    }
    const double *const state = stage_equations_position(self->equations, x, i);
    for (size_t j = 0; j < self->moved; j++) {
      const double move = state[j] - self->last_position[j];
      sum += self->weights[i * self->stride + j] * move * move;
    }
  }
  return sum;
}

static bool is_reached_plainly(StageSolver *self, const Stage *stages, const double *x) {
  pose(self, stages);
  if (is_first_order(self)) {
    stage_equations_stay(self->equations, self->trial);
  } else {
    vector_clear(self->size, self->trial);
  }
  weigh(self, x, x);
  return newton_leads_to(self->newton, self->trial, x, self->weights);
}

typedef enum { DOUBT_NONE, DOUBT_INHERITED, DOUBT_SURPRISE, DOUBT_NO_SOLUTION } Doubt;

/* Why x might be a far solution. A guess that follows a far one can lead smoothly to the next, and
   one good guess after a bad one can be luck. */
static inline Doubt find_doubt(StageSolver *self, const Stage *stages, const double *x) {
  if (!self->is_small) {
    return DOUBT_NONE;
  }
  const bool was_surprise = self->was_surprise[stages->series];
  const bool surprises = self->was_surprise[stages->series] = is_surprise(self, stages, x);
  const Doubt doubt = surprises || was_surprise         ? DOUBT_SURPRISE
                      : self->is_astray[stages->series] ? DOUBT_INHERITED
                                                        : DOUBT_NONE;
  self->is_astray[stages->series] = doubt != DOUBT_NONE && !is_reached_plainly(self, stages, x);
  return self->is_astray[stages->series] ? doubt : DOUBT_NONE;
}

static Passage passage_to(const StageSolver *self, const Stage *stages) {
  return (Passage){stages, self->last_time, self->last_position};
}

static bool follow(StageSolver *self, const Stage *stages) {
  return continuation_follow(self->continuation, passage_to(self, stages), self->trial);
}

static bool relax(StageSolver *self, const Stage *stages) {
  return continuation_relax(self->continuation, passage_to(self, stages), self->trial);
}

/* Makes the solution in `trial` the one in x, if there is none or it is nearer than that. */
static void keep_if_nearer(StageSolver *self, bool *has_solution, double *x) {
  if (*has_solution) {
    weigh(self, self->trial, x);
  }
  if (!*has_solution || remoteness(self, self->trial) < remoteness(self, x)) {
    *has_solution = true;
    vector_copy(self->size, self->trial, x);
  }
}

typedef enum { NO_ACCELERATION, LAST_POSITION, LAST_ACCELERATION, GUESS_COUNT } UsualGuess;

static bool solve_from(StageSolver *self, const Stage *stages, UsualGuess guess, Attempt attempt) {
  if (guess == LAST_POSITION) {
    stage_equations_stay(self->equations, self->trial);
  } else {
    predictor_recall(self->predictors[stages->series], guess == NO_ACCELERATION ? 0 : 1,
                     self->trial);
  }
  return newton_solve_plainly(self->newton, attempt, self->trial);
}

/* The factor should be that of the solution. */
static bool accept_polished(StageSolver *self, const Stage *stages, double *x) {
  vector_copy(self->size, x, self->trial);
  if (newton_solve_plainly(self->newton, ATTEMPT_DIRECT, self->trial)) {
    vector_copy(self->size, self->trial, x);
  }
  return accept(self, stages, x);
}

/* Growth can take a first-order state further than a spurious solution lies. So only those compete
   that are reached from the last state: by Newton, and where that overshoots, by short steps. */
static bool solve_from_last_state(StageSolver *self, const Stage *stages, double *x) {
  bool has_solution = false;
  if (solve_from(self, stages, LAST_POSITION, ATTEMPT_DIRECT)) {
    keep_if_nearer(self, &has_solution, x);
  }
  if (!(has_solution && newton_went_straight(self->newton)) && follow(self, stages)) {
    keep_if_nearer(self, &has_solution, x);
  }
  return has_solution;
}

/* For a small model. x holds the solution that is in doubt, if any. */
static bool solve_for_nearest(StageSolver *self, const Stage *stages, Doubt doubt, double *x) {
  pose(self, stages);
  self->is_astray[stages->series] = true;
  if (is_first_order(self) && solve_from_last_state(self, stages, x)) {
    return accept_polished(self, stages, x);
  }
  bool has_solution =
      doubt != DOUBT_NO_SOLUTION && newton_solve_plainly(self->newton, ATTEMPT_DIRECT, x);
  bool is_direct = doubt == DOUBT_INHERITED;
  for (UsualGuess guess = 0; guess < GUESS_COUNT; guess++) {
    if (solve_from(self, stages, guess, ATTEMPT_DIRECT)) {
      is_direct |= guess == NO_ACCELERATION;
      keep_if_nearer(self, &has_solution, x);
    }
  }
  if (!is_direct) {
    if (follow(self, stages) || relax(self, stages)) {
      keep_if_nearer(self, &has_solution, x);
    }
    vector_clear(self->size, self->trial);
    if (relax(self, stages)) {
      keep_if_nearer(self, &has_solution, x);
    }
  }
  return has_solution && accept_polished(self, stages, x);
}

static bool solve_by_wandering(StageSolver *self, const Stage *stages) {
  for (UsualGuess guess = 0; guess < GUESS_COUNT; guess++) {
    if (solve_from(self, stages, guess, ATTEMPT_WANDERING)) {
      return true;
    }
  }
  return solve_from(self, stages, LAST_POSITION, ATTEMPT_DAMPED);
}

/* Whether the equation has no value even where the last stage was solved. It overwrites x. */
static bool is_undefined(StageSolver *self, const Stage *stages, double *x) {
  pose(self, stages);
  stage_equations_stay(self->equations, self->trial);
  stage_equations_problem(self->equations).residual(self->equations, self->trial, x);
  return !vector_is_finite(self->size, x);
}

static bool blow_up(const StageSolver *self, double *x) {
  for (size_t i = 0; i < self->size; i++) {
    x[i] = NAN;
  }
  return true;
}

/* `first` is what a first search for a minimum came to, if there was one. */
static bool solve_stubbornly(StageSolver *self, const Stage *stages, const Minimum *first,
                             double *x) {
  if (!(vector_largest(self->moved, stages->position) < OVERFLOWING)) {
    return blow_up(self, x);
  }
  self->work->lacked_iterations = false;
  Minimum minimum = first ? *first : (Minimum){.end = MINIMUM_MISSED};
  if (self->is_small && solve_for_nearest(self, stages, DOUBT_NO_SOLUTION, x)) {
    return true;
  }
  if (self->is_small && first) {
    minimum = minimiser_search(self->minimiser, stages, self->guess, self->last_position, false);
  }
  if (minimum.end == MINIMUM_FOUND) {
    return accept_minimum(self, stages, minimum, x);
  }
  pose(self, stages);
  if ((!self->is_small && minimum.end != MINIMUM_OVERFLOWED && follow(self, stages)) ||
      solve_by_wandering(self, stages)) {
    vector_copy(self->size, self->trial, x);
    return accept(self, stages, x);
  }
  return (minimum.end != MINIMUM_MISSED || is_undefined(self, stages, x)) && blow_up(self, x);
}

static bool solve_as_minimum(StageSolver *self, const Stage *stage, double *x) {
  Minimum minimum =
      minimiser_search(self->minimiser, stage, self->guess, self->last_position, self->is_small);
  if (minimum.end == MINIMUM_OVERFLOWED && self->model->mesh && self->model->depends_on_time) {
    minimum =
        approach_minimum(self->minimiser, self->size, stage, self->last_time, self->last_position);
  }
  if (minimum.end != MINIMUM_FOUND) {
    return solve_stubbornly(self, stage, &minimum, x);
  }
  const Doubt doubt = find_doubt(self, stage, minimum.acceleration);
  return doubt == DOUBT_NONE
             ? accept_minimum(self, stage, minimum, x)
             : solve_for_nearest(self, stage, doubt,
                                 memcpy(x, minimum.acceleration, self->size * sizeof *x));
}

static bool solve_as_root(StageSolver *self, const Stage *stages, double *x) {
  pose(self, stages);
  vector_copy(self->size, self->guess, x);
  /* A large model's kept factor is only near its Jacobian, which may be all that was missing. */
  if (!newton_solve_nearby(self->newton, x) &&
      (self->is_small || !newton_solve_plainly(self->newton, ATTEMPT_DIRECT, x))) {
    return solve_stubbornly(self, stages, NULL, x);
  }
  const Doubt doubt = find_doubt(self, stages, x);
  return doubt == DOUBT_NONE ? accept(self, stages, x) : solve_for_nearest(self, stages, doubt, x);
}

bool stage_solve(StageSolver *solver, const Stage *stages, double *accelerations) {
  solver->potential = NAN;
  predictor_guess(solver->predictors[stages->series], solver->guess);
  const bool is_minimum =
      solver->minimiser && stages->position_weight >= 0 && stages->velocity_weight >= 0;
  if (!(is_minimum ? solve_as_minimum : solve_as_root)(solver, stages, accelerations)) {
    return false;
  }
  predictor_learn(solver->predictors[stages->series], accelerations);
  return true;
}

void stage_fall_back_on(StageSolver *solver, double time, const double *position) {
  solver->last_time = time;
  memcpy(solver->last_position, position, solver->moved * sizeof *position);
}

double stage_potential(const StageSolver *solver) {
  return solver->potential;
}

static bool factor_tangent(StageSolver *self, const Stage *stage) {
  const double *const rest = is_first_order(self) ? stage->position : stage->velocity;
  tangent_evaluate(self->tangent, stage->time, stage->position, rest);
  return tangent_factor(self->tangent, stage->position_weight,
                        is_first_order(self) ? stage->position_weight : stage->velocity_weight);
}

bool stage_solve_linear(StageSolver *solver, const Stage *stage, const double *b, double *x) {
  const double numbers[] = {stage->time, stage->position_weight, stage->velocity_weight};
  const size_t bytes = solver->moved * sizeof *b;
  Hash hash = hash_bytes(hash_bytes((Hash){0}, numbers, sizeof numbers), stage->position, bytes);
  hash = stage->velocity ? hash_bytes(hash, stage->velocity, bytes) : hash;
  if (!solver->tangent) {
    solver->tangent = tangent_create(&solver->arena, solver->model, solver->work);
  }
  if (!hash_equal(hash, solver->tangent_stage)) {
    solver->tangent_stage = (Hash){0};
    if (!factor_tangent(solver, stage)) {
      return false;
    }
    solver->tangent_stage = hash;
  }
  tangent_solve(solver->tangent, b, x);
  return true;
}
