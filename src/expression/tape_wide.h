/* A tape's operations on numbers that follow each other. */
#pragma once

#include "expression/tape.h"
#include "linalg/instructions.h"

typedef double Function(double);

typedef struct {
  void (*run)(Batch batch, const double *first, const double *second, double *results);

  /* Any operation that is not arithmetic, on whole vectors. */
  void (*call)(Operation operation, size_t count, const double *first, const double *second,
               double *results);

  Function *sine, *cosine; /* of one number, with the bits that a lane gets */
} TapeKernels;

DECLARE_KERNELS(TapeKernels, tape_kernels);

/* What a tape takes for a function of one. */
static inline Function *tape_function(Operation operation) {
  return operation == OP_SIN   ? CHOOSE_KERNELS(tape_kernels)->sine
         : operation == OP_COS ? CHOOSE_KERNELS(tape_kernels)->cosine
                               : OPERATIONS[operation].of_one;
}

static inline double tape_operate(Operation operation, double a, double b) {
  return operation == OP_SQRT                         ? sqrt(a)
         : operation == OP_SIN || operation == OP_COS ? tape_function(operation)(a)
                                                      : operation_apply(operation, a, b);
}
