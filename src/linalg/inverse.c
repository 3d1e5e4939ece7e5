/* A mass matrix is close to its diagonal, so conjugate gradients solve it in a few dozen products.
   Many schemes solve only once. From the second solve on, a factor takes over if it is quicker. */
#include "linalg/inverse.h"

#include "linalg/factor.h"
#include "linalg/vector.h"

#include <float.h>
#include <string.h>

enum { USUAL_ITERATIONS = 40, MOST_ITERATIONS = 1000 };

struct Inverse {
  const Matrix *matrix;
  double *reciprocals; /* of the diagonal */
  size_t solve_count;
  Arena factor_arena;
  Factor *factor;
  double *residual, *direction, *product;
};

static void release(void *object) {
  arena_free(&((Inverse *)object)->factor_arena);
}

Inverse *inverse_create(Arena *arena, const Matrix *matrix) {
  Inverse *const inverse = NEW(arena, Inverse, 1);
  *inverse = (Inverse){.matrix = matrix, .reciprocals = NEW(arena, double, matrix->size)};
  matrix_diagonal(matrix, inverse->reciprocals);
  for (size_t i = 0; i < matrix->size; i++) {
    inverse->reciprocals[i] = 1 / inverse->reciprocals[i];
  }
  if (matrix->form != MATRIX_DIAGONAL) {
    inverse->residual = NEW(arena, double, matrix->size);
    inverse->direction = NEW(arena, double, matrix->size);
    inverse->product = NEW(arena, double, matrix->size);
    arena_defer(arena, release, inverse);
  }
  return inverse;
}

static void factor_if_quicker(Inverse *inverse) {
  const Pattern *const pattern = inverse->matrix->pattern;
  const size_t product_cost = pattern_value_count(pattern) / pattern->block;
  if (PRECISE_FACTOR_COST * factor_cost(pattern).solve >
      (double)(USUAL_ITERATIONS * product_cost)) {
    return;
  }
  Arena scratch = {0};
  Matrix blocks = matrix_create(&scratch, pattern, MATRIX_BLOCKS);
  matrix_add(&blocks, 1, inverse->matrix);
  Factor *const factor = factor_create(&inverse->factor_arena, pattern, FACTOR_PRECISE);
  inverse->factor = factor_compute(factor, &blocks) ? factor : NULL;
  arena_free(&scratch);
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
  if (++inverse->solve_count == 2) {
    factor_if_quicker(inverse);
  }
  if (inverse->factor) {
    factor_solve(inverse->factor, b, x);
  } else {
    conjugate_gradients(inverse, b, x);
  }
}
