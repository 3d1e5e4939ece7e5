#include "expression/native/routines.h"

#include "linalg/instructions.h"

#include <pthread.h>

/* Code stays until the program ends. Past so many bytes, no more is made. */
enum { MOST_BYTES = 1 << 28, PAGE = 4096 };

static struct {
  pthread_mutex_t lock;
  Arena arena;
  HashIndex index;
  LIST(Routine) routines;
  size_t bytes;
} known = {.lock = PTHREAD_MUTEX_INITIALIZER};

size_t routine_lanes(void) {
  static const size_t LANE_COUNTS[] = {[INSTRUCTIONS_AVX2] = 4, [INSTRUCTIONS_AVX512] = 8};
  return may_write_code() ? LANE_COUNTS[instruction_set()] : 0;
}

Assembler routine_start(Arena *arena, size_t output_count, size_t reserved) {
  return x86_enter(arena, instruction_set() == INSTRUCTIONS_AVX512, output_count,
                   reserved * sizeof(double));
}

Routine routine_finish(Assembler *assembler) {
  known.bytes += assembler->bytes.count + PAGE;
  return (Routine){x86_leave(assembler), assembler->scratch_size / sizeof(double)};
}

Routine routine_find(Hash shape, Routine (*write)(Arena *scratch, const void *source),
                     const void *source) {
  if (routine_lanes() == 0) {
    return (Routine){0};
  }
  pthread_mutex_lock(&known.lock);
  if (hash_index_append(&known.arena, &known.index, shape)) {
    Arena scratch = {0};
    const Routine routine = known.bytes < MOST_BYTES ? write(&scratch, source) : (Routine){0};
    LIST_PUSH(&known.arena, known.routines, routine);
    arena_free(&scratch);
  }
  const Routine routine = known.routines.items[hash_index_find(&known.index, shape)];
  pthread_mutex_unlock(&known.lock);
  return routine;
}
