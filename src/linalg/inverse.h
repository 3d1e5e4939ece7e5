/* Solves with one constant positive definite matrix, such as a mass matrix, to round-off. */
#pragma once

#include "linalg/matrix.h"

typedef struct Inverse Inverse;

/* The matrix, of any form, must outlive the inverse. */
Inverse *inverse_create(Arena *arena, const Matrix *matrix);

/* x = matrix^-1 b. The two may be one array. */
void inverse_apply(Inverse *inverse, const double *b, double *x);

/* About how many bytes many solves come to take. */
size_t inverse_memory(const Matrix *matrix);
