/* Within a group, instructions go by their depth, then by their operation, and then by where their
   operands are. So the like terms of a long sum, such as a chain's springs, read and write
   registers that follow each other, and are computed in vectors. No order changes any bit. */
#include "expression/tape.h"

#include <stdlib.h>

enum { SHORTEST_VECTOR = 12, UNREACHED = UINT16_MAX };

#define UNPLACED UINT32_MAX

/* What is known of each node. */
typedef struct {
  uint32_t place; /* its register */
  uint32_t depth, uses;
  uint16_t group; /* the first that needs it */
} Survey;

/* An instruction on its way to its place. */
typedef struct {
  uint64_t major, minor; /* to sort by */
  NodeId node;
} Pending;

typedef struct {
  Arena *arena;
  const Node *nodes;
  Survey *surveys;
  Tape tape;
} Compiler;

static int compare_pending(const void *first, const void *second) {
  const Pending *const a = first, *const b = second;
  if (a->major != b->major) {
    return a->major < b->major ? -1 : 1;
  }
  return a->minor != b->minor ? (a->minor < b->minor ? -1 : 1)
                              : (a->node > b->node) - (a->node < b->node);
}

/* Operands come before their node, so one pass from the end reaches all that is needed. */
static void find_groups(const Compiler *compiler, size_t node_count, const NodeList *groups,
                        size_t group_count) {
  Survey *const surveys = compiler->surveys;
  for (size_t id = 0; id < node_count; id++) {
    surveys[id].group = UNREACHED;
  }
  for (size_t group = group_count; group-- > 0;) {
    for (size_t k = 0; k < groups[group].count; k++) {
      surveys[groups[group].items[k]].group = (uint16_t)group;
    }
  }
  for (size_t id = node_count; id-- > 0;) {
    const Node *const node = &compiler->nodes[id];
    for (size_t k = 0; k < 2 && node->operation > OP_VARIABLE && surveys[id].group != UNREACHED;
         k++) {
      Survey *const operand = &surveys[node->operands[k]];
      operand->group = surveys[id].group < operand->group ? surveys[id].group : operand->group;
      operand->uses += operand->group == surveys[id].group;
    }
  }
}

/* A number gets its register when it is first asked for. So those that differ along a chain, such
   as its stiffnesses, follow each other too. */
static uint32_t place_of(Compiler *compiler, NodeId id) {
  Tape *const tape = &compiler->tape;
  if (compiler->surveys[id].place == UNPLACED) {
    compiler->surveys[id].place = (uint32_t)(tape->variable_count + tape->numbers.count);
    LIST_PUSH(compiler->arena, tape->numbers, compiler->nodes[id].number);
  }
  return compiler->surveys[id].place;
}

/* Keeps registers for the variables and the numbers, and lists the other nodes in the order of
   group, depth and operation. */
static size_t list_instructions(Compiler *compiler, size_t node_count, Pending *pending) {
  Survey *const surveys = compiler->surveys;
  size_t count = 0;
  for (NodeId id = 0; id < node_count; id++) {
    const Node *const node = &compiler->nodes[id];
    if (node->operation == OP_VARIABLE) {
      surveys[id].place = id;
    } else if (surveys[id].group != UNREACHED && node->operation == OP_NUMBER) {
      compiler->tape.register_count++;
      surveys[id].place = UNPLACED;
      if (surveys[id].uses >= SHORTEST_VECTOR) {
        place_of(compiler, id);
      }
    } else if (surveys[id].group != UNREACHED) {
      const uint32_t first = surveys[node->operands[0]].depth,
                     second = surveys[node->operands[1]].depth;
      surveys[id].depth = 1 + (first > second ? first : second);
      const uint64_t major =
          (uint64_t)surveys[id].group << 48 | (uint64_t)surveys[id].depth << 16 | node->operation;
      pending[count++] = (Pending){major, 0, id};
    }
  }
  qsort(pending, count, sizeof *pending, compare_pending);
  return count;
}

/* Like instructions share an operand that many use, or else the distance between their operands.
   Numbers without a place yet count as one that is shared. */
static Pending rank_by_operands(const Compiler *compiler, NodeId id) {
  const NodeId *const nodes = compiler->nodes[id].operands;
  const Operands places = {compiler->surveys[nodes[0]].place, compiler->surveys[nodes[1]].place};
  const bool shares_first =
      places.first == UNPLACED || compiler->surveys[nodes[0]].uses >= SHORTEST_VECTOR;
  const bool shares_second =
      places.second == UNPLACED || compiler->surveys[nodes[1]].uses >= SHORTEST_VECTOR;
  if (shares_first == shares_second) {
    return (Pending){(uint32_t)(places.first - places.second), places.first, id};
  }
  return shares_first ? (Pending){UINT64_C(1) << 32 | places.first, places.second, id}
                      : (Pending){UINT64_C(2) << 32 | places.second, places.first, id};
}

static Stride stride_between(Operands before, Operands after) {
  const uint32_t first = after.first - before.first, second = after.second - before.second;
  if (first > 1 || second > 1 || first + second == 0) {
    return SCATTERED;
  }
  return first == second ? BOTH_ADVANCE : (first == 1 ? FIRST_ADVANCES : SECOND_ADVANCES);
}

/* The longest batch that the instructions start with. */
static Batch find_batch(Operation operation, const Operands *operands, size_t count) {
  const Stride stride = count > 1 && operation_is_wide(operation)
                            ? stride_between(operands[0], operands[1])
                            : SCATTERED;
  uint32_t length = 1;
  while (stride != SCATTERED && length < count &&
         stride_between(operands[length - 1], operands[length]) == stride) {
    length++;
  }
  return length >= SHORTEST_VECTOR ? (Batch){(uint16_t)operation, (uint16_t)stride, length}
                                   : (Batch){(uint16_t)operation, SCATTERED, 1};
}

/* Emits instructions of one group, depth and operation. */
static void emit(Compiler *compiler, Pending *pending, size_t count) {
  Tape *const tape = &compiler->tape;
  if (count >= SHORTEST_VECTOR) {
    for (size_t i = 0; i < count; i++) {
      pending[i] = rank_by_operands(compiler, pending[i].node);
    }
    qsort(pending, count, sizeof *pending, compare_pending);
  }
  for (size_t i = 0; i < count; i++) {
    const NodeId *const nodes = compiler->nodes[pending[i].node].operands;
    const uint32_t first = place_of(compiler, nodes[0]);
    LIST_PUSH(compiler->arena, tape->instructions, (Operands){first, place_of(compiler, nodes[1])});
    compiler->surveys[pending[i].node].place = (uint32_t)tape->register_count++;
  }
  const Operation operation = compiler->nodes[pending->node].operation;
  const Operands *const operands = tape->instructions.items + tape->instructions.count - count;
  for (size_t i = 0; i < count;) {
    const Batch batch = find_batch(operation, operands + i, count - i);
    if (i > 0 && batch.stride == SCATTERED &&
        tape->batches.items[tape->batches.count - 1].stride == SCATTERED) {
      tape->batches.items[tape->batches.count - 1].count++;
    } else {
      LIST_PUSH(compiler->arena, tape->batches, batch);
    }
    i += batch.count;
  }
}

static OutputGroup locate_outputs(Compiler *compiler, const NodeList *nodes) {
  uint32_t *const registers = NEW(compiler->arena, uint32_t, nodes->count);
  size_t span_count = 0;
  for (size_t k = 0; k < nodes->count; k++) {
    registers[k] = place_of(compiler, nodes->items[k]);
    span_count += k == 0 || registers[k] != registers[k - 1] + 1;
  }
  OutputGroup group = {compiler->tape.batches.count, nodes->count, registers, {0}};
  for (size_t k = 0; k < nodes->count && SHORTEST_VECTOR * span_count <= nodes->count; k++) {
    if (k == 0 || registers[k] != registers[k - 1] + 1) {
      LIST_PUSH(compiler->arena, group.spans, (RegisterSpan){registers[k], 0});
    }
    group.spans.items[group.spans.count - 1].count++;
  }
  return group;
}

static Hash hash_shape(const Tape *tape, size_t group_count) {
  const size_t counts[] = {tape->variable_count, tape->register_count - tape->instructions.count};
  Hash hash = hash_bytes((Hash){0}, counts, sizeof counts);
  hash = hash_bytes(hash, tape->instructions.items, tape->instructions.count * sizeof(Operands));
  hash = hash_bytes(hash, tape->batches.items, tape->batches.count * sizeof(Batch));
  for (const OutputGroup *group = tape->groups; group < tape->groups + group_count; group++) {
    hash = hash_bytes(hash, group->registers, group->output_count * sizeof(uint32_t));
  }
  return hash;
}

Tape tape_compile(Arena *arena, const Graph *graph, const NodeList *groups, size_t group_count) {
  Arena scratch = {0};
  OutputGroup *const outputs = NEW(arena, OutputGroup, group_count);
  Compiler compiler = {arena,
                       graph->nodes.items,
                       NEW(&scratch, Survey, graph->nodes.count),
                       {graph->variable_count, graph->variable_count, .groups = outputs}};
  compiler.tape.uses = NEW(arena, TapeUse, (size_t)1 << group_count);
  find_groups(&compiler, graph->nodes.count, groups, group_count);
  Pending *const pending = NEW(&scratch, Pending, graph->nodes.count);
  const size_t count = list_instructions(&compiler, graph->nodes.count, pending);
  for (size_t group = 0, start = 0; group < group_count; group++) {
    for (size_t end = start; end < count && compiler.surveys[pending[end].node].group == group;
         start = end) {
      while (end < count && pending[end].major == pending[start].major) {
        end++;
      }
      emit(&compiler, pending + start, end - start);
    }
    outputs[group] = locate_outputs(&compiler, &groups[group]);
  }
  compiler.tape.shape = hash_shape(&compiler.tape, group_count);
  arena_free(&scratch);
  return compiler.tape;
}
