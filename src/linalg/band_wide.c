#include "linalg/band_wide.h"

#include "linalg/wide.h"

#include <math.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { TILE = 2 * LANES };

typedef struct {
  WideFloat column[TILE];
} Tile;

/* Far from the diagonal a factor decays into subnormal numbers, which x86 takes a hundred times
   longer over. Sets the flags that flush them, and gives the flags to restore. */
INLINE unsigned swap_flush_flags(unsigned flags) {
#ifdef __SSE__
  const unsigned former = _mm_getcsr();
  _mm_setcsr((former & ~0x8040U) | (flags & 0x8040U));
  return former;
#else
  return flags;
#endif
}

INLINE Tile *tile_at(const TileBand *band, size_t row, size_t column) {
  return (Tile *)band->tiles + band->starts[column] + (row - column);
}

/* A_IJ -= sum over K of L_IK L_JK' */
static void update_column(const TileBand *band, size_t column, size_t source, size_t sources_end) {
  for (size_t row = column; row < band->ends[column]; row++) {
    while (source < sources_end && band->ends[source] <= row) {
      source++;
    }
    WideFloat *const target = tile_at(band, row, column)->column;
    WideFloat sum[TILE];
    UNROLLED (size_t j = 0; j < TILE; j++) {
      sum[j] = target[j];
    }
    for (size_t from = source; from < sources_end; from++) {
      const WideFloat *const left = tile_at(band, row, from)->column;
      const float *const right = (const float *)tile_at(band, column, from);
      _Pragma("GCC unroll 2") for (size_t k = 0; k < TILE; k++) {
        UNROLLED (size_t j = 0; j < TILE; j++) {
          sum[j] -= left[k] * right[k * TILE + j];
        }
      }
    }
    UNROLLED (size_t j = 0; j < TILE; j++) {
      target[j] = sum[j];
    }
  }
}

static void update(const TileBand *band, size_t begin, size_t end, size_t sources_begin,
                   size_t sources_end) {
  const unsigned flags = swap_flush_flags(~0U);
  for (size_t column = begin; column < end; column++) {
    update_column(band, column, sources_begin, sources_end);
  }
  swap_flush_flags(flags);
}

#define LANE_NUMBER(lane) (lane)

/* Replaces a symmetric tile, of which the lower triangle counts, by the inverse of its factor. */
static bool invert_factor(Tile *tile) {
  float reciprocals[TILE];
  float lower[TILE][TILE];
  WideFloat work[TILE];
  UNROLLED (size_t j = 0; j < TILE; j++) {
    work[j] = tile->column[j];
  }
  bool is_definite = true;
  UNROLLED (size_t k = 0; k < TILE; k++) {
    is_definite &= work[k][k] > 0;
    reciprocals[k] = 1 / sqrtf(work[k][k]);
    const WideFloat column = work[k] * reciprocals[k];
    *(WideFloat *)lower[k] = column;
    UNROLLED (size_t j = k + 1; j < TILE; j++) {
      work[j] -= column * column[j];
    }
  }
  /* X L = 1, solved for the columns of X from the last to the first. */
  const WideFloatBits lanes = {EACH_FLOAT_LANE(LANE_NUMBER)};
  UNROLLED (int j = TILE - 1; j >= 0; j--) {
    WideFloat column = __builtin_convertvector(-(lanes == j), WideFloat);
    UNROLLED (int k = TILE - 1; k > j; k--) {
      column -= work[k] * lower[j][k];
    }
    tile->column[j] = work[j] = column * reciprocals[j];
  }
  return is_definite;
}

/* tile = tile inverse' */
static void divide_by_factor(Tile *tile, const Tile *inverse) {
  const float *const entries = (const float *)inverse;
  WideFloat product[TILE] = {0};
  UNROLLED (size_t k = 0; k < TILE; k++) {
    UNROLLED (size_t j = k; j < TILE; j++) {
      product[j] += tile->column[k] * entries[k * TILE + j];
    }
  }
  UNROLLED (size_t j = 0; j < TILE; j++) {
    tile->column[j] = product[j];
  }
}

static bool factor(const TileBand *band, size_t begin, size_t end) {
  const unsigned flags = swap_flush_flags(~0U);
  bool is_definite = true;
  for (size_t column = begin, source = begin; column < end && is_definite; column++) {
    while (band->ends[source] <= column) {
      source++;
    }
    update_column(band, column, source, column);
    Tile *const diagonal = tile_at(band, column, column);
    is_definite = invert_factor(diagonal);
    for (size_t row = column + 1; row < band->ends[column]; row++) {
      divide_by_factor(tile_at(band, row, column), diagonal);
    }
  }
  swap_flush_flags(flags);
  return is_definite;
}

INLINE WideFloat tile_times(const Tile *tile, const float *x) {
  WideFloat sum[4] = {0};
  UNROLLED (size_t j = 0; j < TILE; j++) {
    sum[j % 4] += tile->column[j] * x[j];
  }
  return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

static void forward(const TileBand *band, size_t begin, size_t end, float *x) {
  const unsigned flags = swap_flush_flags(~0U);
  WideFloat *const wide = (WideFloat *)x;
  for (size_t column = begin; column < end; column++) {
    const Tile *const tiles = tile_at(band, column, column);
    const size_t count = band->ends[column] - column;
    float solved[TILE];
    wide[column] = *(WideFloat *)solved = tile_times(tiles, x + column * TILE);
    for (size_t below = 1; below < count; below++) {
      wide[column + below] -= tile_times(tiles + below, solved);
    }
  }
  swap_flush_flags(flags);
}

#define EVEN_LANE(lane) (2 * (lane))
#define ODD_LANE(lane) (2 * (lane) + 1)

/* Lane j of the result is the sum of the lanes of columns[j], which are spent. */
INLINE WideFloat sum_each(WideFloat *columns) {
  UNROLLED (size_t count = TILE / 2; count > 0; count /= 2) {
    UNROLLED (size_t j = 0; j < count; j++) {
      const WideFloat first = columns[2 * j];
      const WideFloat second = columns[2 * j + 1];
      columns[j] = SHUFFLE(WideFloatBits, first, second, EACH_FLOAT_LANE(EVEN_LANE)) +
                   SHUFFLE(WideFloatBits, first, second, EACH_FLOAT_LANE(ODD_LANE));
    }
  }
  return columns[0];
}

static void backward(const TileBand *band, size_t begin, size_t end, float *x) {
  const unsigned flags = swap_flush_flags(~0U);
  WideFloat *const wide = (WideFloat *)x;
  for (size_t column = end; column-- > begin;) {
    const Tile *const tiles = tile_at(band, column, column);
    WideFloat products[TILE] = {0};
    /* The row solved last comes last, so that the others need not wait for it. */
    for (size_t below = band->ends[column] - column - 1; below > 0; below--) {
      UNROLLED (size_t j = 0; j < TILE; j++) {
        products[j] += tiles[below].column[j] * wide[column + below];
      }
    }
    const WideFloat rest = wide[column] - sum_each(products);
    UNROLLED (size_t j = 0; j < TILE; j++) {
      products[j] = tiles->column[j] * rest;
    }
    wide[column] = sum_each(products);
  }
  swap_flush_flags(flags);
}

static void to_single(size_t count, double scale, const double *restrict scales,
                      const double *restrict wide, bool is_reversed, float *restrict narrow) {
  for (size_t i = 0; i < count; i++) {
    narrow[is_reversed ? count - 1 - i : i] = (float)(scale * scales[i] * wide[i]);
  }
}

static void to_double(size_t count, double scale, const double *restrict scales,
                      const float *restrict narrow, bool is_reversed, double *restrict wide) {
  for (size_t i = 0; i < count; i++) {
    wide[i] = scale * scales[i] * narrow[is_reversed ? count - 1 - i : i];
  }
}

const BandKernels KERNELS(BAND_KERNELS) = {TILE,     update,    factor,   forward,
                                           backward, to_single, to_double};
