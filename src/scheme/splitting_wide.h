/* A splitting's kick and drift. */
#pragma once

#include "linalg/pass.h"

typedef struct {
  double kick, drift;
  const double *inverse_mass; /* NULL if all are the same, and `kick` holds that factor */
  const double *gradient;
  double *position, *velocity;
} Move;

typedef struct {
  PassKernel *kick_and_drift; /* of a Move */
} SplittingKernels;

DECLARE_KERNELS(SplittingKernels, splitting_kernels);
