#include "linalg/vector.h"

#include "linalg/vector_wide.h"

void vector_dots(size_t size, const double *x, size_t count, const double *const *others,
                 double *products) {
  const VectorArguments arguments = {.x = x, .term_count = count, .terms = others};
  pass_run(CHOOSE_PASS_KERNELS(VECTOR_KERNELS, size)->dots, &arguments, size, count, products);
}

double vector_weighted_square(size_t size, const double *weights, const double *x) {
  const VectorArguments arguments = {.x = x, .weights = weights};
  double sum = 0;
  pass_run(CHOOSE_PASS_KERNELS(VECTOR_KERNELS, size)->weighted_square, &arguments, size, 1, &sum);
  return sum;
}

void vector_combine_long(size_t size, size_t term_count, const double *weights,
                         const double *const *terms, double *result) {
  VectorArguments arguments = {.term_count = term_count, .weights = weights, .terms = terms};
  arguments.result = result;
  pass_run(CHOOSE_KERNELS(VECTOR_KERNELS)->combine, &arguments, size, 0, NULL);
}

void vector_combine_halves(size_t half, size_t term_count, const double *weights,
                           const double *const *terms, double *result) {
  VectorArguments arguments = {
      .term_count = term_count, .weights = weights, .terms = terms, .half = half};
  arguments.result = result;
  pass_run(CHOOSE_KERNELS(VECTOR_KERNELS)->combine_halves, &arguments, half, 0, NULL);
}

void vector_multiply_long(size_t size, const double *x, const double *y, double *result) {
  VectorArguments arguments = {.x = x, .terms = &y};
  arguments.result = result;
  pass_run(CHOOSE_KERNELS(VECTOR_KERNELS)->multiply, &arguments, size, 0, NULL);
}

double vector_largest_long(size_t size, const double *x) {
  return pass_find_largest(CHOOSE_KERNELS(VECTOR_KERNELS)->largest, x, size);
}
