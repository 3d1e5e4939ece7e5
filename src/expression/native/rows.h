/* Outputs of a tape that are alike, such as the forces along a chain, are a row: each is computed
   as the one before it, from the registers that follow. One loop can then take them in vectors. */
#pragma once

#include "expression/tape.h"

typedef struct {
  Arena *arena;
  const Tape *tape;
  const Batch **batches; /* of each register that is computed */
  uint32_t *ends;        /* for each register: one past the last of its kind that follows it */
  uint32_t *visits, visit;
  NodeList reached;
} RowFinder;

RowFinder row_finder_create(Arena *arena, const Tape *tape);

/* The length of the row that these outputs start with; 1 if it is too short for a loop. */
size_t row_length(RowFinder *finder, const uint32_t *registers, size_t count);

static inline size_t tape_first_result(const Tape *tape) {
  return tape->variable_count + tape->numbers.count;
}

static inline Operands tape_operands_at(const Tape *tape, size_t place) {
  return tape->instructions.items[place - tape_first_result(tape)];
}
