/* Cholesky factors in single precision, on square tiles as wide as a vector register. */
#pragma once

#include "linalg/instructions.h"

#include <stdbool.h>
#include <stddef.h>

/* The lower triangle by columns of tiles: column J has the tiles of rows J up to ends[J], from
   tile starts[J] on. `ends` never falls, which leaves room for all fill. A tile is stored column by
   column. Once factored, a diagonal tile holds the inverse of its factor. */
typedef struct {
  size_t column_count;
  size_t *starts, *ends;
  float *tiles;
} TileBand;

/* Each works on the tile columns [begin, end). */
typedef struct {
  size_t tile_size;

  /* Subtracts what the factored columns [sources_begin, sources_end) contribute. */
  void (*update)(const TileBand *band, size_t begin, size_t end, size_t sources_begin,
                 size_t sources_end);

  /* Factors columns that have been updated by all those before `begin`. */
  bool (*factor)(const TileBand *band, size_t begin, size_t end);

  /* x = L^-1 x and x = L'^-1 x */
  void (*forward)(const TileBand *band, size_t begin, size_t end, float *x);
  void (*backward)(const TileBand *band, size_t begin, size_t end, float *x);

  /* narrow[i] = scale scales[i] wide[i], and back. If reversed, `narrow` runs backwards. */
  void (*to_single)(size_t count, double scale, const double *scales, const double *wide,
                    bool is_reversed, float *narrow);
  void (*to_double)(size_t count, double scale, const double *scales, const float *narrow,
                    bool is_reversed, double *wide);
} BandKernels;

DECLARE_KERNELS(BandKernels, BAND_KERNELS);
