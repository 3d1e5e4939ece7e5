/* No operation here holds both a product and a sum, so nothing is fused, and each lane has the bits
   of tape_operate. */
#include "expression/tape_wide.h"

#include "linalg/wide.h"

/* SLEEF's `finz` functions give the same bits at every width, within 3.5 units of the last place.
 */
#if defined WIDE_AVX2 || defined WIDE_AVX512
#include <sleef.h>
#define OF_ONE(name) Sleef_finz_##name##d1_u35purecfma
#if defined WIDE_AVX512
#define OF_LANES(name, a) Sleef_finz_##name##d8_u35avx512f(a)
#else
#define OF_LANES(name, a) Sleef_finz_##name##d4_u35avx2(a)
#endif
#else
#define OF_ONE(name) name
#define OF_LANES(name, a) ((Wide){name((a)[0]), name((a)[1])})
#endif

INLINE Wide apply(Operation operation, Wide a, Wide b) {
  switch (operation) {
  case OP_ADD:
    return a + b;
  case OP_SUBTRACT:
    return a - b;
  case OP_MULTIPLY:
    return a * b;
  case OP_DIVIDE:
    return a / b;
  case OP_SQUARE:
    return a * a;
  case OP_CUBE:
    return a * a * a;
  case OP_SIN:
    return OF_LANES(sin, a);
  case OP_COS:
    return OF_LANES(cos, a);
  default:
    UNROLLED (size_t lane = 0; lane < LANES; lane++) {
      a[lane] = __builtin_sqrt(a[lane]);
    }
    return a;
  }
}

INLINE void run_lanes(Operation operation, Stride stride, const double *first, const double *second,
                      double *results, size_t at) {
  const Wide a = stride == SECOND_ADVANCES ? wide_all(*first) : wide_load(first + at, LANES);
  const Wide b = stride == FIRST_ADVANCES ? wide_all(*second) : wide_load(second + at, LANES);
  wide_store(results + at, LANES, apply(operation, a, b));
}

/* A batch is longer than a vector, and does not read its own results. So the vectors at its ends
   may overlap the others, whose stores are then aligned. */
INLINE void run_strided(Operation operation, Stride stride, size_t count, const double *first,
                        const double *second, double *restrict results) {
  run_lanes(operation, stride, first, second, results, 0);
  for (size_t at = LANES - (uintptr_t)results / sizeof(double) % LANES; at + LANES < count;
       at += LANES) {
    run_lanes(operation, stride, first, second, results, at);
  }
  run_lanes(operation, stride, first, second, results, count - LANES);
}

INLINE void run_operation(Operation operation, Batch batch, const double *first,
                          const double *second, double *results) {
  if (batch.stride == BOTH_ADVANCE) {
    run_strided(operation, BOTH_ADVANCE, batch.count, first, second, results);
  } else if (batch.stride == FIRST_ADVANCES) {
    run_strided(operation, FIRST_ADVANCES, batch.count, first, second, results);
  } else {
    run_strided(operation, SECOND_ADVANCES, batch.count, first, second, results);
  }
}

static void run(Batch batch, const double *first, const double *second, double *results) {
  switch (batch.operation) {
#define CASE(operation)                                                                            \
  case operation:                                                                                  \
    run_operation(operation, batch, first, second, results);                                       \
    break;
    EACH_ARITHMETIC_OPERATION(CASE)
    CASE(OP_SIN)
    CASE(OP_COS)
  default:
    break;
  }
}

static void call(Operation operation, size_t count, const double *first, const double *second,
                 double *results) {
  if (operation == OP_SIN || operation == OP_COS) {
    for (size_t at = 0; at < count; at += LANES) {
      run_lanes(operation == OP_SIN ? OP_SIN : OP_COS, BOTH_ADVANCE, first, first, results, at);
    }
    return;
  }
  for (size_t i = 0; i < count; i++) {
    results[i] = operation_apply(operation, first[i], second[i]);
  }
}

/* SLEEF declares a `const double` result, which to Clang makes another type of function. */
static double sine(double x) {
  return OF_ONE(sin)(x);
}

static double cosine(double x) {
  return OF_ONE(cos)(x);
}

const TapeKernels KERNELS(tape_kernels) = {run, call, sine, cosine};
