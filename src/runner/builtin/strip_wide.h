/* Turns rows into columns. */
#pragma once

#include "linalg/instructions.h"

#include <stddef.h>

enum { TILE_ROWS = 8 };

typedef struct {
  /* columns[lane * pitch + row] = tile[row * width + lane], for a width of whole vectors */
  void (*turn)(const double *tile, size_t width, double *columns, size_t pitch);
} StripKernels;

DECLARE_KERNELS(StripKernels, strip_kernels);
