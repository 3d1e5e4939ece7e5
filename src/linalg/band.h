/* A Cholesky factor in the pattern's own order, in single or double precision. On a narrow band it
   is computed and applied several times faster than a general sparse factor. */
#pragma once

#include "linalg/factor.h"
#include "linalg/instructions.h"

#include <stdbool.h>

typedef struct Band Band;

/* As in factor.h. */
typedef struct {
  Band *(*create)(Arena *arena, const Pattern *pattern);
  bool (*compute)(Band *band, const Matrix *matrix);
  void (*solve)(Band *band, Sides sides, const double *b, double *x);
} BandKernels;

DECLARE_KERNELS(BandKernels, SINGLE_BAND);
DECLARE_KERNELS(BandKernels, DOUBLE_BAND);
