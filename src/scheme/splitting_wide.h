/* A splitting's kick and drift. */
#pragma once

#include "linalg/pass.h"

/* A small model's speed is the length of the chain from one force to the next position, so the
   position takes the force directly rather than through the new velocity. For numbers or vectors.
 */
#define DRIFT(velocity, gradient, push, drift)                                                     \
  ((drift) * (velocity) - ((drift) * (push)) * (gradient))

typedef struct {
  double kick, drift;
  const double *inverse_mass, *gradient;
  double *position, *velocity;
} Move;

typedef struct {
  PassKernel *kick_and_drift; /* of a Move */
} SplittingKernels;

DECLARE_KERNELS(SplittingKernels, splitting_kernels);
