/* The form that a band of tiles is left in for solving, and the solves. */
#pragma once

#include "linalg/band_tiles.h"
#include "linalg/prefetch.h"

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

INLINE WideReal tile_times(const WideReal *tile, bool is_packed, const Real *x) {
  WideReal sum[4];
  CLEAR(sum);
  UNROLLED (size_t j = 0; j < TILE; j++) {
    sum[j % 4] += (is_packed ? unpack(tile, j) : tile[j]) * x[j];
  }
  return (sum[0] + sum[1]) + (sum[2] + sum[3]);
}

/* x = D^-1 W^-1 x, over the columns [begin, end). */
static void solve_forward(const TileBand *band, size_t begin, size_t end, Real *x) {
  WideReal *const wide = (WideReal *)x;
  for (size_t column = begin; column < end; column++) {
    const WideReal *const tiles = finished_column(band, column);
    const size_t count = band->ends[column] - column;
    const Real unit = band->units[column];
    Real known[TILE];
    UNROLLED (size_t j = 0; j < TILE; j++) {
      known[j] = x[column * TILE + j];
    }
    for (size_t below = 1; below < count; below++) {
      prefetch_ahead(finished_tile(tiles, below), sizeof(Tile) / PACKING, PREFETCH_DISTANCE);
      wide[column + below] -= unit * tile_times(finished_tile(tiles, below), true, known);
    }
    wide[column] = tile_times(tiles, false, known);
  }
}

#define EVEN_LANE(lane) (2 * (lane))
#define ODD_LANE(lane) (2 * (lane) + 1)

/* Lane j of the result is the sum of the lanes of columns[j], which are spent. */
INLINE WideReal sum_each(WideReal *columns) {
  UNROLLED (size_t count = TILE / 2; count > 0; count /= 2) {
    UNROLLED (size_t j = 0; j < count; j++) {
      const WideReal first = columns[2 * j];
      const WideReal second = columns[2 * j + 1];
      columns[j] = SHUFFLE(WideRealBits, first, second, EACH_REAL_LANE(EVEN_LANE)) +
                   SHUFFLE(WideRealBits, first, second, EACH_REAL_LANE(ODD_LANE));
    }
  }
  return columns[0];
}

/* x = W'^-1 x, likewise. */
static void solve_backward(const TileBand *band, size_t begin, size_t end, Real *x) {
  WideReal *const wide = (WideReal *)x;
  for (size_t column = end; column-- > begin;) {
    const WideReal *const tiles = finished_column(band, column);
    WideReal products[TILE];
    CLEAR(products);
    /* The row solved last comes last, so that the others need not wait for it. */
    for (size_t below = band->ends[column] - column - 1; below > 0; below--) {
      prefetch_ahead(finished_tile(tiles, below), sizeof(Tile) / PACKING, -PREFETCH_DISTANCE);
      UNROLLED (size_t j = 0; j < TILE; j++) {
        products[j] += unpack(finished_tile(tiles, below), j) * wide[column + below];
      }
    }
    wide[column] -= band->units[column] * sum_each(products);
  }
}
