#include "linalg/matrix_wide.h"

#include "linalg/wide.h"

INLINE void multiply_blocks(const Matrix *matrix, size_t block, MatrixForm form, size_t first,
                            size_t count, const double *restrict x, double *restrict product) {
  const size_t *const starts = matrix->pattern->starts + first / block;
  const uint32_t *const columns = matrix->pattern->columns;
  const double *const values = matrix->values;
  const size_t stored_rows = form == MATRIX_SCALARS ? 1 : block;
  for (size_t row = 0; row < count / block; row++) {
    /* A sum for each entry of a block, so that none waits for another. */
    double sums[LARGEST_BLOCK][LARGEST_BLOCK] = {{0}};
    for (size_t slot = starts[row]; slot < starts[row + 1]; slot++) {
      const double *const factor = x + block * columns[slot];
      UNROLLED (size_t j = 0; j < block; j++) {
        UNROLLED (size_t i = 0; i < stored_rows; i++) {
          sums[i][j] +=
              values[form == MATRIX_SCALARS ? slot : (slot * block + i) * block + j] * factor[j];
        }
      }
    }
    UNROLLED (size_t i = 0; i < block; i++) {
      product[row * block + i] =
          form == MATRIX_SCALARS ? sums[0][i] : sums[i][0] + sums[i][1] + sums[i][2];
    }
  }
}

INLINE void multiply_form(const Matrix *matrix, MatrixForm form, size_t first, size_t count,
                          const double *x, double *product) {
  if (matrix->pattern->block == 1) {
    multiply_blocks(matrix, 1, form, first, count, x, product);
  } else if (matrix->pattern->block == 2) {
    multiply_blocks(matrix, 2, form, first, count, x, product);
  } else {
    multiply_blocks(matrix, 3, form, first, count, x, product);
  }
}

static void multiply_rows(const Matrix *matrix, size_t first, size_t count, const double *x,
                          double *product) {
  if (matrix->form == MATRIX_SCALARS) {
    multiply_form(matrix, MATRIX_SCALARS, first, count, x, product);
  } else {
    multiply_form(matrix, MATRIX_BLOCKS, first, count, x, product);
  }
}

const MatrixKernels KERNELS(MATRIX_KERNELS) = {multiply_rows};
