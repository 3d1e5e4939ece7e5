#include "linalg/matrix.h"

#include "base/team.h"
#include "linalg/matrix_wide.h"
#include "linalg/vector.h"

#include <assert.h>
#include <stdbool.h>
#include <string.h>

enum { SMALLEST_PART = 8192, MOST_PARTS = 32 };

static size_t slot_count(const Pattern *pattern) {
  return pattern->starts[pattern->row_count];
}

static size_t value_count(const Matrix *matrix) {
  return matrix->form == MATRIX_DIAGONAL  ? matrix->size
         : matrix->form == MATRIX_SCALARS ? slot_count(matrix->pattern)
                                          : pattern_value_count(matrix->pattern);
}

Matrix matrix_create_diagonal(Arena *arena, size_t size) {
  return (Matrix){MATRIX_DIAGONAL, size, NULL, NEW(arena, double, size)};
}

Matrix matrix_create(Arena *arena, const Pattern *pattern, MatrixForm form) {
  assert(form != MATRIX_DIAGONAL && pattern->block <= LARGEST_BLOCK);
  Matrix matrix = {form, pattern->row_count * pattern->block, pattern, NULL};
  matrix.values = NEW(arena, double, value_count(&matrix));
  return matrix;
}

Matrix matrix_scaled(Arena *arena, const Matrix *matrix, double scale) {
  Matrix scaled = *matrix;
  scaled.values = NEW(arena, double, value_count(matrix));
  vector_scale(value_count(matrix), scale, matrix->values, scaled.values);
  return scaled;
}

void matrix_multiply_rows(const Matrix *matrix, size_t first, size_t count, const double *x,
                          double *product) {
  if (matrix->form == MATRIX_DIAGONAL) {
    vector_multiply(count, matrix->values + first, x + first, product);
  } else {
    const size_t block = matrix->pattern->block;
    CHOOSE_KERNELS(MATRIX_KERNELS)
        ->multiply_rows(matrix, first / block, (first + count) / block, x, product);
  }
}

typedef struct {
  const Matrix *matrix;
  const double *x;
  double *product;
  size_t part_count;
  double forms[MOST_PARTS];
} Product;

static void multiply_part(void *context, size_t part) {
  Product *const job = context;
  const Pattern *const pattern = job->matrix->pattern;
  const size_t begin = part * pattern->row_count / job->part_count;
  const size_t end = (part + 1) * pattern->row_count / job->part_count;
  double *const product = job->product ? job->product + begin * pattern->block : NULL;
  job->forms[part] =
      CHOOSE_KERNELS(MATRIX_KERNELS)->multiply_rows(job->matrix, begin, end, job->x, product);
}

static double multiply(const Matrix *matrix, const double *x, double *product) {
  Product job = {matrix, x,
                 .part_count =
                     team_part_count(slot_count(matrix->pattern), SMALLEST_PART, MOST_PARTS)};
  job.product = product;
  team_share(job.part_count, multiply_part, &job);
  double form = 0;
  for (size_t part = 0; part < job.part_count; part++) {
    form += job.forms[part];
  }
  return form;
}

void matrix_multiply(const Matrix *matrix, const double *x, double *product) {
  if (matrix->form == MATRIX_DIAGONAL) {
    vector_multiply(matrix->size, matrix->values, x, product);
  } else {
    multiply(matrix, x, product);
  }
}

double matrix_quadratic_form(const Matrix *matrix, const double *x) {
  return matrix->form == MATRIX_DIAGONAL ? vector_weighted_square(matrix->size, matrix->values, x)
                                         : multiply(matrix, x, NULL);
}

void matrix_add(Matrix *sum, double scale, const Matrix *term) {
  assert(sum->form == MATRIX_BLOCKS && (!term->pattern || term->pattern == sum->pattern));
  if (term->form == MATRIX_BLOCKS) {
    vector_add_scaled(value_count(sum), sum->values, scale, term->values, sum->values);
    return;
  }
  const Pattern *const pattern = sum->pattern;
  const size_t block = pattern->block;
  const bool is_diagonal = term->form == MATRIX_DIAGONAL;
  for (size_t i = 0; i < (is_diagonal ? pattern->row_count : slot_count(pattern)); i++) {
    double *const values = sum->values + (is_diagonal ? pattern->diagonals[i] : i) * block * block;
    for (size_t k = 0; k < block; k++) {
      values[k * (block + 1)] += scale * term->values[is_diagonal ? i * block + k : i];
    }
  }
}

void matrix_diagonal(const Matrix *matrix, double *diagonal) {
  if (matrix->form == MATRIX_DIAGONAL) {
    memcpy(diagonal, matrix->values, matrix->size * sizeof *diagonal);
    return;
  }
  const size_t block = matrix->pattern->block;
  for (size_t row = 0; row < matrix->pattern->row_count; row++) {
    const size_t slot = matrix->pattern->diagonals[row];
    for (size_t k = 0; k < block; k++) {
      diagonal[row * block + k] =
          matrix->values[matrix->form == MATRIX_SCALARS ? slot : (slot * block + k) * block + k];
    }
  }
}
