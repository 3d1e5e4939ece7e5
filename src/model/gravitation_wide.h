/* The sum over all pairs of bodies that gives their potential and its gradient. */
#pragma once

#include "linalg/instructions.h"

#include <stddef.h>

typedef struct {
  size_t count, dimension;
  double constant;      /* G */
  const double *masses; /* with zeros up to gravitation_padded(count) */
} Bodies;

/* A whole number of the widest vectors. */
static inline size_t gravitation_padded(size_t count) {
  enum { MOST_LANES = 8 };
  return (count + MOST_LANES - 1) / MOST_LANES * MOST_LANES;
}

typedef struct {
  /* Gives V. `gradient` may be NULL; `scratch` holds 2 dimension gravitation_padded(count) numbers.
   */
  double (*sum_pairs)(const Bodies *bodies, const double *position, double *gradient,
                      double *scratch);
} GravitationKernels;

DECLARE_KERNELS(GravitationKernels, GRAVITATION_KERNELS);
