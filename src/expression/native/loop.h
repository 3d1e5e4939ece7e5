/* A sketch as machine code that applies it again and again, to many runs at once. Each variable is
   a row, with a lane for each run, and each lane gets the bits that a run alone would. */
#pragma once

#include "expression/sketch.h"

typedef void LoopCode(double *rows, const double *numbers, double *scratch, int64_t minus_count);

typedef struct {
  LoopCode *code;
  double *rows;
  size_t width, part; /* of a row, and of what the code takes at once */
  double *numbers, *scratch;
  size_t scratch_size; /* for each part */
} NativeLoop;

/* The width of the rows for so many runs; 0 where no code is made. */
size_t native_loop_width(size_t run_count);

/* Each turn gives the first `changing_count` rows the values of `next`. The other rows must have
   their values already, and keep them. Its `code` is NULL if the system allows none. */
NativeLoop native_loop_create(Arena *arena, const Graph *sketch, const NodeId *next,
                              size_t changing_count, double *rows, size_t width);

/* For at least one turn. */
static inline void native_loop_run(const NativeLoop *loop, uint64_t count) {
  double *scratch = loop->scratch;
  for (size_t lane = 0; lane < loop->width; lane += loop->part, scratch += loop->scratch_size) {
    loop->code(loop->rows + lane, loop->numbers, scratch, -(int64_t)count);
  }
}
