/* A mass matrix is close to its diagonal, so conjugate gradients solve it in a few dozen products.
   Many schemes solve only once. A factor takes over when the time that it would have saved so far
   would have paid for it. All components of a node have the same mass, so they share one factor. */
#include "linalg/inverse.h"

#include "linalg/factor.h"
#include "linalg/vector.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { USUAL_ITERATIONS = 40, MOST_ITERATIONS = 1000 };

struct Inverse {
  const Matrix *matrix;
  double *reciprocals; /* of the diagonal */
  Pattern pattern;     /* of the part that is factored */
  double solves_until_factor;
  Arena factor_arena;
  Factor *factor;
  double *residual, *direction, *product;
};

static void release(void *object) {
  arena_free(&((Inverse *)object)->factor_arena);
}

static Pattern factored_pattern(const Matrix *matrix) {
  Pattern pattern = *matrix->pattern;
  pattern.block = matrix->form == MATRIX_SCALARS ? 1 : pattern.block;
  return pattern;
}

/* Infinite if a factor saves nothing. */
static double solves_to_pay(const Pattern *pattern) {
  const FactorCost cost = factor_cost(pattern);
  const double saved =
      (double)(USUAL_ITERATIONS * pattern_value_count(pattern)) - PRECISE_FACTOR_COST * cost.solve;
  return saved > 0 ? 1 + floor(PRECISE_FACTOR_COST * cost.compute / saved) : INFINITY;
}

size_t inverse_memory(const Matrix *matrix) {
  if (matrix->form == MATRIX_DIAGONAL) {
    return 0;
  }
  const Pattern pattern = factored_pattern(matrix);
  return isfinite(solves_to_pay(&pattern))
             ? factor_memory(&pattern) * (sizeof(double) / sizeof(float))
             : 0;
}

Inverse *inverse_create(Arena *arena, const Matrix *matrix) {
  Inverse *const inverse = NEW(arena, Inverse, 1);
  *inverse = (Inverse){.matrix = matrix, .reciprocals = NEW(arena, double, matrix->size)};
  matrix_diagonal(matrix, inverse->reciprocals);
  for (size_t i = 0; i < matrix->size; i++) {
    inverse->reciprocals[i] = 1 / inverse->reciprocals[i];
  }
  if (matrix->form != MATRIX_DIAGONAL) {
    inverse->pattern = factored_pattern(matrix);
    inverse->solves_until_factor = solves_to_pay(&inverse->pattern);
    inverse->residual = NEW(arena, double, matrix->size);
    inverse->direction = NEW(arena, double, matrix->size);
    inverse->product = NEW(arena, double, matrix->size);
    arena_defer(arena, release, inverse);
  }
  return inverse;
}

static void compute_factor(Inverse *inverse) {
  const Pattern *const pattern = &inverse->pattern;
  const Matrix blocks = {MATRIX_BLOCKS, pattern->row_count * pattern->block, pattern,
                         inverse->matrix->values};
  Factor *const factor = factor_create(&inverse->factor_arena, pattern, FACTOR_PRECISE);
  inverse->factor = factor_compute(factor, &blocks) ? factor : NULL;
}

static void conjugate_gradients(const Inverse *inverse, const double *b, double *x) {
  const size_t size = inverse->matrix->size;
  double *const residual = memcpy(inverse->residual, b, size * sizeof *b);
  double *const direction = inverse->direction;
  double *const product = inverse->product;
  vector_multiply(size, inverse->reciprocals, residual, direction);
  double square = vector_dot(size, residual, direction);
  const double goal = 16 * DBL_EPSILON * DBL_EPSILON * square;
  /* Zero, unless b has overflowed, which must show in x. */
  vector_scale(size, 0 * square, b, x);
  for (size_t iteration = 0; iteration < MOST_ITERATIONS && square > goal; iteration++) {
    matrix_multiply(inverse->matrix, direction, product);
    const double step = square / vector_dot(size, direction, product);
    vector_add_scaled(size, x, step, direction, x);
    vector_add_scaled(size, residual, -step, product, residual);
    vector_multiply(size, inverse->reciprocals, residual, product);
    const double former = square;
    square = vector_dot(size, residual, product);
    vector_add_scaled(size, product, square / former, direction, direction);
  }
}

void inverse_apply(Inverse *inverse, const double *b, double *x) {
  if (inverse->matrix->form == MATRIX_DIAGONAL) {
    vector_multiply(inverse->matrix->size, inverse->reciprocals, b, x);
    return;
  }
  if (inverse->solves_until_factor-- == 0) {
    compute_factor(inverse);
  }
  if (inverse->factor) {
    const size_t count = inverse->matrix->pattern->block / inverse->pattern.block;
    factor_solve_sides(inverse->factor, (Sides){count, count, 1}, b, x);
  } else {
    conjugate_gradients(inverse, b, x);
  }
}
