#include "linalg/matrix.h"

#include "base/team.h"

#include <assert.h>
#include <string.h>

enum { LARGEST_BLOCK = 3, SLOTS_A_PART = 16384 };

Matrix matrix_create_diagonal(Arena *arena, size_t size) {
  return (Matrix){MATRIX_DIAGONAL, size, NULL, NEW(arena, double, size)};
}

Matrix matrix_create(Arena *arena, const Pattern *pattern, MatrixForm form) {
  assert(form != MATRIX_DIAGONAL && pattern->block <= LARGEST_BLOCK);
  const size_t count =
      form == MATRIX_BLOCKS ? pattern_value_count(pattern) : pattern->starts[pattern->row_count];
  return (Matrix){form, pattern->row_count * pattern->block, pattern, NEW(arena, double, count)};
}

static inline void multiply_block_row(const Matrix *matrix, size_t block, size_t row,
                                      const double *x, double *product) {
  const Pattern *const pattern = matrix->pattern;
  double sum[LARGEST_BLOCK] = {0};
  for (size_t slot = pattern->starts[row]; slot < pattern->starts[row + 1]; slot++) {
    const double *const factor = x + block * pattern->columns[slot];
    for (size_t i = 0; i < block; i++) {
      if (matrix->form == MATRIX_SCALARS) {
        sum[i] += matrix->values[slot] * factor[i];
        continue;
      }
      double term = 0;
      for (size_t j = 0; j < block; j++) {
        term += matrix->values[(slot * block + i) * block + j] * factor[j];
      }
      sum[i] += term;
    }
  }
  memcpy(product, sum, block * sizeof *sum);
}

/* Each call has a constant block size, which lets the compiler unroll it. */
static inline void multiply_row(const Matrix *matrix, size_t row, const double *x,
                                double *product) {
  if (matrix->pattern->block == 1) {
    multiply_block_row(matrix, 1, row, x, product);
  } else if (matrix->pattern->block == 2) {
    multiply_block_row(matrix, 2, row, x, product);
  } else {
    multiply_block_row(matrix, 3, row, x, product);
  }
}

typedef struct {
  const Matrix *matrix;
  const double *x;
  double *product;
  size_t part_count;
} Product;

static void multiply_part(void *context, size_t part) {
  const Product *const job = context;
  const Matrix matrix = *job->matrix;
  const size_t rows = matrix.pattern->row_count;
  const size_t end = (part + 1) * rows / job->part_count;
  for (size_t row = part * rows / job->part_count; row < end; row++) {
    multiply_row(&matrix, row, job->x, job->product + row * matrix.pattern->block);
  }
}

void matrix_multiply(const Matrix *matrix, const double *x, double *product) {
  if (matrix->form == MATRIX_DIAGONAL) {
    for (size_t i = 0; i < matrix->size; i++) {
      product[i] = matrix->values[i] * x[i];
    }
    return;
  }
  const size_t slots = matrix->pattern->starts[matrix->pattern->row_count];
  Product job = {matrix, x, product, 1 + slots / SLOTS_A_PART};
  team_share(job.part_count, multiply_part, &job);
}

double matrix_quadratic_form(const Matrix *matrix, const double *x) {
  double sum = 0;
  if (matrix->form == MATRIX_DIAGONAL) {
    for (size_t i = 0; i < matrix->size; i++) {
      sum += matrix->values[i] * x[i] * x[i];
    }
    return sum;
  }
  const size_t block = matrix->pattern->block;
  for (size_t row = 0; row < matrix->pattern->row_count; row++) {
    double product[LARGEST_BLOCK] = {0};
    multiply_row(matrix, row, x, product);
    for (size_t i = 0; i < block; i++) {
      sum += x[row * block + i] * product[i];
    }
  }
  return sum;
}

static double *diagonal_entry(const Matrix *matrix, size_t i) {
  if (matrix->form == MATRIX_DIAGONAL) {
    return &matrix->values[i];
  }
  const size_t block = matrix->pattern->block;
  const size_t slot = pattern_slot(matrix->pattern, i / block, i / block);
  return &matrix->values[matrix->form == MATRIX_SCALARS
                             ? slot
                             : slot * block * block + (i % block) * (block + 1)];
}

void matrix_add(Matrix *sum, double scale, const Matrix *term) {
  assert(sum->form == MATRIX_BLOCKS && (!term->pattern || term->pattern == sum->pattern));
  const size_t block = sum->pattern->block;
  const size_t slots = sum->pattern->starts[sum->pattern->row_count];
  if (term->form == MATRIX_DIAGONAL) {
    for (size_t i = 0; i < sum->size; i++) {
      *diagonal_entry(sum, i) += scale * term->values[i];
    }
  } else if (term->form == MATRIX_SCALARS) {
    for (size_t slot = 0; slot < slots; slot++) {
      for (size_t i = 0; i < block; i++) {
        sum->values[(slot * block + i) * block + i] += scale * term->values[slot];
      }
    }
  } else {
    for (size_t i = 0; i < slots * block * block; i++) {
      sum->values[i] += scale * term->values[i];
    }
  }
}

void matrix_diagonal(const Matrix *matrix, double *diagonal) {
  for (size_t i = 0; i < matrix->size; i++) {
    diagonal[i] = *diagonal_entry(matrix, i);
  }
}
