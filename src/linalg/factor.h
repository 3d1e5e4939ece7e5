/* Cholesky factors of sparse positive definite matrices. */
#pragma once

#include "linalg/matrix.h"

#include <stdbool.h>

typedef struct Factor Factor;

typedef enum {
  FACTOR_ROUGH,   /* good to about four digits: a preconditioner, which decides no answer */
  FACTOR_PRECISE, /* double precision */
} FactorPrecision;

/* Analyses the pattern, which must outlive the factor. */
Factor *factor_create(Arena *arena, const Pattern *pattern, FactorPrecision precision);

/* False if the matrix is not positive definite, to the factor's precision. */
bool factor_compute(Factor *factor, const Matrix *matrix);

/* x = matrix^-1 b, to the factor's precision. The two may be one array. */
void factor_solve(Factor *factor, const double *b, double *x);

/* Entry i of side k is at i * entry_stride + k * side_stride, and they leave no gaps. */
typedef struct {
  size_t count, entry_stride, side_stride;
} Sides;

enum { MOST_SIDES = 3 };

/* The same for several right sides, with one reading of the factor. */
void factor_solve_sides(Factor *factor, Sides sides, const double *b, double *x);

/* About how many bytes a rough factor of this pattern takes. */
size_t factor_memory(const Pattern *pattern);

/* About what computing a rough factor and solving with it take, in multiply-adds of a sparse
   product. Choices between methods rest on these and never on a clock, so that results repeat. */
typedef struct {
  double compute, solve;
} FactorCost;
FactorCost factor_cost(const Pattern *pattern);

/* How many times longer a precise factor takes. */
enum { PRECISE_FACTOR_COST = 3 };
