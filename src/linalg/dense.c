#include "linalg/dense.h"

#include "base/arena.h"
#include "linalg/vector.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_linalg.h>

static const double LEAST_PIVOT = 1e-7;

double dense_invert(size_t size, const double *matrix, double *inverse) {
  Arena arena = {0};
  gsl_matrix_view factor =
      gsl_matrix_view_array(arena_copy(&arena, matrix, size * size, sizeof *matrix), size, size);
  gsl_matrix_view result = gsl_matrix_view_array(inverse, size, size);
  gsl_permutation permutation = {size, NEW(&arena, size_t, size)};
  int sign = 0;
  gsl_linalg_LU_decomp(&factor.matrix, &permutation, &sign);
  const double least = LEAST_PIVOT * vector_largest(size * size, matrix);
  bool is_regular = true;
  for (size_t i = 0; i < size; i++) {
    is_regular &= fabs(gsl_matrix_get(&factor.matrix, i, i)) > least;
  }
  const double mean = is_regular ? exp(gsl_linalg_LU_lndet(&factor.matrix) / (double)size) : 0;
  if (is_regular) {
    gsl_linalg_LU_invert(&factor.matrix, &permutation, &result.matrix);
  }
  arena_free(&arena);
  return mean;
}

void dense_square(size_t size, const double *matrix, double *square) {
  const gsl_matrix_const_view given = gsl_matrix_const_view_array(matrix, size, size);
  gsl_matrix_view result = gsl_matrix_view_array(square, size, size);
  gsl_blas_dgemm(CblasNoTrans, CblasNoTrans, 1, &given.matrix, &given.matrix, 0, &result.matrix);
}

size_t dense_diagonalise(size_t size, const double *matrix, double *eigenvalues, double *basis) {
  Arena arena = {0};
  double *const values = NEW(&arena, double, 2 * size);
  double *const vectors = NEW(&arena, double, 2 * size * size);
  gsl_matrix_view given =
      gsl_matrix_view_array(arena_copy(&arena, matrix, size * size, sizeof *matrix), size, size);
  gsl_vector_complex_view value_view = gsl_vector_complex_view_array(values, size);
  gsl_matrix_complex_view vector_view = gsl_matrix_complex_view_array(vectors, size, size);
  gsl_eigen_nonsymmv_workspace *const workspace = gsl_eigen_nonsymmv_alloc(size);
  if (!workspace) {
    exit_out_of_memory();
  }
  const bool is_found =
      gsl_eigen_nonsymmv(&given.matrix, &value_view.vector, &vector_view.matrix, workspace) == 0;
  gsl_eigen_nonsymmv_free(workspace);
  size_t paired = 0, first_real = size;
  for (size_t k = 0; is_found && k < size; k++) {
    const double imaginary = values[2 * k + 1];
    const size_t parts = imaginary > 0 ? 2 : imaginary == 0;
    for (size_t part = 0; part < parts; part++) {
      const size_t column = parts == 2 ? paired++ : --first_real;
      eigenvalues[column] = values[2 * k + part];
      for (size_t i = 0; i < size; i++) {
        basis[i * size + column] = (part == 0 ? 1 : -1) * vectors[2 * (i * size + k) + part];
      }
    }
  }
  arena_free(&arena);
  return paired / 2;
}
