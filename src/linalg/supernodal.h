/* CHOLMOD's sparse Cholesky factor, in double precision and a fill-reducing order. */
#pragma once

#include "linalg/matrix.h"

#include <stdbool.h>

typedef struct Supernodal Supernodal;

/* Orders and analyses the pattern; the factor's numbers are allocated when first computed. */
Supernodal *supernodal_create(Arena *arena, const Pattern *pattern);

/* The mean number of entries that a column of the factor has. */
double supernodal_width(const Supernodal *supernodal);

bool supernodal_compute(Supernodal *supernodal, const Matrix *matrix);
void supernodal_solve(Supernodal *supernodal, const double *b, double *x);
