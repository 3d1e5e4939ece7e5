#include "expression/native/loop.h"

#include "expression/native/emit.h"
#include "expression/native/routines.h"

#include <string.h>

/* A small step is one chain of operations, each waiting for the last. So many chains keep the
   processor busy, and still fit its registers. A call empties those anyway, and takes longer. */
enum { MOST_COPIES = 4, MOST_COPIES_WITH_CALLS = 8 };

typedef struct {
  const Graph *sketch;
  const NodeId *next;
  size_t changing_count, width, part;
  bool is_preparation; /* the code for what comes before the loop, rather than for the loop */
} Source;

/* Of a node. */
typedef struct {
  bool is_needed, changes, is_in_turn;
  NodeId last_use;
  ValueId before, in_turn; /* in the block before the loop, and in the loop's */
  Address address;         /* of a variable or a number */
} Role;

typedef struct {
  Source source;
  Assembler assembler;
  Block before, turn;
  Role *roles;
} Writer;

static size_t part_of(const Graph *sketch, size_t width) {
  bool has_calls = false;
  for (size_t id = 0; id < sketch->nodes.count; id++) {
    const Operation operation = sketch->nodes.items[id].operation;
    has_calls |= operation > OP_VARIABLE && block_calls(operation);
  }
  const size_t lanes = width > 1 ? routine_lanes() : 1;
  size_t part = lanes * (has_calls ? MOST_COPIES_WITH_CALLS : MOST_COPIES);
  while (width % part != 0) {
    part -= lanes;
  }
  return part;
}

size_t native_loop_width(size_t run_count) {
  const size_t lanes = routine_lanes();
  if (lanes == 0 || run_count == 1) {
    return lanes > 0;
  }
  const size_t unit = run_count > MOST_COPIES * lanes ? MOST_COPIES * lanes : lanes;
  return (run_count + unit - 1) / unit * unit;
}

/* Gives how many there are. A fused sum takes the factors of its product, and then its addend. */
static size_t find_operands(const Node *nodes, NodeId id, NodeId operands[3]) {
  const Node node = nodes[id], pair = node.operation == OP_FUSED ? nodes[node.operands[1]] : node;
  operands[0] = pair.operands[0];
  operands[1] = pair.operands[1];
  operands[2] = node.operands[0];
  return node.operation == OP_FUSED ? 3 : node.operation > OP_VARIABLE ? 2 : 0;
}

static Role *find_roles(Arena *arena, const Source *source) {
  const Node *const nodes = source->sketch->nodes.items;
  const NodeId count = (NodeId)source->sketch->nodes.count;
  Role *const roles = NEW(arena, Role, count);
  for (NodeId i = 0; i < source->changing_count; i++) {
    roles[source->next[i]].is_needed |= source->next[i] != i;
  }
  for (NodeId id = count; id-- > 0;) {
    NodeId operands[3];
    const size_t operand_count = roles[id].is_needed ? find_operands(nodes, id, operands) : 0;
    for (size_t k = 0; k < operand_count; k++) {
      Role *const operand = &roles[operands[k]];
      operand->is_needed = true;
      operand->last_use = operand->last_use > id ? operand->last_use : id;
    }
  }
  int32_t number_count = 0;
  for (NodeId id = 0; id < count; id++) {
    if (nodes[id].operation == OP_NUMBER) {
      roles[id].address = (Address){POINTER_NUMBERS, .is_shared = true,
                                    .offset = number_count++ * (int32_t)sizeof(double)};
    } else if (nodes[id].operation == OP_VARIABLE) {
      roles[id].address =
          (Address){POINTER_VARIABLES, .offset = (int32_t)(id * source->width * sizeof(double))};
      roles[id].changes = id < source->changing_count;
    } else {
      roles[id].changes =
          roles[nodes[id].operands[0]].changes || roles[nodes[id].operands[1]].changes;
    }
  }
  return roles;
}

/* What follows from constants alone is computed once, and stays in the scratch. */
static ValueId in_turn(Writer *writer, NodeId id) {
  Role *const role = &writer->roles[id];
  if (!role->is_in_turn) {
    if (writer->source.sketch->nodes.items[id].operation > OP_VARIABLE) {
      role->address = x86_reserve(&writer->assembler, writer->turn.copies);
      block_store(&writer->before, role->before, role->address);
    }
    role->in_turn = block_input(&writer->turn, role->address);
    role->is_in_turn = true;
  }
  return role->in_turn;
}

static void add_node(Writer *writer, NodeId id) {
  const Node *const nodes = writer->source.sketch->nodes.items;
  Role *const role = &writer->roles[id];
  NodeId operands[3];
  ValueId values[3] = {0};
  const size_t count = find_operands(nodes, id, operands);
  for (size_t k = 0; k < count; k++) {
    values[k] = role->changes ? in_turn(writer, operands[k]) : writer->roles[operands[k]].before;
  }
  if (count == 0) {
    role->before = block_input(&writer->before, role->address);
    return;
  }
  Block *const block = role->changes ? &writer->turn : &writer->before;
  *(role->changes ? &role->in_turn : &role->before) =
      count == 3 ? block_fuse(block, values[0], values[1], values[2])
                 : block_compute(block, nodes[id].operation, values[0], values[1]);
  role->is_in_turn = role->changes;
}

/* Where a variable gets its next value: in a register at the end of the turn, or else in memory
   after the node `after`, from which on the old one is not needed. */
typedef struct {
  NodeId variable, after;
  bool is_carried, is_copied;
  ValueId copy;
} Assignment;

static ValueId assigned_value(Writer *writer, const Assignment *assignment) {
  const NodeId next = writer->source.next[assignment->variable];
  return assignment->is_copied         ? assignment->copy
         : writer->roles[next].changes ? writer->roles[next].in_turn
                                       : block_copy(&writer->turn, in_turn(writer, next));
}

static void add_nodes(Writer *writer) {
  const Source *const source = &writer->source;
  const Role *const roles = writer->roles;
  size_t room = emit_most_carried(&writer->turn, &writer->assembler);
  LIST(Assignment) assignments = {0};
  for (NodeId i = 0; i < source->changing_count; i++) {
    const NodeId next = source->next[i], last_use = roles[i].last_use;
    if (next != i) {
      /* One variable's old value may be another's next, so that is copied before any is stored. */
      const bool is_copied = next < source->changing_count;
      const Assignment assignment = {
          i, next > last_use ? next : last_use, room > 0 && roles[i].is_needed, is_copied,
          is_copied ? block_copy(&writer->turn, in_turn(writer, next)) : 0};
      room -= assignment.is_carried;
      LIST_PUSH(writer->turn.arena, assignments, assignment);
    }
  }
  for (NodeId id = 0; id < source->sketch->nodes.count; id++) {
    if (roles[id].is_needed) {
      add_node(writer, id);
    }
    for (size_t i = 0; i < assignments.count; i++) {
      const Assignment *const assignment = &assignments.items[i];
      if (assignment->after == id) {
        const ValueId value = assigned_value(writer, assignment);
        if (assignment->is_carried) {
          block_carry(&writer->turn, in_turn(writer, assignment->variable), value);
        } else {
          block_store(&writer->turn, value, roles[assignment->variable].address);
        }
      }
    }
  }
}

static Routine write_loop(Arena *arena, const void *context) {
  const Source *const source = context;
  const size_t lanes = source->width > 1 ? routine_lanes() : 1;
  const Block empty = {arena, lanes, .copies = source->part / lanes};
  Writer writer = {*source, routine_start(arena, 0, 0), empty, empty, find_roles(arena, source)};
  x86_set_lanes(&writer.assembler, lanes);
  add_nodes(&writer);
  if (source->is_preparation) {
    emit_block(&writer.before, &writer.assembler);
  } else {
    emit_loop(&writer.turn, &writer.assembler);
  }
  return routine_finish(&writer.assembler);
}

/* Covers all but the numbers, which it writes in their order. */
static Hash take_numbers(Arena *arena, const Source *source, double *numbers) {
  const size_t count = source->sketch->nodes.count;
  uint32_t(*const shape)[3] = arena_allocate(arena, count, sizeof *shape);
  for (size_t id = 0; id < count; id++) {
    const Node node = source->sketch->nodes.items[id];
    shape[id][0] = node.operation;
    shape[id][1] = node.operands[0];
    shape[id][2] = node.operands[1];
    if (node.operation == OP_NUMBER) {
      *numbers++ = node.number;
    }
  }
  const Hash hash =
      hash_bytes(hash_number((Hash){0}, (double)source->width), shape, count * sizeof *shape);
  return hash_bytes(hash, source->next, source->changing_count * sizeof *source->next);
}

/* ISO C has no cast to a function's pointer. */
static LoopCode *code_of(Routine routine) {
  LoopCode *code = NULL;
  memcpy(&code, &routine.code, sizeof code);
  return code;
}

NativeLoop native_loop_create(Arena *arena, const Graph *sketch, const NodeId *next,
                              size_t changing_count, double *rows, size_t width) {
  Source source = {sketch, next, changing_count, width, part_of(sketch, width), false};
  NativeLoop loop = {
      .width = width, .part = source.part, .numbers = NEW(arena, double, sketch->nodes.count)};
  const Hash shape = take_numbers(arena, &source, loop.numbers);
  const Routine turns = routine_find(shape, write_loop, &source);
  source.is_preparation = true;
  const Routine preparation = routine_find(hash_text(shape, "preparation"), write_loop, &source);
  if (turns.code && preparation.code) {
    loop.rows = rows;
    loop.scratch_size = turns.scratch_size > preparation.scratch_size ? turns.scratch_size
                                                                      : preparation.scratch_size;
    loop.scratch = NEW(arena, double, width / loop.part * loop.scratch_size);
    loop.code = code_of(preparation);
    native_loop_run(&loop, 1);
    loop.code = code_of(turns);
  }
  return loop;
}
