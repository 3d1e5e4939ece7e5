/* A basic block: operations on values, in the order in which they are to be done. */
#pragma once

#include "expression/native/x86.h"
#include "expression/terms.h"

typedef uint32_t ValueId;

enum { OPERANDS = 3 };

typedef struct {
  Location now;   /* with the address that it has or would go to */
  bool is_stored; /* at that address */
  bool has_address;
  uint8_t copy;
  int wanted; /* the register that it is to end in, or IN_MEMORY */
  uint32_t next_use;
} Value;

typedef enum { ACTION_COMPUTE, ACTION_COPY, ACTION_STORE } ActionKind;

typedef struct {
  ActionKind kind;
  Operation operation;
  ValueId result, operands[OPERANDS]; /* the last is repeated where there are fewer */
  Address address;                    /* of a store */
} Action;

typedef struct {
  ValueId input, next;
} Carry;

typedef struct {
  Arena *arena;
  size_t lanes;
  size_t copies; /* each value is so many vectors side by side, which hide each other's latency */
  LIST(Value) values;
  LIST(Action) actions;
  LIST(Carry) carries;
} Block;

static inline Address block_address_of_copy(const Block *block, Address address, size_t copy) {
  address.offset += (int32_t)(copy * block->lanes * sizeof(double));
  return address;
}

static inline bool block_shares(const Block *block, ValueId value) {
  return block->values.items[value].now.address.is_shared;
}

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

/* In the next turn of a loop, the input has the value of `next`, which the block computes. After
   the last turn, so has the input's address. */
void block_carry(Block *block, ValueId input, ValueId next);
