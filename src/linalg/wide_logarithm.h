#pragma once

#include "linalg/wide.h"

#include <math.h>

/* log(1 + x) to a few units in the last place, and NaN unless 1 + x > 0. The C library has no
   portable vector form of it.

   1 + x = 2^e m with m within sqrt 2 of 1, and log m = 2 atanh s with s = (m - 1) / (m + 1). */
INLINE Wide wide_log1p(Wide x) {
  const WideBits root_half = (WideBits)wide_all(M_SQRT1_2);
  const WideBits one = (WideBits)wide_all(1);
  const WideBits is_defined = x > -1;
  const WideBits sum = (WideBits)(1 + x) & is_defined;
  const WideBits biased = (sum + (one - root_half)) & ~((INT64_C(1) << 52) - 1);
  const Wide scale = (Wide)((one - biased) + one); /* 2^-e */
  /* Under the exponent of 2^52, an integer's bits read as that integer plus 2^52. */
  const Wide exponent = (Wide)(biased >> 52 | (WideBits)wide_all(0x1p52)) - (0x1p52 + 1023);
  const Wide excess = x * scale + (scale - 1);
  const Wide s = excess / (2 + excess);
  const Wide square = s * s;
  const Wide fourth = square * square;
  Wide even = wide_all(2. / 17);
  Wide odd = wide_all(2. / 19);
  UNROLLED (int k = 13; k > 0; k -= 4) {
    even = even * fourth + 2. / k;
    odd = odd * fourth + 2. / (k + 2);
  }
  const Wide logarithm = exponent * M_LN2 + s * (even + square * odd);
  return (Wide)((WideBits)logarithm | ~is_defined);
}
