#include "linalg/matrix_wide.h"

#include "linalg/wide.h"

typedef struct {
  const Matrix *matrix;
  size_t begin, end; /* rows of blocks */
  const double *x;
  double *product; /* of those rows; NULL for the quadratic form */
} Rows;

/* What a row's slots [begin, end) add to the product. */
INLINE void multiply_slots(const Rows *rows, size_t block, MatrixForm form, size_t begin,
                           size_t end, double *restrict product) {
  const uint32_t *const columns = rows->matrix->pattern->columns;
  const double *const values = rows->matrix->values;
  const size_t stored_rows = form == MATRIX_SCALARS ? 1 : block;
  /* A sum for each entry of a block, so that none waits for another. */
  double sums[LARGEST_BLOCK][LARGEST_BLOCK] = {{0}};
  for (size_t slot = begin; slot < end; slot++) {
    const double *const factor = rows->x + block * columns[slot];
    UNROLLED (size_t j = 0; j < block; j++) {
      UNROLLED (size_t i = 0; i < stored_rows; i++) {
        sums[i][j] +=
            values[form == MATRIX_SCALARS ? slot : (slot * block + i) * block + j] * factor[j];
      }
    }
  }
  UNROLLED (size_t i = 0; i < block; i++) {
    product[i] = form == MATRIX_SCALARS ? sums[0][i] : sums[i][0] + sums[i][1] + sums[i][2];
  }
}

/* By symmetry, a quadratic form needs only the slots up to the diagonal. */
INLINE double visit_blocks(const Rows rows, size_t block, MatrixForm form) {
  const size_t *const starts = rows.matrix->pattern->starts;
  double sums[LARGEST_BLOCK] = {0};
  for (size_t row = rows.begin; rows.product && row < rows.end; row++) {
    multiply_slots(&rows, block, form, starts[row], starts[row + 1],
                   rows.product + (row - rows.begin) * block);
  }
  for (size_t row = rows.begin; !rows.product && row < rows.end; row++) {
    const size_t diagonal = rows.matrix->pattern->diagonals[row];
    double before[LARGEST_BLOCK], own[LARGEST_BLOCK];
    multiply_slots(&rows, block, form, starts[row], diagonal, before);
    multiply_slots(&rows, block, form, diagonal, diagonal + 1, own);
    UNROLLED (size_t i = 0; i < block; i++) {
      sums[i] += rows.x[row * block + i] * (2 * before[i] + own[i]);
    }
  }
  return sums[0] + sums[1] + sums[2];
}

INLINE double visit_form(const Rows rows, MatrixForm form) {
  const size_t block = rows.matrix->pattern->block;
  return block == 1   ? visit_blocks(rows, 1, form)
         : block == 2 ? visit_blocks(rows, 2, form)
                      : visit_blocks(rows, 3, form);
}

static double multiply_rows(const Matrix *matrix, size_t begin, size_t end, const double *x,
                            double *product) {
  Rows rows = {matrix, begin, end, x, NULL};
  rows.product = product;
  return matrix->form == MATRIX_SCALARS ? visit_form(rows, MATRIX_SCALARS)
                                        : visit_form(rows, MATRIX_BLOCKS);
}

const MatrixKernels KERNELS(MATRIX_KERNELS) = {multiply_rows};
