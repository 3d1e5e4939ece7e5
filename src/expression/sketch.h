/* A sketch is a graph that keeps each operation as it is given. So its tape rounds exactly as the
   code that it copies does. Only these functions, tape_compile and native_loop_create take one. */
#pragma once

#include "expression/tape.h"

Graph sketch_create(Arena *arena, size_t variable_count);

NodeId sketch_number(Graph *sketch, double number);
NodeId sketch_apply(Graph *sketch, Operation operation, NodeId a, NodeId b);

static inline NodeId sketch_multiply(Graph *sketch, NodeId a, NodeId b) {
  return sketch_apply(sketch, OP_MULTIPLY, a, b);
}

static inline NodeId sketch_scale(Graph *sketch, double factor, NodeId a) {
  return factor == 1 ? a : sketch_multiply(sketch, sketch_number(sketch, factor), a);
}

/* a b + c, with one rounding. */
static inline NodeId sketch_fuse(Graph *sketch, NodeId a, NodeId b, NodeId c) {
  return sketch_apply(sketch, OP_FUSED, c, sketch_multiply(sketch, a, b));
}

/* Adds what tape_apply does for that group, with these nodes for the tape's variables and numbers,
   and writes the nodes of its outputs. */
void sketch_inline(Graph *sketch, const Tape *tape, size_t group, const NodeId *variables,
                   const NodeId *numbers, NodeId *outputs);

/* Covers the nodes and those outputs. */
Hash sketch_hash(const Graph *sketch, const NodeId *outputs, size_t count);
