/* LU factors of sparse matrices that may be unsymmetric or indefinite. */
#pragma once

#include "base/arena.h"
#include "linalg/sparsity.h"

#include <stdbool.h>

typedef struct Lu Lu;

Lu *lu_create(Arena *arena, Sparsity sparsity);

/* `values` are in the sparsity's order. False if the matrix is singular or not finite. */
bool lu_factor(Lu *lu, const double *values);

/* Of the determinant: 1 or -1. */
int lu_sign(const Lu *lu);

/* x <- matrix^-1 x */
void lu_solve(Lu *lu, double *x);
