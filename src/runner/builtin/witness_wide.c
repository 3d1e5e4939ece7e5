#include "runner/builtin/witness_wide.h"

#include "linalg/wide.h"

/* Without its sign, a number's bits are above those of DBL_MAX only if it is not finite. */
static const int64_t LARGEST_BITS = INT64_C(0x7fefffffffffffff);

INLINE void measure_lanes(const double *state, double *scales, WideBits *margins, size_t at,
                          size_t count) {
  const WideBits size = (WideBits)wide_load(state + at, count) & INT64_MAX;
  wide_store(scales + at, count, wide_larger((Wide)size, wide_load(scales + at, count)));
  *margins |= LARGEST_BITS - size;
}

static bool measure(size_t size, const double *state, double *scales) {
  WideBits margins = {0};
  FOR_EACH_WIDE(0, size, measure_lanes, state, scales, &margins);
  return wide_lanes_set(margins < 0) == 0;
}

const WitnessKernels KERNELS(witness_kernels) = {measure};
