/* Operations on whole vectors. Long ones are vectorised and shared among idle threads, with the
   same bits however many help. Short ones take a plain loop, inline. */
#pragma once

#include "linalg/pass.h"

/* products[k] = x . others[k], for at most MOST_PASS_SUMS others. */
void vector_dots(size_t size, const double *x, size_t count, const double *const *others,
                 double *products);

/* The sum of weights[i] x[i]^2. */
double vector_weighted_square(size_t size, const double *weights, const double *x);

void vector_combine_long(size_t size, size_t term_count, const double *weights,
                         const double *const *terms, double *result);
void vector_multiply_long(size_t size, const double *x, const double *y, double *result);

static inline double vector_dot(size_t size, const double *x, const double *y) {
  double sum = 0;
  if (size >= SHORT_VECTOR) {
    vector_dots(size, x, 1, &y, &sum);
    return sum;
  }
  for (size_t i = 0; i < size; i++) {
    sum += x[i] * y[i];
  }
  return sum;
}

/* result = sum of weights[k] terms[k]. The result may be one of the terms. */
static inline void vector_combine(size_t size, size_t term_count, const double *weights,
                                  const double *const *terms, double *result) {
  if (size >= SHORT_VECTOR) {
    vector_combine_long(size, term_count, weights, terms, result);
    return;
  }
  for (size_t i = 0; i < size; i++) {
    double sum = 0;
    for (size_t k = 0; k < term_count; k++) {
      sum += weights[k] * terms[k][i];
    }
    result[i] = sum;
  }
}

/* result = x + scale y. The result may be x or y. */
static inline void vector_add_scaled(size_t size, const double *x, double scale, const double *y,
                                     double *result) {
  if (size >= SHORT_VECTOR) {
    vector_combine_long(size, 2, (const double[]){1, scale}, (const double *const[]){x, y}, result);
    return;
  }
  for (size_t i = 0; i < size; i++) {
    result[i] = x[i] + scale * y[i];
  }
}

/* result[i] = x[i] y[i] */
static inline void vector_multiply(size_t size, const double *x, const double *y, double *result) {
  if (size >= SHORT_VECTOR) {
    vector_multiply_long(size, x, y, result);
    return;
  }
  for (size_t i = 0; i < size; i++) {
    result[i] = x[i] * y[i];
  }
}
