#pragma once

#include "linalg/instructions.h"
#include "linalg/matrix.h"

enum { LARGEST_BLOCK = 3 };

typedef struct {
  /* Writes the rows of blocks [begin, end) of the product. With no array for those, it gives their
     share of the quadratic form. */
  double (*multiply_rows)(const Matrix *matrix, size_t begin, size_t end, const double *x,
                          double *product);
} MatrixKernels;

DECLARE_KERNELS(MatrixKernels, MATRIX_KERNELS);
