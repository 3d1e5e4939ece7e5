#pragma once

#include "linalg/pass.h"

/* What vector.h describes; each kernel reads the members that it needs. */
typedef struct {
  const double *x;
  size_t term_count;
  const double *weights;
  const double *const *terms;
  double *result;
  size_t half; /* for combine_halves */
} VectorArguments;

typedef struct {
  PassKernel *dots, *weighted_square, *combine, *combine_halves, *multiply, *largest;
} VectorKernels;

DECLARE_KERNELS(VectorKernels, VECTOR_KERNELS);
