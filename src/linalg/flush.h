#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* Far from the diagonal a factor decays into subnormal numbers, which x86 takes a hundred times
   longer over. Sets the flags that flush them, and gives those to restore. */
static inline unsigned swap_flush_flags(unsigned flags) {
#ifdef __SSE__
  enum { FLUSH_RESULTS = 0x8000, FLUSH_OPERANDS = 0x40 };
  const unsigned flush = FLUSH_RESULTS | FLUSH_OPERANDS;
  const unsigned former = _mm_getcsr();
  _mm_setcsr((former & ~flush) | (flags & flush));
  return former;
#else
  return flags;
#endif
}
