/* Golub and Van Loan, Matrix Computations, section 10.1. Lost orthogonality only repeats
   eigenvalues that have been found, so the largest needs no reorthogonalisation. */
#include "linalg/lanczos.h"

#include "linalg/vector.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum { MOST_STEPS = 20000, HALVINGS = 60 };
static const double SETTLED = 1e-10;

typedef struct {
  size_t size;
  double *diagonal, *beside; /* beside[i] joins rows i - 1 and i */
} Tridiagonal;

/* Whether bound - T is positive definite. */
static bool is_above_spectrum(const Tridiagonal *matrix, double bound) {
  double pivot = 1;
  for (size_t i = 0; i < matrix->size && pivot > 0; i++) {
    pivot = bound - matrix->diagonal[i] - matrix->beside[i] * (matrix->beside[i] / pivot);
  }
  return pivot > 0;
}

static double largest_by_bisection(const Tridiagonal *matrix, double norm) {
  double low = -norm;
  double high = norm;
  for (int halving = 0; halving < HALVINGS; halving++) {
    const double middle = (low + high) / 2;
    *(is_above_spectrum(matrix, middle) ? &high : &low) = middle;
  }
  return low;
}

double lanczos_largest_eigenvalue(LinearMap *map, void *context, const Matrix *weight) {
  Arena arena = {0};
  const size_t size = weight->size;
  Tridiagonal matrix = {0, NEW(&arena, double, MOST_STEPS), NEW(&arena, double, MOST_STEPS + 1)};
  double *const former = NEW(&arena, double, size);
  double *const current = NEW(&arena, double, size);
  double *const next = NEW(&arena, double, size);
  double *const weighted = NEW(&arena, double, size);
  unsigned short seed[3] = {1, 2, 3};
  for (size_t i = 0; i < size; i++) {
    next[i] = erand48(seed) - 0.5;
  }
  double length = sqrt(matrix_quadratic_form(weight, next));
  double norm = 0;
  double estimate = NAN;
  bool is_settled = false;
  for (size_t k = 0, next_check = 4; k < MOST_STEPS && !is_settled && isfinite(length); k++) {
    for (size_t i = 0; i < size; i++) {
      former[i] = current[i];
      current[i] = next[i] / length;
    }
    map(context, current, next);
    matrix_multiply(weight, current, weighted);
    matrix.diagonal[matrix.size++] = vector_dot(size, weighted, next);
    vector_combine(size, 3, (const double[]){1, -matrix.diagonal[k], -matrix.beside[k]},
                   (const double *const[]){next, current, former}, next);
    length = matrix.beside[k + 1] = sqrt(matrix_quadratic_form(weight, next));
    norm = fmax(norm, fabs(matrix.diagonal[k]) + matrix.beside[k] + length);
    const bool is_exhausted = length <= SETTLED * norm;
    if (is_exhausted || k == next_check) {
      const double earlier = estimate;
      estimate = largest_by_bisection(&matrix, norm);
      is_settled = is_exhausted || estimate - earlier <= SETTLED * norm;
      next_check += 4 + k / 3;
    }
  }
  arena_free(&arena);
  return is_settled ? estimate : NAN;
}
