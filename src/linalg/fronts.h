/* A multifrontal Cholesky factor, in single or double precision: for meshes too wide for a band. */
#pragma once

#include "linalg/dissection.h"
#include "linalg/factor.h"
#include "linalg/instructions.h"

typedef struct Fronts Fronts;

/* As in factor.h. */
typedef struct {
  Fronts *(*create)(Arena *arena, const Pattern *pattern, const Dissection *dissection);
  bool (*compute)(Fronts *fronts, const Matrix *matrix);
  void (*solve)(Fronts *fronts, Sides sides, const double *b, double *x);
} FrontKernels;

DECLARE_KERNELS(FrontKernels, SINGLE_FRONTS);
DECLARE_KERNELS(FrontKernels, DOUBLE_FRONTS);
