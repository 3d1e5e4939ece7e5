/* The interpreter of tapes. */
#include "expression/native/tape_code.h"
#include "expression/tape_wide.h"

#include <string.h>

enum { SHORT_COPY = 16 };

/* Making code takes as long as interpreting so many instructions, and the tape so many times. */
enum { CODE_START = 10000, CODE_USES = 50 };

/* A call of memcpy would take as long as a small formula does. */
static inline void copy(double *to, const double *from, size_t count) {
  if (count >= SHORT_COPY) {
    memmove(to, from, count * sizeof *to);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    to[i] = *(const volatile double *)&from[i]; /* or the compiler would call it all the same */
  }
}

static inline __attribute__((always_inline)) void run_scattered(Operation operation, size_t count,
                                                                const Operands *operands,
                                                                const double *registers,
                                                                double *results) {
  do {
    const double a = registers[operands->first], b = registers[operands->second];
    *results++ = tape_operate(operation, a, b);
    operands++;
  } while (--count > 0);
}

static void run(const Tape *tape, size_t last_group, double *registers) {
  copy(registers + tape->variable_count, tape->numbers.items, tape->numbers.count);
  double *results = registers + tape->variable_count + tape->numbers.count;
  const Operands *operands = tape->instructions.items;
  const size_t batch_count = tape->groups[last_group].batch_count;
  for (size_t i = 0; i < batch_count; i++) {
    const Batch batch = tape->batches.items[i];
    switch (batch.stride == SCATTERED ? batch.operation : OP_NUMBER) {
    case OP_NUMBER:
      CHOOSE_KERNELS(tape_kernels)
          ->run(batch, registers + operands->first, registers + operands->second, results);
      break;
#define CASE(operation)                                                                            \
  case operation:                                                                                  \
    run_scattered(operation, batch.count, operands, registers, results);                           \
    break;
      EACH_ARITHMETIC_OPERATION(CASE)
    default:
      run_scattered(batch.operation, batch.count, operands, registers, results);
    }
    operands += batch.count;
    results += batch.count;
  }
}

static inline void read_group(const OutputGroup *group, const double *registers, double *values) {
  for (size_t i = 0; i < group->spans.count; i++) {
    copy(values, registers + group->spans.items[i].first, group->spans.items[i].count);
    values += group->spans.items[i].count;
  }
  for (size_t i = 0; group->spans.count == 0 && i < group->output_count; i++) {
    values[i] = registers[group->registers[i]];
  }
}

/* Only the thread that makes the code waits for it. */
static void count_use(const Tape *tape, unsigned groups) {
  TapeUse *const use = &tape->uses[groups];
  const size_t enough = CODE_USES + CODE_START / (tape->instructions.count + CODE_USES);
  if (atomic_load_explicit(&use->uses, memory_order_relaxed) <= enough &&
      atomic_fetch_add_explicit(&use->uses, 1, memory_order_relaxed) == enough) {
    atomic_store_explicit(&use->code, tape_find_code(tape, groups), memory_order_release);
  }
}

void tape_interpret(const Tape *tape, unsigned groups, const double *variables, double *registers,
                    TapeOutputs outputs) {
  const size_t last_group = tape_last_group(groups);
  copy(registers, variables, tape->variable_count - 1);
  run(tape, last_group, registers);
  for (size_t group = 0; group <= last_group; group++) {
    if (outputs[group]) {
      read_group(&tape->groups[group], registers, outputs[group]);
    }
  }
  count_use(tape, groups);
}
