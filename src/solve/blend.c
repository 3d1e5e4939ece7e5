/* The Jacobian is J = I x M + h A x C + h^2 A^2 x K. One factor of P = M + g h C + (g h)^2 K serves
   every stage:

     J^-1 ~ P^-1 (G + (I - G) M P^-1),   G = g^2 A^-2,   g = |det A|^(1 / stages).

   That is exact for the softest and for the stiffest modes, and in between leaves eigenvalues from
   0.75 to 1 for gauss4 and from 0.4 for radau5. It serves where diagonalised.h does not. */
#include "solve/blend.h"

#include "linalg/dense.h"
#include "linalg/vector.h"
#include "solve/diagonalised.h"

/* Up to this (g h omega)^2, the diagonal of P is as good as its factor. */
static const double INERTIA_DOMINATES = 0.05;

struct Blend {
  const Model *model;
  size_t count;
  double *mixture, gamma; /* G and g */
  Preconditioner *preconditioner;
  Diagonalised *diagonalised; /* NULL if the table or the model does not suit that */
  bool is_diagonalised;       /* at the last build */
  double stiffness;           /* the largest K_ii / M_ii at the last build */
  double *masses, *product, *remainders, *weights;
  const double **terms;
};

/* Where A has no inverse, G = I. */
static void find_mixture(Arena *arena, Blend *blend, const double *matrix) {
  const size_t count = blend->count;
  double *const inverse = NEW(arena, double, count *count);
  blend->gamma = dense_invert(count, matrix, inverse);
  if (blend->gamma > 0) {
    dense_square(count, inverse, blend->mixture);
    vector_scale(count * count, blend->gamma * blend->gamma, blend->mixture, blend->mixture);
    return;
  }
  blend->gamma = vector_largest(count * count, matrix);
  for (size_t i = 0; i < count; i++) {
    blend->mixture[i * count + i] = 1;
  }
}

Blend *blend_create(Arena *arena, const Model *model, size_t count, const double *matrix,
                    Work *work) {
  Blend *const blend = NEW(arena, Blend, 1);
  *blend = (Blend){.model = model,
                   .count = count,
                   .mixture = NEW(arena, double, count *count),
                   .preconditioner = preconditioner_create(arena, model, work),
                   .masses = NEW(arena, double, model->size),
                   .product = NEW(arena, double, model->size),
                   .remainders = NEW(arena, double, count * model->size),
                   .weights = NEW(arena, double, count + 1),
                   .terms = NEW(arena, const double *, count + 1)};
  blend->diagonalised =
      diagonalised_create(arena, model, count, matrix, blend->preconditioner, work);
  matrix_diagonal(&model->mass, blend->masses);
  find_mixture(arena, blend, matrix);
  return blend;
}

static bool inertia_dominates(const Blend *blend, double position_weight) {
  const Model *const model = blend->model;
  return position_weight * blend->stiffness < INERTIA_DOMINATES &&
         model->mass.form == MATRIX_DIAGONAL &&
         (!model->damping || model->damping->form == MATRIX_DIAGONAL);
}

bool blend_build(Blend *blend, const Stage *stage) {
  const double position_weight = blend->gamma * blend->gamma * fabs(stage->position_weight);
  const bool is_diagonal = inertia_dominates(blend, position_weight);
  blend->is_diagonalised = !is_diagonal && blend->diagonalised;
  const double real =
      blend->is_diagonalised ? diagonalised_real_eigenvalue(blend->diagonalised) : 0;
  const double gamma = real != 0 ? real : blend->gamma;
  const bool needs_factor = blend->is_diagonalised ? real != 0 : !is_diagonal;
  if (!preconditioner_build(
          blend->preconditioner, needs_factor ? PRECONDITIONER_ROUGH : PRECONDITIONER_DIAGONAL,
          stage->time, stage->position, gamma * gamma * fabs(stage->position_weight),
          gamma * stage->velocity_weight)) {
    return false;
  }
  matrix_diagonal(preconditioner_stiffness(blend->preconditioner), blend->product);
  blend->stiffness = 0;
  for (size_t i = 0; i < blend->model->size; i++) {
    blend->stiffness = fmax(blend->stiffness, fabs(blend->product[i]) / blend->masses[i]);
  }
  if (blend->is_diagonalised) {
    return diagonalised_build(blend->diagonalised, stage);
  }
  return !is_diagonal || inertia_dominates(blend, position_weight) || blend_build(blend, stage);
}

/* With s = M P^-1 r, the correction is P^-1 (s + G (r - s)). */
void blend_apply(Blend *blend, const double *residuals, double *corrections) {
  const size_t size = blend->model->size;
  const size_t count = blend->count;
  if (blend->is_diagonalised) {
    diagonalised_apply(blend->diagonalised, residuals, corrections);
    return;
  }
  if (count == 1) {
    preconditioner_apply(blend->preconditioner, residuals, corrections);
    return;
  }
  preconditioner_apply_each(blend->preconditioner, count, residuals, blend->remainders);
  for (size_t i = 0; i < count; i++) {
    matrix_multiply(&blend->model->mass, blend->remainders + i * size, corrections + i * size);
    vector_add_scaled(size, residuals + i * size, -1, corrections + i * size,
                      blend->remainders + i * size);
    blend->terms[i] = blend->remainders + i * size;
  }
  for (size_t i = 0; i < count; i++) {
    double *const part = corrections + i * size;
    for (size_t j = 0; j < count; j++) {
      blend->weights[j] = blend->mixture[i * count + j];
    }
    blend->weights[count] = 1;
    blend->terms[count] = part;
    vector_combine(size, count + 1, blend->weights, blend->terms, part);
  }
  preconditioner_apply_each(blend->preconditioner, count, corrections, corrections);
}

void blend_bound_forces(const Blend *blend, const double *sizes, double *sums) {
  const Matrix *const stiffness = preconditioner_stiffness(blend->preconditioner);
  const Pattern *const pattern = stiffness->pattern;
  const size_t block = pattern->block;
  const double *value = stiffness->values;
  vector_clear(stiffness->size, sums);
  for (size_t row = 0; row < pattern->row_count; row++) {
    for (size_t slot = pattern->starts[row]; slot < pattern->starts[row + 1]; slot++) {
      for (size_t i = 0; i < block; i++) {
        for (size_t j = 0; j < block; j++) {
          sums[row * block + i] += fabs(*value++) * sizes[pattern->columns[slot] * block + j];
        }
      }
    }
  }
}
