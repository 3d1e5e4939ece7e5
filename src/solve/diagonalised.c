/* With A v = mu v and a residual Re(v x r), the correction is Re(v x z), where

     (M + mu h C + (mu h)^2 K) z = r.

   The columns of the basis are Re v and -Im v for each complex pair, and then the real v. */
#include "solve/diagonalised.h"

#include "linalg/complex_band.h"
#include "linalg/dense.h"
#include "linalg/vector.h"

/* Past this mean width, a band costs more than the iterations that it saves. */
static const double WIDEST_BAND = 400;

struct Diagonalised {
  const Model *model;
  Preconditioner *preconditioner;
  Work *work;
  Arena arena; /* of the factors, which are made when first needed */
  size_t count, pair_count;
  double *eigenvalues, *basis, *inverse;
  bool is_precise;
  const ComplexBandKernels *kernels;
  ComplexBand **bands; /* NULL before the first build */
  Matrix parts[2];
  double *modes;
  const double **terms;
};

static void release(void *object) {
  arena_free(&((Diagonalised *)object)->arena);
}

static bool is_narrow(const Pattern *pattern) {
  const size_t size = pattern->row_count * pattern->block;
  double entries = 0;
  for (size_t i = 0, reach = 0; i < size; i++) {
    reach = pattern_reach(pattern, false, i, reach);
    entries += (double)(reach - i);
  }
  return entries <= WIDEST_BAND * (double)size;
}

Diagonalised *diagonalised_create(Arena *arena, const Model *model, size_t count,
                                  const double *matrix, Preconditioner *preconditioner,
                                  Work *work) {
  Diagonalised *const self = NEW(arena, Diagonalised, 1);
  *self = (Diagonalised){.model = model,
                         .preconditioner = preconditioner,
                         .work = work,
                         .count = count,
                         .eigenvalues = NEW(arena, double, count),
                         .basis = NEW(arena, double, count *count),
                         .inverse = NEW(arena, double, count *count),
                         .terms = NEW(arena, const double *, count)};
  self->pair_count = dense_diagonalise(count, matrix, self->eigenvalues, self->basis);
  if (self->pair_count == 0 || self->pair_count < count / 2 ||
      !(dense_invert(count, self->basis, self->inverse) > 0) || !is_narrow(model->pattern)) {
    return NULL;
  }
  self->modes = NEW(arena, double, count * model->size);
  arena_defer(arena, release, self);
  return self;
}

double diagonalised_real_eigenvalue(const Diagonalised *diagonalised) {
  return diagonalised->count % 2 ? diagonalised->eigenvalues[diagonalised->count - 1] : 0;
}

static void create_factors(Diagonalised *self, bool is_precise) {
  arena_free(&self->arena);
  self->is_precise = is_precise;
  self->kernels =
      is_precise ? CHOOSE_KERNELS(DOUBLE_COMPLEX_BAND) : CHOOSE_KERNELS(SINGLE_COMPLEX_BAND);
  self->bands = NEW(&self->arena, ComplexBand *, self->pair_count);
  for (size_t k = 0; k < self->pair_count; k++) {
    self->bands[k] = self->kernels->create(&self->arena, self->model->pattern);
  }
  for (size_t part = 0; part < 2; part++) {
    self->parts[part] = matrix_create(&self->arena, self->model->pattern, MATRIX_BLOCKS);
  }
}

bool diagonalised_build(Diagonalised *diagonalised, const Stage *stage) {
  Diagonalised *const self = diagonalised;
  const Matrix *const stiffness = preconditioner_stiffness(self->preconditioner);
  const bool is_precise = preconditioner_is_ill_conditioned(self->preconditioner);
  const Model *const model = self->model;
  if (!self->bands || is_precise > self->is_precise) {
    create_factors(self, is_precise);
  }
  for (size_t k = 0; k < self->pair_count; k++) {
    const double *const mu = self->eigenvalues + 2 * k;
    const double square[] = {mu[0] * mu[0] - mu[1] * mu[1], 2 * mu[0] * mu[1]};
    for (size_t part = 0; part < 2; part++) {
      vector_scale(pattern_value_count(model->pattern), square[part] * stage->position_weight,
                   stiffness->values, self->parts[part].values);
      if (model->damping) {
        matrix_add(&self->parts[part], mu[part] * stage->velocity_weight, model->damping);
      }
    }
    matrix_add(&self->parts[0], 1, &model->mass);
    self->work->factorizations++;
    if (!self->kernels->compute(self->bands[k], &self->parts[0], &self->parts[1])) {
      return false;
    }
  }
  return true;
}

static void transform(Diagonalised *self, const double *matrix, const double *x, double *result) {
  const size_t size = self->model->size;
  for (size_t j = 0; j < self->count; j++) {
    self->terms[j] = x + j * size;
  }
  for (size_t i = 0; i < self->count; i++) {
    vector_combine(size, self->count, matrix + i * self->count, self->terms, result + i * size);
  }
}

void diagonalised_apply(Diagonalised *diagonalised, const double *residuals, double *corrections) {
  Diagonalised *const self = diagonalised;
  const size_t size = self->model->size;
  transform(self, self->inverse, residuals, self->modes);
  for (size_t k = 0; k < self->pair_count; k++) {
    self->kernels->solve(self->bands[k], self->modes + 2 * k * size);
  }
  if (self->count % 2) {
    double *const real = self->modes + (self->count - 1) * size;
    preconditioner_apply(self->preconditioner, real, real);
  }
  transform(self, self->basis, self->modes, corrections);
}
