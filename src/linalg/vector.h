/* Operations on long vectors: vectorised, shared among idle threads, and the same bits however
   many help. Short vectors take a plain loop. */
#pragma once

#include <stddef.h>

double vector_dot(size_t size, const double *x, const double *y);

/* result = sum of weights[k] terms[k]. The result may be one of the terms. */
void vector_combine(size_t size, size_t term_count, const double *weights,
                    const double *const *terms, double *result);

/* result = x + scale y. The result may be x or y. */
void vector_add_scaled(size_t size, const double *x, double scale, const double *y, double *result);

/* result[i] = x[i] y[i] */
void vector_multiply(size_t size, const double *x, const double *y, double *result);
