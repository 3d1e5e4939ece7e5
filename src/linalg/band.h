/* A single-precision Cholesky factor in the pattern's own order. On a narrow band it is computed
   and applied several times faster than a general sparse factor. */
#pragma once

#include "linalg/matrix.h"

#include <stdbool.h>

typedef struct Band Band;

/* The mean number of entries that a column of the factor has. */
double band_width(const Pattern *pattern);

Band *band_create(Arena *arena, const Pattern *pattern);
bool band_compute(Band *band, const Matrix *matrix);
void band_solve(Band *band, const double *b, double *x);
