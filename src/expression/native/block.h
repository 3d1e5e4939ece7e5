/* A basic block: operations on values, in the order in which they are to be done. Emitting it gives
   the values their registers. */
#pragma once

#include "expression/native/x86.h"
#include "expression/terms.h"

typedef uint32_t ValueId;

typedef struct {
  Arena *arena;
  size_t lanes;
  size_t copies; /* each value is so many vectors side by side, which hide each other's latency */
  LIST(struct Value) values;
  LIST(struct Action) actions;
  LIST(struct Carry) carries;
} Block;

/* Whether the operation takes a call of a function. */
bool block_calls(Operation operation);

/* A value that is in memory from the start. */
ValueId block_input(Block *block, Address address);

/* A function of one takes a twice. */
ValueId block_compute(Block *block, Operation operation, ValueId a, ValueId b);
ValueId block_fuse(Block *block, ValueId a, ValueId b, ValueId c); /* a b + c */
ValueId block_copy(Block *block, ValueId value);

/* Nothing may read what was at that address afterwards. */
void block_store(Block *block, ValueId value, Address address);

/* How many inputs a loop can keep in registers from turn to turn. */
size_t block_most_carried(const Block *block, const Assembler *assembler);

/* In the next turn of a loop, the input has the value of `next`, which the block computes. After
   the last turn, so has the input's address. */
void block_carry(Block *block, ValueId input, ValueId next);

void block_emit(const Block *block, Assembler *assembler);

/* Repeats the block while POINTER_LAST counts up to 0, and at least once. */
void block_emit_loop(const Block *block, Assembler *assembler);
