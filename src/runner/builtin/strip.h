/* The samples of one row, kept as an array for each lane. */
#pragma once

#include "base/table.h"
#include "runner/builtin/strip_wide.h"

#include <string.h>

typedef struct {
  const double *row;
  size_t width, pitch; /* lanes, and the numbers from one lane's array to the next */
  double *tile;        /* the latest rows, until there are enough to fill a line of the cache */
  double *values;
} Strip;

/* With room for so many samples. */
static inline Strip strip_create(Arena *arena, const double *row, size_t width, size_t room) {
  const size_t pitch = (room + TILE_ROWS - 1) / TILE_ROWS * TILE_ROWS;
  return (Strip){row, width, pitch, NEW(arena, double, width > 1 ? TILE_ROWS * width : 0),
                 arena_reserve(arena, width * pitch, sizeof(double))};
}

/* Moves the tile with that sample to the arrays. Call it for the last sample. */
static inline void strip_flush(const Strip *strip, size_t sample) {
  if (strip->width > 1) {
    CHOOSE_KERNELS(strip_kernels)
        ->turn(strip->tile, strip->width, strip->values + sample - sample % TILE_ROWS,
               strip->pitch);
  }
}

/* Samples come in their order. */
static inline void strip_keep(const Strip *strip, size_t sample) {
  if (strip->width == 1) {
    strip->values[sample] = *strip->row;
    return;
  }
  memcpy(strip->tile + sample % TILE_ROWS * strip->width, strip->row,
         strip->width * sizeof(double));
  if (sample % TILE_ROWS == TILE_ROWS - 1) {
    strip_flush(strip, sample);
  }
}

static inline Array strip_samples(const Strip *strip, size_t lane, size_t count) {
  return (Array){strip->values + lane * strip->pitch, count};
}
