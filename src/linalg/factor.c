#include "linalg/factor.h"

#include "linalg/band.h"
#include "linalg/fronts.h"

#include <math.h>

/* Up to this mean width, nested dissection would not repay the time that finding it takes. */
static const double NARROW_BAND = 400;

/* Whole tiles add about so many entries to each column of a band. */
static const double TILE_PADDING = 24;

/* Either a band or fronts. */
struct Factor {
  const BandKernels *band_kernels;
  const FrontKernels *front_kernels;
  Band *band;
  Fronts *fronts;
};

static FactorSize band_size(const Pattern *pattern) {
  const double block = (double)pattern->block;
  FactorSize size = {0};
  for (size_t row = 0, end = 0; row < pattern->row_count; row++) {
    end = pattern_reach(pattern, false, row * pattern->block, end);
    const double width = (double)(end - row * pattern->block);
    size.entries += block * width;
    size.products += block * width * width / 2;
  }
  return size;
}

static double band_width(const Pattern *pattern) {
  return band_size(pattern).entries / (double)(pattern->row_count * pattern->block);
}

Factor *factor_create(Arena *arena, const Pattern *pattern, FactorPrecision precision) {
  const bool is_precise = precision == FACTOR_PRECISE;
  const bool is_wide = band_width(pattern) * (is_precise ? PRECISE_FACTOR_COST : 1) > NARROW_BAND;
  const Dissection *const dissection = is_wide ? dissection_of(pattern) : NULL;
  Factor *const factor = NEW(arena, Factor, 1);
  if (dissection && factor_size_cost(dissection->size) < factor_size_cost(band_size(pattern))) {
    factor->front_kernels =
        is_precise ? CHOOSE_KERNELS(DOUBLE_FRONTS) : CHOOSE_KERNELS(SINGLE_FRONTS);
    factor->fronts = factor->front_kernels->create(arena, pattern, dissection);
  } else {
    factor->band_kernels = is_precise ? CHOOSE_KERNELS(DOUBLE_BAND) : CHOOSE_KERNELS(SINGLE_BAND);
    factor->band = factor->band_kernels->create(arena, pattern);
  }
  return factor;
}

bool factor_compute(Factor *factor, const Matrix *matrix) {
  return factor->band ? factor->band_kernels->compute(factor->band, matrix)
                      : factor->front_kernels->compute(factor->fronts, matrix);
}

void factor_solve_sides(Factor *factor, Sides sides, const double *b, double *x) {
  if (factor->band) {
    factor->band_kernels->solve(factor->band, sides, b, x);
  } else {
    factor->front_kernels->solve(factor->fronts, sides, b, x);
  }
}

void factor_solve(Factor *factor, const double *b, double *x) {
  factor_solve_sides(factor, (Sides){1, 1, 0}, b, x);
}

/* The width of the band that would cost the same, with the padding of its tiles. Fronts keep pace
   with the band only in three dimensions, where they cost like one of a third of its width. */
static double equivalent_width(const Pattern *pattern) {
  const double width = band_width(pattern);
  return TILE_PADDING + fmax(fmin(width, NARROW_BAND), pattern->block == 3 ? width / 3 : 0);
}

size_t factor_memory(const Pattern *pattern) {
  return (size_t)equivalent_width(pattern) * pattern->row_count * pattern->block * sizeof(float);
}

FactorCost factor_cost(const Pattern *pattern) {
  const double size = (double)(pattern->row_count * pattern->block);
  const double width = equivalent_width(pattern);
  return (FactorCost){.compute = size * width * (1 + width / 100), .solve = size * width / 6};
}
