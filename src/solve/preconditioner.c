#include "solve/preconditioner.h"

#include "linalg/factor.h"
#include "linalg/vector.h"

#include <math.h>

/* Work for each value of the Hessian, in the units of factor_cost. */
static const double ITERATION_COST = 0.8;
static const double HESSIAN_COST = 8;

/* Past this condition number, round-off in a single-precision factor spoils the softest modes. */
static const double SINGLE_PRECISION_LIMIT = 3e6;

struct Preconditioner {
  const Model *model;
  Work *work;
  Arena factor_arena; /* a factor is made when first needed, which is often never */
  Matrix stiffness, matrix;
  FactorCost factor_cost;
  PreconditionerKind kind;
  bool is_ill_conditioned;
  double mass_multiple;        /* that made the last factored matrix positive definite */
  Factor *factor, *factors[2]; /* the one in use, and each by its FactorPrecision */
  double *masses, *reciprocals, *scratch;
};

static void release(void *object) {
  arena_free(&((Preconditioner *)object)->factor_arena);
}

Preconditioner *preconditioner_create(Arena *arena, const Model *model, Work *work) {
  Preconditioner *const self = NEW(arena, Preconditioner, 1);
  *self = (Preconditioner){.model = model,
                           .work = work,
                           .stiffness = matrix_create(arena, model->pattern, MATRIX_BLOCKS),
                           .matrix = matrix_create(arena, model->pattern, MATRIX_BLOCKS),
                           .factor_cost = factor_cost(model->pattern),
                           .masses = NEW(arena, double, model->size),
                           .reciprocals = NEW(arena, double, model->size),
                           .scratch = NEW(arena, double, model->scratch_size)};
  matrix_diagonal(&model->mass, self->masses);
  arena_defer(arena, release, self);
  return self;
}

typedef struct {
  double plain;    /* of M^-1 A */
  double diagonal; /* of diag(A)^-1 A */
} Conditions;

/* Gershgorin's bounds, sharpened by A >= M. Leaves the diagonal in `reciprocals`. */
static Conditions estimate_conditions(Preconditioner *self) {
  const Pattern *const pattern = self->matrix.pattern;
  const size_t block = pattern->block;
  /* A consistent mass is smaller than its diagonal for some modes. */
  const double mass_share = self->model->mass.form == MATRIX_DIAGONAL ? 1 : 0.3;
  matrix_diagonal(&self->matrix, self->reciprocals);
  double plain = 1;
  double lowest = 1;
  double highest = 1;
  for (size_t i = 0; i < self->matrix.size; i++) {
    const size_t row = i / block;
    double sum = 0;
    for (size_t slot = pattern->starts[row]; slot < pattern->starts[row + 1]; slot++) {
      for (size_t k = 0; k < block; k++) {
        sum += fabs(self->matrix.values[(slot * block + i - row * block) * block + k]);
      }
    }
    const double diagonal = self->reciprocals[i];
    const double least = fmax(2 * diagonal - sum, mass_share * self->masses[i]);
    plain = fmax(plain, sum / least);
    lowest = diagonal > 0 ? fmin(lowest, least / diagonal) : 0;
    highest = fmax(highest, sum / diagonal);
  }
  return (Conditions){plain, highest / lowest};
}

double preconditioner_iteration_cost(const Preconditioner *preconditioner,
                                     PreconditionerKind kind) {
  return ITERATION_COST * (double)pattern_value_count(preconditioner->matrix.pattern) +
         (kind == PRECONDITIONER_DIAGONAL ? 0 : preconditioner->factor_cost.solve);
}

/* A Krylov method gains (sqrt k + 1) / (sqrt k - 1) an iteration; a kept factor about this. */
static const double FACTOR_GAIN = 60;

static bool diagonal_is_cheaper(const Preconditioner *self, double condition) {
  const double gain = (sqrt(condition) + 1) / (sqrt(condition) - 1);
  return log(gain) / preconditioner_iteration_cost(self, PRECONDITIONER_DIAGONAL) >=
         log(FACTOR_GAIN) / preconditioner_iteration_cost(self, PRECONDITIONER_ROUGH);
}

static bool factor(Preconditioner *self, FactorPrecision precision) {
  if (!self->factors[precision]) {
    self->factors[precision] = factor_create(&self->factor_arena, self->matrix.pattern, precision);
  }
  self->factor = self->factors[precision];
  self->work->factorizations++;
  return factor_compute(self->factor, &self->matrix);
}

/* The search starts a little below what the last build needed. */
static bool factor_with_enough_mass(Preconditioner *self, FactorPrecision precision) {
  double next = fmax(2, self->mass_multiple / 2);
  for (self->mass_multiple = 1; !factor(self, precision) && isfinite(next); next *= 3) {
    matrix_add(&self->matrix, next - self->mass_multiple, &self->model->mass);
    self->mass_multiple = next;
  }
  return isfinite(next);
}

bool preconditioner_build(Preconditioner *preconditioner, PreconditionerKind kind, double time,
                          const double *position, double position_weight, double velocity_weight) {
  Preconditioner *const self = preconditioner;
  const Model *const model = self->model;
  const size_t value_count = pattern_value_count(model->pattern);
  const double *const stiffness = self->stiffness.values;
  model->type->evaluate(model, time, position,
                        &(Evaluation){.hessian = self->stiffness.values, .scratch = self->scratch});
  if (!isfinite(vector_dot(value_count, stiffness, stiffness))) {
    return false;
  }
  vector_scale(value_count, position_weight, stiffness, self->matrix.values);
  matrix_add(&self->matrix, 1, &model->mass);
  if (model->damping) {
    matrix_add(&self->matrix, velocity_weight, model->damping);
  }

  const Conditions conditions = estimate_conditions(self);
  self->is_ill_conditioned = conditions.plain > SINGLE_PRECISION_LIMIT;
  if (kind == PRECONDITIONER_DIAGONAL ||
      (kind == PRECONDITIONER_CHEAPEST && diagonal_is_cheaper(self, conditions.diagonal))) {
    self->kind = PRECONDITIONER_DIAGONAL;
    for (size_t i = 0; i < model->size; i++) {
      self->reciprocals[i] =
          1 / (self->reciprocals[i] > 0 ? self->reciprocals[i] : self->masses[i]);
    }
    return true;
  }
  const bool is_precise = kind == PRECONDITIONER_PRECISE || self->is_ill_conditioned;
  self->kind = is_precise ? PRECONDITIONER_PRECISE : PRECONDITIONER_ROUGH;
  return factor_with_enough_mass(self, is_precise ? FACTOR_PRECISE : FACTOR_ROUGH);
}

void preconditioner_apply(Preconditioner *preconditioner, const double *force,
                          double *acceleration) {
  if (preconditioner->kind == PRECONDITIONER_DIAGONAL) {
    vector_multiply(preconditioner->matrix.size, preconditioner->reciprocals, force, acceleration);
  } else {
    factor_solve(preconditioner->factor, force, acceleration);
  }
}

void preconditioner_apply_each(Preconditioner *preconditioner, size_t count, const double *forces,
                               double *accelerations) {
  const size_t size = preconditioner->matrix.size;
  const bool is_diagonal = preconditioner->kind == PRECONDITIONER_DIAGONAL;
  for (size_t k = 0; is_diagonal && k < count; k++) {
    preconditioner_apply(preconditioner, forces + k * size, accelerations + k * size);
  }
  for (size_t k = 0; !is_diagonal && k < count; k += MOST_SIDES) {
    const Sides sides = {count - k < MOST_SIDES ? count - k : MOST_SIDES, 1, size};
    factor_solve_sides(preconditioner->factor, sides, forces + k * size, accelerations + k * size);
  }
}

const Matrix *preconditioner_stiffness(const Preconditioner *preconditioner) {
  return &preconditioner->stiffness;
}

PreconditionerKind preconditioner_kind(const Preconditioner *preconditioner) {
  return preconditioner->kind;
}

bool preconditioner_is_shifted(const Preconditioner *preconditioner) {
  return preconditioner->mass_multiple > 1;
}

bool preconditioner_is_ill_conditioned(const Preconditioner *preconditioner) {
  return preconditioner->is_ill_conditioned;
}

double preconditioner_build_cost(const Preconditioner *preconditioner) {
  const PreconditionerKind kind = preconditioner->kind;
  return (HESSIAN_COST * (double)pattern_value_count(preconditioner->matrix.pattern) +
          (kind == PRECONDITIONER_DIAGONAL ? 0 : preconditioner->factor_cost.compute)) /
         preconditioner_iteration_cost(preconditioner, kind);
}
