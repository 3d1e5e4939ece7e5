/* A sketch as machine code that applies it again and again, to many runs at once. Each variable is
   a row, with a lane for each run, and each lane gets the bits that a run alone would. */
#pragma once

#include "expression/sketch.h"

typedef struct {
  void (*code)(double *rows, const double *numbers, double *scratch, int64_t minus_count);
  size_t width, part; /* of a row, and of what the code takes at once */
  double *numbers, *scratch;
} NativeLoop;

/* The width of the rows for so many runs; 0 where no code is made. */
size_t native_loop_width(size_t run_count);

/* Each turn gives the first `changing_count` variables the values of `next`. The other variables
   are constants. Its `code` is NULL if the system allows none. */
NativeLoop native_loop_create(Arena *arena, const Graph *sketch, const NodeId *next,
                              size_t changing_count, size_t width);

/* For at least one turn. */
static inline void native_loop_run(const NativeLoop *loop, double *rows, uint64_t count) {
  for (size_t lane = 0; lane < loop->width; lane += loop->part) {
    loop->code(rows + lane, loop->numbers, loop->scratch, -(int64_t)count);
  }
}
