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

Frequencies model_frequencies(const Model *model) {
  Arena arena = {0};
  Pencil pencil = {&model->mass, matrix_create(&arena, model->pattern, MATRIX_BLOCKS),
                   inverse_create(&arena, &model->mass),
                   factor_create(&arena, model->pattern, FACTOR_PRECISE)};
  const Evaluation wanted = {.hessian = pencil.stiffness.values,
                             .scratch = NEW(&arena, double, model->scratch_size)};
  model->type->evaluate(model, 0, model->position, &wanted);
  const double highest = lanczos_largest_eigenvalue(accelerate, &pencil, &model->mass);
  const double lowest = factor_compute(pencil.stiffness_factor, &pencil.stiffness)
                            ? 1 / lanczos_largest_eigenvalue(deflect, &pencil, &model->mass)
                            : 0;
  arena_free(&arena);
  /* Round-off can leave a free mode barely positive. */
  return (Frequencies){lowest <= DBL_EPSILON * highest ? 0 : sqrt(lowest),
                       highest <= 0 ? 0 : sqrt(highest)};
}
