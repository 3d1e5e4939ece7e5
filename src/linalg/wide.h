/* The vector types of the instruction set that a *_wide.c file is being compiled for. Arithmetic
   on them reads as scalar code. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined WIDE_AVX2 || defined WIDE_AVX512
#include <immintrin.h>
#endif

#define FIRST_2(f) f(0), f(1)
#define FIRST_4(f) FIRST_2(f), f(2), f(3)
#define FIRST_8(f) FIRST_4(f), f(4), f(5), f(6), f(7)
#define FIRST_16(f) FIRST_8(f), f(8), f(9), f(10), f(11), f(12), f(13), f(14), f(15)

#if defined WIDE_AVX512
enum { LANES = 8 };
#define EACH_LANE FIRST_8
#define EACH_FLOAT_LANE FIRST_16
#define KERNELS(name) name##_avx512
#elif defined WIDE_AVX2
enum { LANES = 4 };
#define EACH_LANE FIRST_4
#define EACH_FLOAT_LANE FIRST_8
#define KERNELS(name) name##_avx2
#else
enum { LANES = 2 };
#define EACH_LANE FIRST_2
#define EACH_FLOAT_LANE FIRST_4
#define KERNELS(name) name##_baseline
#endif

/* An array from an arena can be seen as Wide if it is a whole number of them; any as LooseWide. */
typedef double Wide __attribute__((vector_size(8 * LANES), may_alias));
typedef double LooseWide __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
typedef int64_t WideBits __attribute__((vector_size(8 * LANES)));

/* Picks lanes of two vectors laid end to end. */
#ifdef __clang__
#define SHUFFLE(Bits, first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)
#else
#define SHUFFLE(Bits, first, second, ...) __builtin_shuffle(first, second, (Bits){__VA_ARGS__})
#endif

/* For functions whose sizes are constants at each call, and loops over those sizes. With a
   sanitizer's checks in every copy, compiling would take minutes. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT: GCC before 14 */
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer) ||                            \
    __has_feature(undefined_behavior_sanitizer)
#define INLINE static inline
#define UNROLLED for
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16") for
#endif

/* GCC would clear an initialised array in memory, slowly, and then keep it there. */
#define CLEAR(array)                                                                               \
  UNROLLED (size_t i_ = 0; i_ < sizeof(array) / sizeof(Wide); i_++)                                \
    (array)[i_] = -(__typeof__((array)[0])) {                                                      \
      0                                                                                            \
    }

/* Calls body(..., at, count) over [begin, end), with a constant count but for the last few. */
#define FOR_EACH_WIDE(begin, end, body, ...)                                                       \
  do {                                                                                             \
    size_t at_ = begin;                                                                            \
    for (; at_ + LANES <= (end); at_ += LANES) {                                                   \
      body(__VA_ARGS__, at_, LANES);                                                               \
    }                                                                                              \
    if (at_ < (end)) {                                                                             \
      body(__VA_ARGS__, at_, (end)-at_);                                                           \
    }                                                                                              \
  } while (0)

/* The lanes from `count` on are zero. */
INLINE Wide wide_load(const double *values, size_t count) {
#define LANE_OR_ZERO(lane) (((lane) == 0 || (lane) + 1 <= count) ? values[lane] : 0)
  if (count == LANES) {
    return *(const LooseWide *)values;
  }
  return (Wide){EACH_LANE(LANE_OR_ZERO)};
}

INLINE void wide_store(double *values, size_t count, Wide wide) {
  if (count == LANES) {
    *(LooseWide *)values = wide;
    return;
  }
  UNROLLED (size_t lane = 0; lane < LANES - 1; lane++) {
    if (lane < count) {
      values[lane] = wide[lane];
    }
  }
}

/* The pairs of numbers at values[places[0]], values[places[2]], ..., one after another. Compilers
   would load them a number at a time. */
INLINE Wide wide_load_pairs(const double *values, const uint32_t *places) {
#if defined WIDE_AVX512
  __m512d pairs = _mm512_castpd128_pd512(_mm_loadu_pd(values + places[0]));
  pairs = _mm512_insertf64x2(pairs, _mm_loadu_pd(values + places[2]), 1);
  pairs = _mm512_insertf64x2(pairs, _mm_loadu_pd(values + places[4]), 2);
  return _mm512_insertf64x2(pairs, _mm_loadu_pd(values + places[6]), 3);
#elif defined WIDE_AVX2
  return _mm256_loadu2_m128d(values + places[2], values + places[0]);
#else
  return wide_load(values + places[0], LANES);
#endif
}

INLINE Wide wide_all(double value) {
  return value - (Wide){0};
}

/* a b + c. With AVX2 or AVX-512 it is certain to round once, as sketch_fuse does. */
INLINE Wide wide_fuse(Wide a, Wide b, Wide c) {
#if defined WIDE_AVX512
  return _mm512_fmadd_pd(a, b, c);
#elif defined WIDE_AVX2
  return _mm256_fmadd_pd(a, b, c);
#else
  return a * b + c;
#endif
}

/* Lane by lane: condition ? a : b */
INLINE Wide wide_choose(WideBits condition, Wide a, Wide b) {
  return (Wide)((condition & (WideBits)a) | (~condition & (WideBits)b));
}

/* a > b ? a : b */
INLINE Wide wide_larger(Wide a, Wide b) {
#if defined WIDE_AVX512
  return _mm512_max_pd(a, b);
#elif defined WIDE_AVX2
  return _mm256_max_pd(a, b);
#else
  return wide_choose(a > b, a, b);
#endif
}

/* A bit for each lane in which the condition holds. */
INLINE unsigned wide_lanes_set(WideBits condition) {
#if defined WIDE_AVX512
  return _mm512_movepi64_mask((__m512i)condition);
#elif defined WIDE_AVX2
  return (unsigned)_mm256_movemask_pd((__m256d)condition);
#else
  return (unsigned)((condition[0] & 1) | (condition[1] & 2));
#endif
}

INLINE double wide_sum(Wide wide) {
  double sum = wide[0];
  UNROLLED (size_t lane = 1; lane < LANES; lane++) {
    sum += wide[lane];
  }
  return sum;
}
