#include "expression/native/rows.h"

enum { SHORTEST_ROW = 16 };

RowFinder row_finder_create(Arena *arena, const Tape *tape) {
  const size_t count = tape->register_count;
  const RowFinder finder = {arena, tape, NEW(arena, const Batch *, count),
                            NEW(arena, uint32_t, count), .visits = NEW(arena, uint32_t, count)};
  size_t place = 0;
  for (; place < tape_first_result(tape); place++) {
    /* The last variable is passed apart. */
    const size_t end =
        place < tape->variable_count ? tape->variable_count - 1 : tape_first_result(tape);
    finder.ends[place] = (uint32_t)end;
  }
  for (size_t i = 0; i < tape->batches.count; i++) {
    const Batch *const batch = &tape->batches.items[i];
    const bool fits_loop = batch->stride != SCATTERED && operation_is_arithmetic(batch->operation);
    for (const size_t end = place + batch->count; place < end; place++) {
      finder.batches[place] = batch;
      finder.ends[place] = (uint32_t)(fits_loop ? end : place);
    }
  }
  return finder;
}

static void reach(RowFinder *finder, uint32_t place) {
  if (finder->visits[place] != finder->visit) {
    finder->visits[place] = finder->visit;
    LIST_PUSH(finder->arena, finder->reached, place);
  }
}

/* A row goes as far as all that its first output is made of moves along with it. */
size_t row_length(RowFinder *finder, const uint32_t *registers, size_t count) {
  finder->visit++;
  finder->reached.count = 0;
  reach(finder, *registers);
  for (size_t i = 0; i < finder->reached.count && count >= SHORTEST_ROW; i++) {
    const uint32_t place = finder->reached.items[i];
    const Batch *const batch = finder->batches[place];
    count = finder->ends[place] - place < count ? finder->ends[place] - place : count;
    if (batch && batch->stride != SECOND_ADVANCES) {
      reach(finder, tape_operands_at(finder->tape, place).first);
    }
    if (batch && batch->stride != FIRST_ADVANCES) {
      reach(finder, tape_operands_at(finder->tape, place).second);
    }
  }
  size_t length = 1;
  while (count >= SHORTEST_ROW && length < count && registers[length] == *registers + length) {
    length++;
  }
  return length >= SHORTEST_ROW ? length : 1;
}
