/* One pass of a kernel over long vectors. The size alone fixes the parts and the order in which
   their sums are added, so the result is the same bits however many threads help. */
#pragma once

#include "linalg/instructions.h"

#include <stddef.h>

enum { MOST_PASS_SUMS = 12, SHORT_VECTOR = 16 };

/* Works on the entries [begin, end), and writes that part's sums. */
typedef void PassKernel(const void *arguments, size_t begin, size_t end, double *sums);

void pass_run(PassKernel *kernel, const void *arguments, size_t size, size_t sum_count,
              double *sums);

/* Wide registers only slow a short vector down. */
#define CHOOSE_PASS_KERNELS(name, size)                                                            \
  ((size) < SHORT_VECTOR ? &name##_baseline : CHOOSE_KERNELS(name))
