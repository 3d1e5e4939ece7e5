#include "linalg/factor.h"

#include "linalg/band.h"
#include "linalg/supernodal.h"

#include <math.h>

/* A supernodal entry takes as long to apply as four of a single-precision band, and even a flat
   mesh leaves about a hundred to a column. So up to this width the band wins, and CHOLMOD need not
   be asked. */
static const double SUPERNODAL_ENTRY_COST = 4;
static const double NARROW_BAND = 400;

/* Whole tiles add about so many entries to each column of a band. */
static const double TILE_PADDING = 24;

/* Either a band or supernodal. */
struct Factor {
  const BandKernels *kernels;
  Band *band;
  Supernodal *supernodal;
};

/* The mean number of entries in a column of the band. */
static double band_width(const Pattern *pattern) {
  double entries = 0;
  for (size_t row = 0, end = 0; row < pattern->row_count; row++) {
    end = pattern_reach(pattern, false, row * pattern->block, end);
    entries += (double)(end - row * pattern->block);
  }
  return entries / (double)pattern->row_count;
}

static bool band_is_better(const Pattern *pattern, FactorPrecision precision) {
  const double width =
      band_width(pattern) * (precision == FACTOR_PRECISE ? PRECISE_FACTOR_COST : 1);
  if (width <= NARROW_BAND) {
    return true;
  }
  Arena scratch = {0};
  const double sparse_width = supernodal_width(supernodal_create(&scratch, pattern));
  arena_free(&scratch);
  return width <= SUPERNODAL_ENTRY_COST * sparse_width;
}

Factor *factor_create(Arena *arena, const Pattern *pattern, FactorPrecision precision) {
  Factor *const factor = NEW(arena, Factor, 1);
  if (band_is_better(pattern, precision)) {
    factor->kernels =
        precision == FACTOR_PRECISE ? CHOOSE_KERNELS(DOUBLE_BAND) : CHOOSE_KERNELS(SINGLE_BAND);
    factor->band = factor->kernels->create(arena, pattern);
  } else {
    factor->supernodal = supernodal_create(arena, pattern);
  }
  return factor;
}

bool factor_compute(Factor *factor, const Matrix *matrix) {
  return factor->band ? factor->kernels->compute(factor->band, matrix)
                      : supernodal_compute(factor->supernodal, matrix);
}

void factor_solve(Factor *factor, const double *b, double *x) {
  if (factor->band) {
    factor->kernels->solve(factor->band, b, x);
  } else {
    supernodal_solve(factor->supernodal, b, x);
  }
}

/* The width of the band that would cost the same, with the padding of its tiles. Only in three
   dimensions does a sparse factor's width keep pace with the band's. */
static double equivalent_width(const Pattern *pattern) {
  const double width = band_width(pattern);
  return TILE_PADDING + (pattern->block == 3 ? width : fmin(width, NARROW_BAND));
}

size_t factor_memory(const Pattern *pattern) {
  return (size_t)equivalent_width(pattern) * pattern->row_count * pattern->block * sizeof(float);
}

FactorCost factor_cost(const Pattern *pattern) {
  const double size = (double)(pattern->row_count * pattern->block);
  const double width = equivalent_width(pattern);
  return (FactorCost){.compute = size * width * (1 + width / 100), .solve = size * width / 6};
}
