/* One pass of a kernel over long vectors. The size alone fixes the parts and the order in which
   their sums are added, so the result is the same bits however many threads help. */
#pragma once

#include "linalg/instructions.h"

#include <math.h>
#include <stddef.h>

enum { MOST_PASS_SUMS = 12, SHORT_VECTOR = 16 };

#define UNUSED __attribute__((unused))

/* Works on the entries [begin, end), and writes that part's sums. */
typedef void PassKernel(const void *arguments, size_t begin, size_t end, double *sums);

void pass_run(PassKernel *kernel, const void *arguments, size_t size, size_t sum_count,
              double *sums);

/* A pass without sums, for a loop that is also a small model's: a short vector's is inlined. */
static inline void pass_each(PassKernel *kernel, const void *arguments, size_t size) {
  if (size < SHORT_VECTOR) {
    kernel(arguments, 0, size, NULL);
  } else {
    pass_run(kernel, arguments, size, 0, NULL);
  }
}

static inline double larger_or_nan(double first, double second) {
  return second > first || isnan(second) ? second : first;
}

/* A pass whose kernel writes one number, of which the largest is wanted. */
double pass_find_largest(PassKernel *kernel, const void *arguments, size_t size);

/* Wide registers only slow a short vector down. */
#define CHOOSE_PASS_KERNELS(name, size)                                                            \
  ((size) < SHORT_VECTOR ? &name##_baseline : CHOOSE_KERNELS(name))
