/* Nodes of a graph, compiled to instructions on registers. A tape is constant, but for the machine
   code that stands in for it once it has been used enough. The caller owns the registers. */
#pragma once

#include "expression/graph.h"

#include <stdatomic.h>

/* The operations that a processor has an instruction for. The others call a function. */
#define EACH_ARITHMETIC_OPERATION(f)                                                               \
  f(OP_ADD) f(OP_SUBTRACT) f(OP_MULTIPLY) f(OP_DIVIDE) f(OP_SQUARE) f(OP_CUBE) f(OP_SQRT)

static inline bool operation_is_arithmetic(Operation operation) {
  return (operation >= OP_ADD && operation <= OP_CUBE) || operation == OP_SQRT;
}

/* Those that vector registers can take. */
static inline bool operation_is_wide(Operation operation) {
  return operation_is_arithmetic(operation) || operation == OP_SIN || operation == OP_COS;
}

/* The registers that an instruction reads. Each one writes the next register. */
typedef struct {
  uint32_t first, second;
} Operands;

/* How the operands of a batch follow each other. All but the first fit vector registers. */
typedef enum { SCATTERED, BOTH_ADVANCE, FIRST_ADVANCES, SECOND_ADVANCES } Stride;

/* Instructions of one operation that do not depend on each other. */
typedef struct {
  uint16_t operation, stride;
  uint32_t count;
} Batch;

/* Registers that follow each other. */
typedef struct {
  uint32_t first, count;
} RegisterSpan;

/* Outputs that are wanted together. */
typedef struct {
  size_t batch_count; /* that it takes to reach them, from the start of the tape */
  size_t output_count;
  const uint32_t *registers;
  LIST(RegisterSpan) spans; /* the same registers, if that is much shorter */
} OutputGroup;

enum { MOST_GROUPS = 4 };

/* Where the outputs of each group go; NULL for a group that is not wanted. */
typedef double *const TapeOutputs[MOST_GROUPS];

/* What tape_apply does, with the same bits. The last variable is in its register. */
typedef void NativeCode(const double *variables, const double *numbers, double *registers,
                        TapeOutputs outputs);

/* For one choice of groups. */
typedef struct {
  _Atomic(NativeCode *) code;
  atomic_uint uses; /* counted until code is sought */
} TapeUse;

/* The registers hold the variables, then the numbers, then what is computed. */
typedef struct Tape {
  size_t variable_count, register_count;
  LIST(double) numbers;
  LIST(Operands) instructions;
  LIST(Batch) batches;
  const OutputGroup *groups;
  Hash shape;    /* covers all but the values of the numbers */
  TapeUse *uses; /* by the bits of the groups */
} Tape;

/* The tape does not need the graph afterwards, and uses only its nodes. */
Tape tape_compile(Arena *arena, const Graph *graph, const NodeList *groups, size_t group_count);

/* The last of the groups whose bits are set. */
static inline size_t tape_last_group(unsigned groups) {
  return (size_t)(31 - __builtin_clz(groups | 1));
}

/* tape_apply, while there is no code for those groups. */
void tape_interpret(const Tape *tape, unsigned groups, const double *variables, double *registers,
                    TapeOutputs outputs);

/* The last variable is given apart, since it is mostly the time. `variables` may be `registers`,
   which are undefined afterwards. No output may overlap either. */
static inline void tape_apply(const Tape *tape, const double *variables, double last_variable,
                              double *registers, TapeOutputs outputs) {
  const unsigned groups =
      (outputs[0] ? 1U : 0) | (outputs[1] ? 2U : 0) | (outputs[2] ? 4U : 0) | (outputs[3] ? 8U : 0);
  NativeCode *const code = atomic_load_explicit(&tape->uses[groups].code, memory_order_acquire);
  registers[tape->variable_count - 1] = last_variable;
  if (code) {
    code(variables, tape->numbers.items, registers, outputs);
  } else {
    tape_interpret(tape, groups, variables, registers, outputs);
  }
}
