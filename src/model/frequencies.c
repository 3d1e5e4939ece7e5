/* K x = omega^2 M x. The highest mode is the largest eigenvalue of M^-1 K, and the lowest that of
   K^-1 M. */
#include "model/frequencies.h"

#include "linalg/factor.h"
#include "linalg/inverse.h"
#include "linalg/lanczos.h"

#include <float.h>
#include <math.h>

typedef struct {
  const Matrix *mass;
  Matrix stiffness;
  Inverse *mass_inverse;
  Factor *stiffness_factor;
} Pencil;

static void accelerate(void *context, const double *x, double *y) {
  const Pencil *const pencil = context;
  matrix_multiply(&pencil->stiffness, x, y);
  inverse_apply(pencil->mass_inverse, y, y);
}

static void deflect(void *context, const double *x, double *y) {
  const Pencil *const pencil = context;
  matrix_multiply(pencil->mass, x, y);
  factor_solve(pencil->stiffness_factor, y, y);
}

static Pencil pencil_create(Arena *arena, const Model *model) {
  const Pencil pencil = {.mass = &model->mass,
                         .stiffness = matrix_create(arena, model->pattern, MATRIX_BLOCKS)};
  const Evaluation wanted = {.hessian = pencil.stiffness.values,
                             .scratch = NEW(arena, double, model->scratch_size)};
  model->type->evaluate(model, 0, model->position, &wanted);
  return pencil;
}

static double find_highest(const Model *model) {
  Arena arena = {0};
  Pencil pencil = pencil_create(&arena, model);
  pencil.mass_inverse = inverse_create(&arena, &model->mass);
  const double square = lanczos_largest_eigenvalue(accelerate, &pencil, &model->mass);
  arena_free(&arena);
  return square <= 0 ? 0 : sqrt(square);
}

static double find_lowest(const Model *model, double highest) {
  Arena arena = {0};
  Pencil pencil = pencil_create(&arena, model);
  pencil.stiffness_factor = factor_create(&arena, model->pattern, FACTOR_PRECISE);
  const double square = factor_compute(pencil.stiffness_factor, &pencil.stiffness)
                            ? 1 / lanczos_largest_eigenvalue(deflect, &pencil, &model->mass)
                            : 0;
  arena_free(&arena);
  /* Round-off can leave a free mode barely positive. */
  return square <= DBL_EPSILON * highest * highest ? 0 : sqrt(square);
}

double frequency_highest(const Model *model, Frequencies *known) {
  if (!known->knows_highest) {
    known->highest = model->type->kind == MODEL_MECHANICAL ? find_highest(model) : NAN;
    known->knows_highest = true;
  }
  return known->highest;
}

double frequency_lowest(const Model *model, Frequencies *known) {
  if (!known->knows_lowest) {
    const double highest = frequency_highest(model, known);
    known->lowest = isnan(highest) ? NAN : find_lowest(model, highest);
    known->knows_lowest = true;
  }
  return known->lowest;
}
