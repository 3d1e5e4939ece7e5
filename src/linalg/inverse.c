/* Conjugate gradients. Many schemes solve with the mass only once, for which its diagonal is
   preconditioner enough; a factor is computed when a second solve shows that it will pay. */
#include "linalg/inverse.h"

#include "linalg/factor.h"
#include "linalg/vector.h"

#include <float.h>
#include <string.h>

enum { MOST_ITERATIONS = 1000 };

struct Inverse {
  const Matrix *matrix;
  double *reciprocals; /* of the diagonal */
  size_t solve_count;
  Arena factor_arena;
  Factor *factor;
  double *residual, *preconditioned, *direction, *product;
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
    inverse->preconditioned = NEW(arena, double, matrix->size);
    inverse->direction = NEW(arena, double, matrix->size);
    inverse->product = NEW(arena, double, matrix->size);
    arena_defer(arena, release, inverse);
  }
  return inverse;
}

static void compute_factor(Inverse *inverse) {
  Arena scratch = {0};
  Matrix blocks = matrix_create(&scratch, inverse->matrix->pattern, MATRIX_BLOCKS);
  matrix_add(&blocks, 1, inverse->matrix);
  Factor *const factor = factor_create(&inverse->factor_arena, blocks.pattern, FACTOR_ROUGH);
  inverse->factor = factor_compute(factor, &blocks) ? factor : NULL;
  arena_free(&scratch);
}

/* Gives the squared size of the residual, in the preconditioner's norm. */
static double precondition(Inverse *inverse) {
  const size_t size = inverse->matrix->size;
  if (inverse->factor) {
    factor_solve(inverse->factor, inverse->residual, inverse->preconditioned);
  } else {
    vector_multiply(size, inverse->reciprocals, inverse->residual, inverse->preconditioned);
  }
  return vector_dot(size, inverse->residual, inverse->preconditioned);
}

void inverse_apply(Inverse *inverse, const double *b, double *x) {
  const size_t size = inverse->matrix->size;
  if (inverse->matrix->form == MATRIX_DIAGONAL) {
    vector_multiply(size, inverse->reciprocals, b, x);
    return;
  }
  if (++inverse->solve_count == 2) {
    compute_factor(inverse);
  }
  memcpy(inverse->residual, b, size * sizeof *b);
  double square = precondition(inverse);
  const double goal = 100 * DBL_EPSILON * DBL_EPSILON * square;
  memcpy(inverse->direction, inverse->preconditioned, size * sizeof *b);
  memset(x, 0, size * sizeof *x);
  for (size_t iteration = 0; iteration < MOST_ITERATIONS && square > goal; iteration++) {
    matrix_multiply(inverse->matrix, inverse->direction, inverse->product);
    const double step = square / vector_dot(size, inverse->direction, inverse->product);
    vector_add_scaled(size, x, step, inverse->direction, x);
    vector_add_scaled(size, inverse->residual, -step, inverse->product, inverse->residual);
    const double former = square;
    square = precondition(inverse);
    if (square * square <= goal * former) {
      break; /* the correction at hand is itself good to round-off */
    }
    vector_add_scaled(size, inverse->preconditioned, square / former, inverse->direction,
                      inverse->direction);
  }
  /* This also carries an overflow through to the result. */
  vector_add_scaled(size, x, 1, inverse->preconditioned, x);
}
