/* Rows become loops, which keep nothing in memory but their outputs. The rest is written out, depth
   first, so that most values are used while they are still in a register. */
#include "expression/native/tape_code.h"

#include "expression/native/emit.h"
#include "expression/native/routines.h"
#include "expression/native/rows.h"

#include <string.h>

/* In nanoseconds, roughly; only their ratios count. */
static const double INTERPRETER_START = 3, BATCH = 1.5, SCATTERED_INSTRUCTION = 0.5,
                    STRIDED_INSTRUCTION = 0.09;
static const double NATIVE_SINGLE = 0.15, NATIVE_IN_ROW = 0.015;

/* Longer code comes from memory no faster than the interpreter's instructions do. */
enum { MOST_ACTIONS = 200000 };

typedef struct {
  const Tape *tape;
  unsigned groups;
} Source;

/* A register of the tape, and whether it moves along a row. */
typedef struct {
  uint32_t place;
  bool advances;
} Use;

typedef struct {
  Block block;
  size_t first, count; /* of its outputs, in their group */
} Row;

/* What a block already has of a register. */
typedef struct {
  ValueId value;
  uint32_t block; /* 0 for none, 1 for the singles, and then the rows */
} Known;

typedef struct {
  const Tape *tape;
  RowFinder finder;
  Assembler assembler;
  Block singles;
  LIST(Row) rows;
  Known *single, *advancing, *shared;
  LIST(Use) stack;
  size_t row_actions;
} Writer;

static Address address_of_input(const Tape *tape, uint32_t place) {
  const size_t count = tape->variable_count;
  const Pointer base = place + 1 == count ? POINTER_SCRATCH
                       : place < count    ? POINTER_VARIABLES
                                          : POINTER_NUMBERS;
  return (Address){(uint8_t)base,
                   .offset = (int32_t)((place < count ? place : place - count) * sizeof(double))};
}

static Known *known_of(const Writer *writer, Use use) {
  return &(use.advances ? writer->advancing : writer->single)[use.place];
}

static bool is_known(const Writer *writer, Use use) {
  return known_of(writer, use)->block == (use.advances ? writer->rows.count + 1 : 1);
}

static Block *block_of(Writer *writer, Use use) {
  return use.advances ? &writer->rows.items[writer->rows.count - 1].block : &writer->singles;
}

/* A row reads what does not move along it from memory, where the singles leave it. */
static ValueId as_operand(Writer *writer, Use user, Use operand) {
  if (user.advances == operand.advances) {
    return known_of(writer, operand)->value;
  }
  Known *const shared = &writer->shared[operand.place];
  if (shared->block != writer->rows.count + 1) {
    Address address = address_of_input(writer->tape, operand.place);
    if (writer->finder.batches[operand.place]) {
      address = x86_reserve(&writer->assembler, 1);
      block_store(&writer->singles, known_of(writer, operand)->value, address);
    }
    address.is_shared = true;
    *shared =
        (Known){block_input(block_of(writer, user), address), (uint32_t)writer->rows.count + 1};
  }
  return shared->value;
}

/* False if an operand must come first, which is then on the stack. */
static bool add_register(Writer *writer, Use use, ValueId *value) {
  const Batch *const batch = writer->finder.batches[use.place];
  if (!batch) {
    Address address = address_of_input(writer->tape, use.place);
    address.is_indexed = use.advances;
    *value = block_input(block_of(writer, use), address);
    return true;
  }
  const Operands places = tape_operands_at(writer->tape, use.place);
  const Use operands[] = {{places.first, use.advances && batch->stride != SECOND_ADVANCES},
                          {places.second, use.advances && batch->stride != FIRST_ADVANCES}};
  for (size_t k = 0; k < COUNT(operands); k++) {
    if (!is_known(writer, operands[k])) {
      LIST_PUSH(writer->singles.arena, writer->stack, operands[k]);
      return false;
    }
  }
  const ValueId a = as_operand(writer, use, operands[0]), b = as_operand(writer, use, operands[1]);
  *value = block_compute(block_of(writer, use), batch->operation, a, b);
  return true;
}

static void add_output(Writer *writer, Use output, Address address) {
  if (!is_known(writer, output)) {
    LIST_PUSH(writer->singles.arena, writer->stack, output);
  }
  while (writer->stack.count > 0) {
    const Use use = writer->stack.items[writer->stack.count - 1];
    Known *const known = known_of(writer, use);
    if (add_register(writer, use, &known->value)) {
      known->block = use.advances ? (uint32_t)writer->rows.count + 1 : 1;
      writer->stack.count--;
    }
  }
  block_store(block_of(writer, output), known_of(writer, output)->value, address);
}

static bool is_short(const Writer *writer) {
  return writer->singles.actions.count + writer->row_actions <= MOST_ACTIONS;
}

static void add_group(Writer *writer, size_t group) {
  Arena *const arena = writer->singles.arena;
  const OutputGroup *const outputs = &writer->tape->groups[group];
  for (size_t i = 0, length = 1; i < outputs->output_count && is_short(writer); i += length) {
    length = row_length(&writer->finder, outputs->registers + i, outputs->output_count - i);
    const Use output = {outputs->registers[i], length > 1};
    if (output.advances) {
      LIST_PUSH(arena, writer->rows, (Row){{arena, routine_lanes(), .copies = 1}, i, length});
    }
    add_output(writer, output,
               (Address){(uint8_t)(POINTER_OUTPUT + group), output.advances,
                         .offset = (int32_t)(i * sizeof(double))});
    writer->row_actions += output.advances ? block_of(writer, output)->actions.count : 0;
  }
}

static bool beats_interpreter(const Writer *writer, size_t last_group) {
  double saved = INTERPRETER_START - (double)writer->singles.actions.count * NATIVE_SINGLE;
  for (size_t i = 0; i < writer->rows.count; i++) {
    const Row *const row = &writer->rows.items[i];
    saved -= (double)(row->block.actions.count * row->count) * NATIVE_IN_ROW;
  }
  for (size_t i = 0; i < writer->tape->groups[last_group].batch_count; i++) {
    const Batch batch = writer->tape->batches.items[i];
    saved += BATCH + batch.count *
                         (batch.stride == SCATTERED ? SCATTERED_INSTRUCTION : STRIDED_INSTRUCTION);
  }
  return saved > 0 && is_short(writer);
}

static void emit_turns(Assembler *assembler, const Row *row, size_t begin, size_t end) {
  const size_t size = sizeof(double);
  x86_set_index(assembler, (int32_t)(begin * size));
  const size_t start = assembler->bytes.count;
  emit_block(&row->block, assembler);
  x86_repeat(assembler, POINTER_INDEX, (int8_t)(assembler->lanes * size), (int32_t)(end * size),
             start);
}

/* The vectors at the ends overlap the others, whose stores are then aligned. */
static void emit_row(Assembler *assembler, const Row *row) {
  const size_t lanes = assembler->lanes, last = row->count - lanes;
  emit_turns(assembler, row, 0, 0);
  emit_turns(assembler, row, lanes - row->first % lanes, last);
  emit_turns(assembler, row, last, 0);
}

static Routine write_tape(Arena *arena, const void *context) {
  const Source *const source = context;
  const Tape *const tape = source->tape;
  const size_t last_group = tape_last_group(source->groups), count = tape->register_count;
  Writer writer = {tape,
                   row_finder_create(arena, tape),
                   routine_start(arena, last_group + 1, tape->variable_count),
                   {arena, 1, .copies = 1},
                   .single = NEW(arena, Known, count),
                   .advancing = NEW(arena, Known, count),
                   .shared = NEW(arena, Known, count)};
  for (size_t group = 0; group <= last_group; group++) {
    if (source->groups >> group & 1) {
      add_group(&writer, group);
    }
  }
  if (!beats_interpreter(&writer, last_group)) {
    return (Routine){0};
  }
  emit_block(&writer.singles, &writer.assembler);
  x86_set_lanes(&writer.assembler, writer.rows.count > 0 ? routine_lanes() : 1);
  for (size_t i = 0; i < writer.rows.count; i++) {
    emit_row(&writer.assembler, &writer.rows.items[i]);
  }
  const bool fits = writer.assembler.scratch_size <= count * sizeof(double);
  return fits ? routine_finish(&writer.assembler) : (Routine){0};
}

NativeCode *tape_find_code(const Tape *tape, unsigned groups) {
  const Routine routine =
      routine_find(hash_number(tape->shape, groups), write_tape, &(Source){tape, groups});
  NativeCode *code = NULL;
  memcpy(&code, &routine.code, sizeof code); /* ISO C has no such cast */
  return code;
}
