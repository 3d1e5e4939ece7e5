/* K x = omega^2 M x. The highest mode is the largest eigenvalue of M^-1 K, and the lowest that of
   K^-1 M. With C = a M + b K, the same modes give the largest of M^-1 C and of K^-1 C. */
#include "model/frequencies.h"

#include "linalg/factor.h"
#include "linalg/inverse.h"
#include "linalg/lanczos.h"

#include <float.h>
#include <math.h>

/* The map x -> divisor^-1 numerator x, where the divisor has either an inverse or a factor. */
typedef struct {
  const Matrix *numerator;
  Inverse *inverse;
  Factor *factor;
} Quotient;

static void apply(void *context, const double *x, double *y) {
  const Quotient *const quotient = context;
  matrix_multiply(quotient->numerator, x, y);
  if (quotient->inverse) {
    inverse_apply(quotient->inverse, y, y);
  } else {
    factor_solve(quotient->factor, y, y);
  }
}

static double largest_eigenvalue(Quotient divisor, const Matrix *numerator, const Matrix *weight) {
  divisor.numerator = numerator;
  return numerator ? lanczos_largest_eigenvalue(apply, &divisor, weight) : 0;
}

static Matrix initial_stiffness(Arena *arena, const Model *model) {
  const Matrix stiffness = matrix_create(arena, model->pattern, MATRIX_BLOCKS);
  const Evaluation wanted = {.hessian = stiffness.values,
                             .scratch = NEW(arena, double, model->scratch_size)};
  model->type->evaluate(model, 0, model->position, &wanted);
  return stiffness;
}

static Mode find_highest(const Model *model) {
  Arena arena = {0};
  const Matrix stiffness = initial_stiffness(&arena, model);
  const Quotient by_mass = {.inverse = inverse_create(&arena, &model->mass)};
  const double square = largest_eigenvalue(by_mass, &stiffness, &model->mass);
  const double damping = largest_eigenvalue(by_mass, model->damping, &model->mass);
  arena_free(&arena);
  return (Mode){square <= 0 ? 0 : sqrt(square), damping};
}

static Mode find_lowest(const Model *model, double highest) {
  Arena arena = {0};
  const Matrix stiffness = initial_stiffness(&arena, model);
  const Quotient by_stiffness = {.factor = factor_create(&arena, model->pattern, FACTOR_PRECISE)};
  const double square = factor_compute(by_stiffness.factor, &stiffness)
                            ? 1 / largest_eigenvalue(by_stiffness, &model->mass, &model->mass)
                            : 0;
  /* Round-off can leave a free mode barely positive. */
  const Mode mode =
      square <= DBL_EPSILON * highest * highest
          ? (Mode){0}
          : (Mode){sqrt(square),
                   square * largest_eigenvalue(by_stiffness, model->damping, &stiffness)};
  arena_free(&arena);
  return mode;
}

static double find_of_one_unknown(const Model *model) {
  Arena arena = {0};
  const Matrix stiffness = initial_stiffness(&arena, model);
  double *const stiffnesses = NEW(&arena, double, model->size);
  double *const masses = NEW(&arena, double, model->size);
  matrix_diagonal(&stiffness, stiffnesses);
  matrix_diagonal(&model->mass, masses);
  double square = 0;
  for (size_t i = 0; i < model->size; i++) {
    square = fmax(square, stiffnesses[i] / masses[i]);
  }
  arena_free(&arena);
  return isfinite(square) ? sqrt(square) : NAN;
}

double frequency_of_one_unknown(const Model *model, Frequencies *known) {
  if (!known->knows_one_unknown) {
    known->of_one_unknown =
        model->type->kind == MODEL_MECHANICAL ? find_of_one_unknown(model) : NAN;
    known->knows_one_unknown = true;
  }
  return known->of_one_unknown;
}

static const Mode UNKNOWN = {NAN, NAN};

Mode mode_highest(const Model *model, Frequencies *known) {
  if (!known->knows_highest) {
    known->highest = model->type->kind == MODEL_MECHANICAL ? find_highest(model) : UNKNOWN;
    known->knows_highest = true;
  }
  return known->highest;
}

Mode mode_lowest(const Model *model, Frequencies *known) {
  if (!known->knows_lowest) {
    const double highest = mode_highest(model, known).omega;
    known->lowest = isnan(highest) ? UNKNOWN : find_lowest(model, highest);
    known->knows_lowest = true;
  }
  return known->lowest;
}
