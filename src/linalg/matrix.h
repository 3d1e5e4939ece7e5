/* Symmetric sparse matrices. */
#pragma once

#include "linalg/pattern.h"

typedef enum {
  MATRIX_DIAGONAL, /* `size` values and no pattern */
  MATRIX_SCALARS,  /* one value a slot, times the identity block: a consistent mass */
  MATRIX_BLOCKS,   /* a whole block a slot, row by row */
} MatrixForm;

typedef struct {
  MatrixForm form;
  size_t size;
  const Pattern *pattern;
  double *values;
} Matrix;

/* Both start as zero. */
Matrix matrix_create_diagonal(Arena *arena, size_t size);
Matrix matrix_create(Arena *arena, const Pattern *pattern, MatrixForm form);

Matrix matrix_scaled(Arena *arena, const Matrix *matrix, double scale);

/* product = matrix x */
void matrix_multiply(const Matrix *matrix, const double *x, double *product);

/* Only `count` rows of that product, from `first` on, which must be whole blocks. */
void matrix_multiply_rows(const Matrix *matrix, size_t first, size_t count, const double *x,
                          double *product);

/* x' matrix x */
double matrix_quadratic_form(const Matrix *matrix, const double *x);

/* sum += scale term. The sum is of blocks, and a term that has a pattern has the sum's. */
void matrix_add(Matrix *sum, double scale, const Matrix *term);

void matrix_diagonal(const Matrix *matrix, double *diagonal);
