#pragma once

#include "linalg/instructions.h"
#include "linalg/matrix.h"

enum { LARGEST_BLOCK = 3 };

typedef struct {
  void (*multiply_rows)(const Matrix *matrix, size_t first, size_t count, const double *x,
                        double *product);
} MatrixKernels;

DECLARE_KERNELS(MatrixKernels, MATRIX_KERNELS);
