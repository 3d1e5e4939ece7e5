#include "base/expression_tape.h"

typedef struct {
  Arena *arena;
  const Graph *graph;
  Tape *tape;
  uint32_t *registers; /* of each node */
  uint32_t *uses_left; /* of each node; an output always has one left */
  NodeList free_registers;
} Compiler;

static void release(Compiler *compiler, NodeId id) {
  if (--compiler->uses_left[id] == 0 && compiler->graph->nodes.items[id].operation > OP_VARIABLE) {
    LIST_PUSH(compiler->graph->arena, compiler->free_registers, compiler->registers[id]);
  }
}

static void emit(Compiler *compiler, NodeId id) {
  const Node node = compiler->graph->nodes.items[id];
  uint32_t *const registers = compiler->registers;
  NodeList *const unused = &compiler->free_registers;
  release(compiler, node.operands[0]);
  release(compiler, node.operands[1]);
  registers[id] = unused->count > 0 ? unused->items[--unused->count]
                                    : (uint32_t)compiler->tape->register_count++;
  LIST_PUSH(compiler->arena, compiler->tape->instructions,
            (Instruction){node.operation, registers[id], registers[node.operands[0]],
                          registers[node.operands[1]]});
}

/* Gives the variables and numbers their registers, and counts the uses of every node. */
static void survey(Compiler *compiler, const NodeList *order) {
  Tape *const tape = compiler->tape;
  for (size_t i = 0; i < order->count; i++) {
    const NodeId id = order->items[i];
    const Node node = compiler->graph->nodes.items[id];
    if (node.operation == OP_VARIABLE) {
      compiler->registers[id] = id;
    } else if (node.operation == OP_NUMBER) {
      compiler->registers[id] = (uint32_t)tape->register_count++;
      LIST_PUSH(compiler->arena, tape->numbers, node.number);
    } else {
      compiler->uses_left[node.operands[0]]++;
      compiler->uses_left[node.operands[1]]++;
    }
  }
}

Tape tape_compile(Arena *arena, Graph *graph, const NodeList *outputs) {
  uint32_t *const output_registers = NEW(arena, uint32_t, outputs->count);
  size_t *const lengths = NEW(arena, size_t, outputs->count);
  Tape tape = {graph->variable_count, graph->variable_count, .outputs = output_registers,
               .lengths = lengths};
  Compiler compiler = {arena, graph, &tape, NEW(graph->arena, uint32_t, graph->nodes.count),
                       .uses_left = NEW(graph->arena, uint32_t, graph->nodes.count)};
  NodeList order = {0};
  size_t *const ends = NEW(graph->arena, size_t, outputs->count);
  graph_start_visit(graph);
  for (size_t k = 0; k < outputs->count; k++) {
    graph_reach(graph, outputs->items[k], &order);
    ends[k] = order.count;
    compiler.uses_left[outputs->items[k]]++;
  }
  survey(&compiler, &order);
  for (size_t k = 0, i = 0; k < outputs->count; k++) {
    for (; i < ends[k]; i++) {
      if (graph->nodes.items[order.items[i]].operation > OP_VARIABLE) {
        emit(&compiler, order.items[i]);
      }
    }
    output_registers[k] = compiler.registers[outputs->items[k]];
    lengths[k] = tape.instructions.count;
  }
  return tape;
}
