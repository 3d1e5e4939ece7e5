/* What an expression is made of. For this folder alone. */
#pragma once

#include "expression/expression.h"

#include <math.h>
#include <stdint.h>

/* A position in OPERATIONS. Those that code refers to have names. */
typedef enum {
  OP_NUMBER,
  OP_VARIABLE,
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_SQUARE,
  OP_CUBE,
  OP_WHOLE_POWER,
  OP_POWER,
  OP_SQRT,
  OP_SIN,
  OP_COS,
  OP_ABS,
  OP_EXPM1,
  OP_EQUAL,
  OP_PEAK,  /* max(a, |b|), for an a that is not negative; no text can name it */
  OP_FUSED, /* a + b, where b is a product that is not rounded; only for native_loop_create */
} Operation;

/* Where an operation has a corner or a jump. */
typedef enum { KINK_NONE, KINK_AT_ZERO, KINK_AT_EQUALITY, KINK_AT_EACH_STEP } Kink;

/* An operator or a function f(a) or f(a, b). */
typedef struct {
  const char *name;
  double (*of_one)(double);
  double (*of_two)(double, double);
  const char *slopes[2]; /* df/da and df/db, as expressions in a, b and f; NULL for 0 */
  Kink kink;
} OperationRow;

extern const OperationRow OPERATIONS[];
extern const size_t OPERATION_COUNT;

/* By its name in any letter case; OP_NUMBER if there is none. */
Operation operation_find(const char *name, size_t length);

static inline size_t operation_operand_count(Operation operation) {
  return operation <= OP_VARIABLE ? 0 : OPERATIONS[operation].of_one ? 1 : 2;
}

static inline double operation_apply(Operation operation, double a, double b) {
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
  default:
    return OPERATIONS[operation].of_one ? OPERATIONS[operation].of_one(a)
                                        : OPERATIONS[operation].of_two(a, b);
  }
}

typedef struct {
  Operation operation;
  uint32_t variable;
  double number;
} Term;

/* In postfix order, so that no walk over it recurses. */
struct Expression {
  LIST(Term) terms;
};
