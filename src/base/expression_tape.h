/* Nodes of a graph, compiled to instructions on a few registers. A tape is constant: the caller
   owns the registers. */
#pragma once

#include "base/expression_graph.h"

typedef struct {
  Operation operation;
  uint32_t result, first, second;
} Instruction;

/* The registers hold the variables, then the numbers, then what is computed. */
typedef struct {
  size_t variable_count, register_count;
  LIST(double) numbers;
  LIST(Instruction) instructions;
  const uint32_t *outputs; /* the register of each */
  const size_t *lengths;   /* how many instructions it takes to reach each */
} Tape;

/* The tape does not need the graph afterwards. */
Tape tape_compile(Arena *arena, Graph *graph, const NodeList *outputs);

/* Computes the first `output_count` outputs, and no more. The caller has set the variables. */
static inline void tape_run(const Tape *tape, size_t output_count, double *registers) {
  for (size_t i = 0; i < tape->numbers.count; i++) {
    registers[tape->variable_count + i] = tape->numbers.items[i];
  }
  for (size_t i = 0; i < tape->lengths[output_count - 1]; i++) {
    const Instruction *const step = &tape->instructions.items[i];
    registers[step->result] =
        operation_apply(step->operation, registers[step->first], registers[step->second]);
  }
}

static inline void tape_read(const Tape *tape, const double *registers, size_t first_output,
                             size_t count, double *values) {
  for (size_t i = 0; i < count; i++) {
    values[i] = registers[tape->outputs[first_output + i]];
  }
}
