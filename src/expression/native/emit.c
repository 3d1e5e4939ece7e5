/* Where registers run out, the value that is needed latest gives up its own (Belady, IBM Systems
   Journal 5, 1966). Each operation stays one instruction, so no rounding changes. */
#include "expression/native/emit.h"

#include "expression/tape_wide.h"

#define NEVER UINT32_MAX
#define NO_VALUE UINT32_MAX

enum { MOST_VECTORS = 32 };

static int vector_count(const Assembler *assembler) {
  return assembler->has_avx512 ? MOST_VECTORS : MOST_VECTORS / 2;
}

size_t emit_most_carried(const Block *block, const Assembler *assembler) {
  return (size_t)vector_count(assembler) * 3 / 4 / block->copies;
}

/* The actions that next read an action's operands and its result. */
typedef struct {
  uint32_t operands[OPERANDS], result;
} NextUses;

typedef struct {
  const Block *block;
  Assembler *assembler;
  Value *values;
  NextUses *next_uses;
  ValueId holders[MOST_VECTORS];
  int vector_count;
} Emitter;

static Emitter start_emitter(const Block *block, Assembler *assembler) {
  Emitter emitter = {
      block, assembler,
      arena_copy(block->arena, block->values.items, block->values.count, sizeof(Value)),
      NEW(block->arena, NextUses, block->actions.count), .vector_count = vector_count(assembler)};
  Value *const values = emitter.values;
  for (size_t i = 0; i < block->values.count; i++) {
    values[i].next_use = NEVER;
  }
  for (size_t i = 0; i < block->carries.count; i++) {
    values[block->carries.items[i].next].next_use = (uint32_t)block->actions.count;
  }
  for (size_t i = block->actions.count; i-- > 0;) {
    const Action *const action = &block->actions.items[i];
    emitter.next_uses[i].result = values[action->result].next_use;
    for (size_t k = 0; k < OPERANDS; k++) {
      emitter.next_uses[i].operands[k] = values[action->operands[k]].next_use;
    }
    for (size_t k = 0; k < OPERANDS; k++) {
      values[action->operands[k]].next_use = (uint32_t)i;
    }
  }
  for (size_t i = 0; i < MOST_VECTORS; i++) {
    emitter.holders[i] = NO_VALUE;
  }
  return emitter;
}

static void hold(Emitter *emitter, int vector, ValueId value) {
  emitter->holders[vector] = value;
  emitter->values[value].now.vector = vector;
}

static void release(Emitter *emitter, Value *value) {
  if (value->now.vector != IN_MEMORY) {
    emitter->holders[value->now.vector] = NO_VALUE;
    value->now.vector = IN_MEMORY;
  }
}

/* The copies of a value get their room together, so that one call can take them all. */
static Address address_of(Emitter *emitter, Value *value) {
  if (!value->has_address) {
    const Address first = x86_reserve(emitter->assembler, emitter->block->copies);
    Value *const copies = value - value->copy;
    for (size_t k = 0; k < emitter->block->copies; k++) {
      copies[k].now.address = block_address_of_copy(emitter->block, first, k);
      copies[k].has_address = true;
    }
  }
  return value->now.address;
}

static void store(Emitter *emitter, Value *value) {
  if (!value->is_stored) {
    x86_store(emitter->assembler, address_of(emitter, value), value->now.vector);
    value->is_stored = true;
  }
}

static void spill(Emitter *emitter, int vector) {
  if (emitter->holders[vector] != NO_VALUE) {
    Value *const value = &emitter->values[emitter->holders[vector]];
    store(emitter, value);
    release(emitter, value);
  }
}

static bool is_free(const Emitter *emitter, int vector) {
  return vector != IN_MEMORY && emitter->holders[vector] == NO_VALUE;
}

static int first_free(const Emitter *emitter) {
  for (int vector = 0; vector < emitter->vector_count; vector++) {
    if (is_free(emitter, vector)) {
      return vector;
    }
  }
  return IN_MEMORY;
}

static int claim(Emitter *emitter) {
  int latest = first_free(emitter);
  if (latest != IN_MEMORY) {
    return latest;
  }
  uint32_t latest_use = 0;
  for (int vector = 0; vector < emitter->vector_count; vector++) {
    const uint32_t use = emitter->values[emitter->holders[vector]].next_use;
    latest = use >= latest_use ? vector : latest;
    latest_use = use >= latest_use ? use : latest_use;
  }
  spill(emitter, latest);
  return latest;
}

static int fetch(Emitter *emitter, ValueId id) {
  const Value *const value = &emitter->values[id];
  if (value->now.vector == IN_MEMORY) {
    const int vector = claim(emitter);
    x86_load(emitter->assembler, vector, value->now);
    hold(emitter, vector, id);
  }
  return value->now.vector;
}

/* Frees the registers of operands that have had their last use. */
static void retire(Emitter *emitter, size_t at) {
  const Action *const action = &emitter->block->actions.items[at];
  for (size_t k = 0; k < OPERANDS; k++) {
    Value *const value = &emitter->values[action->operands[k]];
    value->next_use = emitter->next_uses[at].operands[k];
    if (value->next_use == NEVER) {
      release(emitter, value);
    }
  }
  emitter->values[action->result].next_use = emitter->next_uses[at].result;
}

/* Gives the register of the first operand. The second may stay in memory, so they trade places if
   that saves a load. */
static int fetch_pair(Emitter *emitter, size_t at, ValueId *second) {
  const Action *const action = &emitter->block->actions.items[at];
  const Assembler *const assembler = emitter->assembler;
  const bool commutes = action->operation == OP_ADD || action->operation == OP_MULTIPLY ||
                        action->operation == OP_FUSED;
  const bool swaps = commutes && emitter->values[action->operands[0]].now.vector == IN_MEMORY &&
                     !block_shares(emitter->block, action->operands[1]);
  const int first = fetch(emitter, action->operands[swaps]);
  *second = action->operands[!swaps];
  const bool is_wanted_again = emitter->next_uses[at].operands[!swaps] != NEVER;
  if (assembler->lanes > 1 && ((block_shares(emitter->block, *second) && !assembler->has_avx512) ||
                               (is_wanted_again && first_free(emitter) != IN_MEMORY))) {
    fetch(emitter, *second);
  }
  return first;
}

static void emit_arithmetic(Emitter *emitter, size_t at) {
  static const Arithmetic INSTRUCTIONS[] = {[OP_ADD] = X86_ADD,
                                            [OP_SUBTRACT] = X86_SUBTRACT,
                                            [OP_MULTIPLY] = X86_MULTIPLY,
                                            [OP_DIVIDE] = X86_DIVIDE,
                                            [OP_SQRT] = X86_SQRT};
  Assembler *const assembler = emitter->assembler;
  const Action *const action = &emitter->block->actions.items[at];
  ValueId second = 0;
  const int a = fetch_pair(emitter, at, &second);
  const bool needs_third = action->operation == OP_PEAK && !assembler->has_avx512;
  const int third = needs_third ? claim(emitter) : IN_MEMORY;
  const Location b = emitter->values[second].now;
  retire(emitter, at);
  const int wanted = emitter->values[action->result].wanted;
  const int result = needs_third                ? third
                     : is_free(emitter, wanted) ? wanted
                     : is_free(emitter, a)      ? a
                                                : claim(emitter);
  if (action->kind == ACTION_COPY) {
    x86_load(assembler, result, b);
  } else if (action->operation == OP_PEAK) {
    x86_peak(assembler, result, a, b);
  } else {
    x86_compute(assembler, INSTRUCTIONS[action->operation], result, a, b);
  }
  hold(emitter, result, action->result);
}

/* The instruction overwrites what it adds to, so that is copied if it is still needed. */
static void emit_fused(Emitter *emitter, size_t at) {
  const Action *const action = &emitter->block->actions.items[at];
  const Value *const addend = &emitter->values[action->operands[2]];
  ValueId second = 0;
  const int a = fetch_pair(emitter, at, &second);
  const bool is_spent =
      addend->now.vector != IN_MEMORY && emitter->next_uses[at].operands[2] == NEVER;
  const int result = is_spent ? addend->now.vector : claim(emitter);
  x86_load(emitter->assembler, result, addend->now);
  x86_fuse(emitter->assembler, result, a, emitter->values[second].now);
  retire(emitter, at);
  hold(emitter, result, action->result);
}

static void spill_all(Emitter *emitter) {
  for (int vector = 0; vector < emitter->vector_count; vector++) {
    spill(emitter, vector);
  }
}

/* The operands go in the first two registers, and the result comes in the first. */
static void emit_call(Emitter *emitter, size_t at) {
  const Action *const action = &emitter->block->actions.items[at];
  Value *const second = &emitter->values[action->operands[1]];
  const bool takes_two = operation_operand_count(action->operation) == 2;
  const Location a = emitter->values[action->operands[0]].now;
  Location b = second->now;
  if (takes_two && b.vector == 0) {
    store(emitter, second);
    b = (Location){IN_MEMORY, second->now.address};
  }
  retire(emitter, at);
  spill_all(emitter);
  x86_load(emitter->assembler, 0, a);
  if (takes_two) {
    x86_load(emitter->assembler, 1, b);
  }
  x86_call(emitter->assembler, takes_two ? (uintptr_t)OPERATIONS[action->operation].of_two
                                         : (uintptr_t)tape_function(action->operation));
  hold(emitter, 0, action->result);
}

/* One call, after the last copy's action, serves them all. */
static void emit_wide_call(Emitter *emitter, size_t at) {
  const Block *const block = emitter->block;
  const Action *const action = &block->actions.items[at];
  Value *const values[] = {&emitter->values[action->operands[0]],
                           &emitter->values[action->operands[1]], &emitter->values[action->result]};
  store(emitter, values[0]);
  store(emitter, values[1]);
  retire(emitter, at);
  values[2]->is_stored = true;
  if (values[2]->copy + 1U < block->copies) {
    return;
  }
  spill_all(emitter);
  x86_pass_number(emitter->assembler, 0, action->operation);
  x86_pass_number(emitter->assembler, 1, (uint32_t)(block->copies * block->lanes));
  for (size_t k = 0; k < COUNT(values); k++) {
    x86_pass_address(emitter->assembler, 2 + k, address_of(emitter, values[k] - values[k]->copy));
  }
  x86_call(emitter->assembler, (uintptr_t)CHOOSE_KERNELS(tape_kernels)->call);
}

/* Later reads of the value come from there too, which saves a second store. */
static void emit_store(Emitter *emitter, size_t at) {
  const Action *const action = &emitter->block->actions.items[at];
  Value *const value = &emitter->values[action->operands[0]];
  x86_store(emitter->assembler, action->address, fetch(emitter, action->operands[0]));
  value->now.address = action->address;
  value->is_stored = value->has_address = true;
  retire(emitter, at);
}

static void emit_actions(Emitter *emitter) {
  for (size_t at = 0; at < emitter->block->actions.count; at++) {
    const Action *const action = &emitter->block->actions.items[at];
    if (action->kind == ACTION_STORE) {
      emit_store(emitter, at);
    } else if (action->kind == ACTION_COMPUTE && block_calls(action->operation)) {
      (emitter->block->lanes > 1 ? emit_wide_call : emit_call)(emitter, at);
    } else {
      (action->operation == OP_FUSED ? emit_fused : emit_arithmetic)(emitter, at);
    }
  }
}

void emit_block(const Block *block, Assembler *assembler) {
  Emitter emitter = start_emitter(block, assembler);
  emit_actions(&emitter);
}

/* Puts the value in that register, and takes the register out of use. Those above it are too. */
static void hand_over(Emitter *emitter, ValueId id, int vector) {
  Value *const value = &emitter->values[id];
  const ValueId holder = emitter->holders[vector];
  emitter->vector_count = vector;
  if (holder != id && holder != NO_VALUE) {
    const int refuge = claim(emitter);
    x86_load(emitter->assembler, refuge, emitter->values[holder].now);
    hold(emitter, refuge, holder);
  }
  x86_load(emitter->assembler, vector, value->now);
  release(emitter, value);
  hold(emitter, vector, id);
}

/* What is carried has the highest registers, and the rest starts from the lowest. */
void emit_loop(const Block *block, Assembler *assembler) {
  Emitter emitter = start_emitter(block, assembler);
  const Carry *const carries = block->carries.items;
  const int highest = emitter.vector_count - 1, count = (int)block->carries.count;
  for (int i = 0; i < count; i++) {
    Value *const input = &emitter.values[carries[i].input];
    x86_load(assembler, highest - i, input->now);
    hold(&emitter, highest - i, carries[i].input);
    input->is_stored = false;
    emitter.values[carries[i].next].wanted = highest - i;
  }
  const size_t start = assembler->bytes.count;
  emit_actions(&emitter);
  for (int i = 0; i < count; i++) {
    hand_over(&emitter, carries[i].next, highest - i);
  }
  x86_repeat(assembler, POINTER_LAST, 1, 0, start);
  for (int i = 0; i < count; i++) {
    x86_store(assembler, block->values.items[carries[i].input].now.address, highest - i);
  }
}
