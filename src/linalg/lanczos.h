#pragma once

#include "linalg/matrix.h"

/* y = A x */
typedef void LinearMap(void *context, const double *x, double *y);

/* The largest eigenvalue of a map that is symmetric in the inner product x' weight y. NaN if it
   does not settle. Memory is a few vectors, however long that takes. */
double lanczos_largest_eigenvalue(LinearMap *map, void *context, const Matrix *weight);
