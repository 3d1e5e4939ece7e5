#include "linalg/vector_wide.h"

#include "linalg/wide.h"

/* So many wide values are in flight at once, which hides the latency of a running sum. */
enum { GROUP = 4, GROUP_SIZE = GROUP * LANES };

INLINE void add_product(const double *x, const double *y, Wide *sum, size_t at, size_t count) {
  *sum += wide_load(x + at, count) * wide_load(y + at, count);
}

static void dots(const void *context, size_t begin, size_t end, double *sums) {
  const VectorArguments *const in = context;
  for (size_t k = 0; k < in->term_count; k++) {
    Wide sum[GROUP];
    CLEAR(sum);
    size_t at = begin;
    for (; at + GROUP_SIZE <= end; at += GROUP_SIZE) {
      UNROLLED (size_t g = 0; g < GROUP; g++) {
        add_product(in->x, in->terms[k], &sum[g], at + g * LANES, LANES);
      }
    }
    FOR_EACH_WIDE(at, end, add_product, in->x, in->terms[k], &sum[0]);
    sums[k] = wide_sum((sum[0] + sum[1]) + (sum[2] + sum[3]));
  }
}

INLINE void add_square(const VectorArguments *in, Wide *sum, size_t at, size_t count) {
  const Wide x = wide_load(in->x + at, count);
  *sum += wide_load(in->weights + at, count) * x * x;
}

static void weighted_square(const void *context, size_t begin, size_t end, double *sums) {
  Wide sum = {0};
  FOR_EACH_WIDE(begin, end, add_square, context, &sum);
  sums[0] = wide_sum(sum);
}

INLINE void combine_at(const VectorArguments *in, size_t group, size_t at, size_t count) {
  Wide sum[GROUP];
  CLEAR(sum);
  for (size_t k = 0; k < in->term_count; k++) {
    UNROLLED (size_t g = 0; g < group; g++) {
      sum[g] = wide_fuse(wide_all(in->weights[k]), wide_load(in->terms[k] + at + g * LANES, count),
                         sum[g]);
    }
  }
  UNROLLED (size_t g = 0; g < group; g++) {
    wide_store(in->result + at + g * LANES, count, sum[g]);
  }
}

static void combine(const void *context, size_t begin, size_t end, double *sums UNUSED) {
  const VectorArguments in = *(const VectorArguments *)context;
  for (; begin + GROUP_SIZE <= end; begin += GROUP_SIZE) {
    combine_at(&in, GROUP, begin, LANES);
  }
  FOR_EACH_WIDE(begin, end, combine_at, &in, 1);
}

static void combine_halves(const void *context, size_t begin, size_t end, double *sums) {
  const size_t half = ((const VectorArguments *)context)->half;
  combine(context, begin, end, sums);
  combine(context, half + begin, half + end, sums);
}

INLINE void multiply_at(const double *x, const double *y, double *result, size_t at, size_t count) {
  wide_store(result + at, count, wide_load(x + at, count) * wide_load(y + at, count));
}

static void multiply(const void *context, size_t begin, size_t end, double *sums UNUSED) {
  const VectorArguments in = *(const VectorArguments *)context;
  const double *const y = in.terms[0];
  FOR_EACH_WIDE(begin, end, multiply_at, in.x, y, in.result);
}

/* As integers, sizes keep their order, and NaN comes after infinity. */
static void largest(const void *context, size_t begin, size_t end, double *result) {
  const double *const x = context;
  int64_t most = 0;
  for (size_t i = begin; i < end; i++) {
    int64_t bits = 0;
    memcpy(&bits, x + i, sizeof bits);
    most = (bits & INT64_MAX) > most ? bits & INT64_MAX : most;
  }
  memcpy(result, &most, sizeof most);
}

const VectorKernels KERNELS(VECTOR_KERNELS) = {dots,           weighted_square, combine,
                                               combine_halves, multiply,        largest};
