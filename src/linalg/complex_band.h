/* A factor of a complex symmetric matrix, in the pattern's own order and without pivoting. That is
   stable where some multiple of the matrix has a definite real part (Higham, Math. Comp. 67, 1998).
 */
#pragma once

#include "linalg/instructions.h"
#include "linalg/matrix.h"

#include <stdbool.h>

typedef struct ComplexBand ComplexBand;

typedef struct {
  /* The pattern must outlive it. */
  ComplexBand *(*create)(Arena *arena, const Pattern *pattern);

  /* Both parts are of blocks. False if a pivot vanishes or is not finite. */
  bool (*compute)(ComplexBand *band, const Matrix *real, const Matrix *imaginary);

  /* x <- matrix^-1 x, where x holds the real parts and then the imaginary ones. */
  void (*solve)(ComplexBand *band, double *x);
} ComplexBandKernels;

/* The first is good to about four digits. */
DECLARE_KERNELS(ComplexBandKernels, SINGLE_COMPLEX_BAND);
DECLARE_KERNELS(ComplexBandKernels, DOUBLE_COMPLEX_BAND);
