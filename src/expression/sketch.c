#include "expression/sketch.h"

static NodeId append(Graph *sketch, Node node) {
  LIST_PUSH(sketch->arena, sketch->nodes, node);
  return (NodeId)sketch->nodes.count - 1;
}

Graph sketch_create(Arena *arena, size_t variable_count) {
  Graph sketch = {.arena = arena, .variable_count = variable_count};
  for (size_t i = 0; i < variable_count; i++) {
    append(&sketch, (Node){.operation = OP_VARIABLE});
  }
  return sketch;
}

NodeId sketch_number(Graph *sketch, double number) {
  return append(sketch, (Node){OP_NUMBER, .number = number});
}

NodeId sketch_apply(Graph *sketch, Operation operation, NodeId a, NodeId b) {
  return append(sketch, (Node){operation, .operands = {a, b}});
}

void sketch_inline(Graph *sketch, const Tape *tape, size_t group, const NodeId *variables,
                   const NodeId *numbers, NodeId *outputs) {
  NodeId *const nodes = NEW(sketch->arena, NodeId, tape->register_count);
  NodeId *next = nodes;
  for (size_t i = 0; i < tape->variable_count; i++) {
    *next++ = variables[i];
  }
  for (size_t i = 0; i < tape->numbers.count; i++) {
    *next++ = numbers[i];
  }
  const Operands *operands = tape->instructions.items;
  for (size_t i = 0; i < tape->groups[group].batch_count; i++) {
    const Batch batch = tape->batches.items[i];
    for (size_t k = 0; k < batch.count; k++, operands++) {
      *next++ =
          sketch_apply(sketch, batch.operation, nodes[operands->first], nodes[operands->second]);
    }
  }
  for (size_t i = 0; i < tape->groups[group].output_count; i++) {
    outputs[i] = nodes[tape->groups[group].registers[i]];
  }
}

Hash sketch_hash(const Graph *sketch, const NodeId *outputs, size_t count) {
  Hash hash = hash_bytes((Hash){0}, outputs, count * sizeof *outputs);
  for (size_t i = 0; i < sketch->nodes.count; i++) {
    const Node node = sketch->nodes.items[i];
    const double identity[] = {node.operation, node.operands[0], node.operands[1], node.number};
    hash = hash_bytes(hash, identity, sizeof identity);
  }
  return hash;
}
