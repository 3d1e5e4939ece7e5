/* The form that a band of tiles is left in for solving, and the solves. */
#pragma once

#include "linalg/band_tiles.h"
#include "linalg/factor.h"
#include "linalg/prefetch.h"
#include "linalg/vector.h"

#include <float.h>

typedef RealBits AliasedBits __attribute__((may_alias));
typedef uint32_t WideUnsigned __attribute__((vector_size(sizeof(Wide))));

/* A solve streams the whole factor through the cache twice, so its size is what takes the time. A
   single-precision factor is therefore packed: off the diagonal, two columns share a vector, as
   16-bit fractions of the largest entry. */
enum { PACKING = sizeof(Real) == sizeof(float) ? 2 : 1, HALF_BITS = 16 };

/* The diagonal tile's vectors, and then those of the tiles below. */
INLINE WideReal *finished_column(const TileBand *band, size_t column) {
  return (WideReal *)band->tiles +
         (column * TILE + (band->starts[column] - column) * TILE / PACKING);
}

INLINE const WideReal *finished_tile(const WideReal *column, size_t below) {
  return column + TILE + (below - 1) * TILE / PACKING;
}

INLINE WideReal unpack(const WideReal *tile, size_t j) {
  if (PACKING == 1) {
    return tile[j];
  }
  const WideRealBits both = (WideRealBits)tile[j / 2];
  return __builtin_convertvector(j % 2 ? both : (WideRealBits)((WideUnsigned)both << HALF_BITS),
                                 WideReal);
}

/* Gives the unit of the numbers that `unpack` will read. */
static Real pack(const WideReal *columns, size_t count, WideReal *packed) {
  /* As integers, sizes keep their order, and compilers vectorise the search. */
  union {
    RealBits bits;
    Real size;
  } largest = {.size = FLT_EPSILON};
  for (size_t i = 0; i < count * TILE; i++) {
    const RealBits bits = ((const AliasedBits *)columns)[i] & INT32_MAX;
    largest.bits = bits > largest.bits ? bits : largest.bits;
  }
  const Real unit = largest.size / 32000; /* a little inside a signed 16-bit number */
  /* Adding this leaves a rounded number in the low bits. */
  const Real rounder = 0x1.8p23F;
  for (size_t j = 0; j < count / 2; j++) {
    const WideUnsigned low = (WideUnsigned)(columns[2 * j] * (1 / unit) + rounder) & 0xffff;
    /* The high half is read with the low one as its fraction. */
    const WideReal fraction = __builtin_convertvector((WideRealBits)low, WideReal) * 0x1p-16F;
    const WideUnsigned high = (WideUnsigned)(columns[2 * j + 1] * (1 / unit) - fraction + rounder);
    packed[j] = (WideReal)(high << HALF_BITS | low);
  }
  return unit * 0x1p-16F;
}

/* Once a factored column has updated all later ones, it is put in the form A = W D W', with unit
   tiles on the diagonal of W and D^-1 stored there instead. A solve then has half as many steps
   that wait for each other, and reads the diagonal only once. */
static void finish_column(const TileBand *band, size_t column) {
  Tile *const tiles = tile_at(band, column, column);
  const size_t count = band->ends[column] - column;
  const Tile inverse = tiles[0];
  const Real *const entries = (const Real *)&inverse;
  UNROLLED (size_t j = 0; j < TILE; j++) {
    UNROLLED (size_t i = 0; i < TILE; i++) {
      ((Real *)tiles)[j * TILE + i] = entries[i * TILE + j];
    }
  }
  for (size_t below = 0; below < count; below++) {
    multiply_by_triangle(&tiles[below], &inverse, false);
  }
  band->units[column] = 1;
  if (PACKING == 2) {
    WideReal *const finished = memmove(finished_column(band, column), tiles, sizeof *tiles);
    band->units[column] = pack((const WideReal *)(tiles + 1), (count - 1) * TILE, finished + TILE);
  }
}

/* Right sides, one after another, and each a whole number of tiles long. */
typedef struct {
  Real *x;
  size_t count, length;
} TiledSides;

INLINE WideReal *side_at(TiledSides sides, size_t side) {
  return (WideReal *)(sides.x + side * sides.length);
}

/* A single side has no stride, which lets its loops be vectorised. */
INLINE size_t place_in_sides(size_t count, Sides sides, size_t entry, size_t side) {
  return count == 1 ? entry : entry * sides.entry_stride + side * sides.side_stride;
}

/* What b is divided by, so that no units overflow single precision. */
static double magnitude_of(size_t size, const double *b, const double *scales) {
  const double magnitude = PACKING == 2 ? vector_length(size, b) * scales[0] : 1;
  return magnitude > 0 ? magnitude : 1;
}

/* A constant count keeps their sums in registers. */
#define WITH_SIDE_COUNT(count, call, ...)                                                          \
  ((count) == 1 ? call(1, __VA_ARGS__) : (count) == 2 ? call(2, __VA_ARGS__) : call(3, __VA_ARGS__))

INLINE void tile_times(size_t count, const WideReal *tile, bool is_packed, Real x[][TILE],
                       WideReal *products) {
  const size_t chains = count == 1 ? 4 : 1;
  WideReal sum[4];
  CLEAR(sum);
  UNROLLED (size_t j = 0; j < TILE; j++) {
    const WideReal column = is_packed ? unpack(tile, j) : tile[j];
    UNROLLED (size_t side = 0; side < count; side++) {
      sum[side + j % chains] += column * x[side][j];
    }
  }
  if (count == 1) {
    sum[0] = (sum[0] + sum[1]) + (sum[2] + sum[3]);
  }
  UNROLLED (size_t side = 0; side < count; side++) {
    products[side] = sum[side];
  }
}

INLINE void forward_columns(size_t count, const TileBand *band, size_t begin, size_t end,
                            TiledSides sides) {
  for (size_t column = begin; column < end; column++) {
    const WideReal *const tiles = finished_column(band, column);
    const size_t height = band->ends[column] - column;
    const Real unit = PACKING == 2 ? band->units[column] : 1;
    Real known[MOST_SIDES][TILE];
    WideReal products[MOST_SIDES];
    UNROLLED (size_t side = 0; side < count; side++) {
      UNROLLED (size_t j = 0; j < TILE; j++) {
        known[side][j] = ((const Real *)side_at(sides, side))[column * TILE + j];
      }
    }
    for (size_t below = 1; below < height; below++) {
      prefetch_ahead(finished_tile(tiles, below), sizeof(Tile) / PACKING, PREFETCH_DISTANCE);
      tile_times(count, finished_tile(tiles, below), true, known, products);
      UNROLLED (size_t side = 0; side < count; side++) {
        side_at(sides, side)[column + below] -= unit * products[side];
      }
    }
    tile_times(count, tiles, false, known, products);
    UNROLLED (size_t side = 0; side < count; side++) {
      side_at(sides, side)[column] = products[side];
    }
  }
}

/* x = D^-1 W^-1 x, over the columns [begin, end). */
static void solve_forward(const TileBand *band, size_t begin, size_t end, TiledSides sides) {
  WITH_SIDE_COUNT(sides.count, forward_columns, band, begin, end, sides);
}

#define EVEN_LANE(lane) (2 * (lane))
#define ODD_LANE(lane) (2 * (lane) + 1)

/* Lane j of the result is the sum of the lanes of columns[j]. It folds them in pairs, up a tree. */
INLINE WideReal sum_each(const WideReal *columns) {
  WideReal tree[2 * TILE - 1];
  UNROLLED (size_t j = 0; j < TILE; j++) {
    tree[j] = columns[j];
  }
  UNROLLED (size_t j = 0; j < TILE - 1; j++) {
    const WideReal first = tree[2 * j], second = tree[2 * j + 1];
    tree[TILE + j] = SHUFFLE(WideRealBits, first, second, EACH_REAL_LANE(EVEN_LANE)) +
                     SHUFFLE(WideRealBits, first, second, EACH_REAL_LANE(ODD_LANE));
  }
  return tree[2 * TILE - 2];
}

INLINE void backward_column(size_t count, const TileBand *band, size_t column, TiledSides sides) {
  const WideReal *const tiles = finished_column(band, column);
  WideReal products[MOST_SIDES][TILE];
  UNROLLED (size_t side = 0; side < count; side++) {
    CLEAR(products[side]);
  }
  /* The row solved last comes last, so that the others need not wait for it. */
  for (size_t below = band->ends[column] - column - 1; below > 0; below--) {
    prefetch_ahead(finished_tile(tiles, below), sizeof(Tile) / PACKING, -PREFETCH_DISTANCE);
    UNROLLED (size_t j = 0; j < TILE; j++) {
      const WideReal entries = unpack(finished_tile(tiles, below), j);
      UNROLLED (size_t side = 0; side < count; side++) {
        products[side][j] += entries * side_at(sides, side)[column + below];
      }
    }
  }
  UNROLLED (size_t side = 0; side < count; side++) {
    side_at(sides, side)[column] -= band->units[column] * sum_each(products[side]);
  }
}

/* One side's sums fill the registers in single precision, so sides take turns at a cached column.
 */
INLINE void backward_columns(size_t count, const TileBand *band, size_t begin, size_t end,
                             TiledSides sides) {
  const size_t together = PACKING == 2 ? 1 : count;
  for (size_t column = end; column-- > begin;) {
    for (size_t side = 0; side < count; side += together) {
      backward_column(together, band, column,
                      (TiledSides){sides.x + side * sides.length, together, sides.length});
    }
  }
}

/* x = W'^-1 x, likewise. */
static void solve_backward(const TileBand *band, size_t begin, size_t end, TiledSides sides) {
  WITH_SIDE_COUNT(sides.count, backward_columns, band, begin, end, sides);
}
