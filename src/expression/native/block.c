#include "expression/native/block.h"

#include "expression/tape.h"

static ValueId copy_of(const Block *block, ValueId value, size_t copy) {
  return block_shares(block, value) ? value : value + (ValueId)copy;
}

ValueId block_input(Block *block, Address address) {
  const ValueId first = (ValueId)block->values.count;
  for (size_t k = 0; k < (address.is_shared ? 1 : block->copies); k++) {
    LIST_PUSH(block->arena, block->values,
              (Value){{IN_MEMORY, block_address_of_copy(block, address, k)},
                      true,
                      true,
                      (uint8_t)k,
                      IN_MEMORY,
                      0});
  }
  return first;
}

static ValueId append(Block *block, Action action) {
  const ValueId first = (ValueId)block->values.count;
  for (size_t k = 0; k < block->copies; k++) {
    LIST_PUSH(block->arena, block->values,
              (Value){.now.vector = IN_MEMORY, .copy = (uint8_t)k, .wanted = IN_MEMORY});
    Action own = {action.kind, action.operation, first + (ValueId)k,
                  .address = block_address_of_copy(block, action.address, k)};
    for (size_t i = 0; i < OPERANDS; i++) {
      own.operands[i] = copy_of(block, action.operands[i], k);
    }
    LIST_PUSH(block->arena, block->actions, own);
  }
  return first;
}

ValueId block_copy(Block *block, ValueId value) {
  return append(block, (Action){ACTION_COPY, .operands = {value, value, value}});
}

bool block_calls(Operation operation) {
  return !operation_is_arithmetic(operation) && operation != OP_PEAK && operation != OP_FUSED;
}

/* A function takes whole vectors from memory. */
static ValueId as_operand(Block *block, Operation operation, ValueId value) {
  return block_calls(operation) && block->lanes > 1 && block_shares(block, value)
             ? block_copy(block, value)
             : value;
}

ValueId block_compute(Block *block, Operation operation, ValueId a, ValueId b) {
  if (operation == OP_SQUARE || operation == OP_CUBE) {
    const Action square = {ACTION_COMPUTE, OP_MULTIPLY, .operands = {a, a, a}};
    b = operation == OP_CUBE ? append(block, square) : a;
    operation = OP_MULTIPLY;
  }
  const ValueId first = as_operand(block, operation, a), second = as_operand(block, operation, b);
  return append(block, (Action){ACTION_COMPUTE, operation, .operands = {first, second, second}});
}

ValueId block_fuse(Block *block, ValueId a, ValueId b, ValueId c) {
  return append(block, (Action){ACTION_COMPUTE, OP_FUSED, .operands = {a, b, c}});
}

void block_store(Block *block, ValueId value, Address address) {
  append(block, (Action){ACTION_STORE, .operands = {value, value, value}, .address = address});
}

void block_carry(Block *block, ValueId input, ValueId next) {
  for (ValueId k = 0; k < block->copies; k++) {
    LIST_PUSH(block->arena, block->carries, (Carry){input + k, next + k});
  }
}
