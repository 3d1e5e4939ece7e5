/* Cholesky's method on square tiles as wide as a vector register. The including file defines the
   type Real, the integer RealBits of its size, and its EACH_REAL_LANE. */
#pragma once

#include "linalg/flush.h"
#include "linalg/matrix.h"
#include "linalg/wide.h"

#include <stdbool.h>
#include <tgmath.h>

enum { TILE = sizeof(Wide) / sizeof(Real) };

typedef RealBits WideRealBits __attribute__((vector_size(sizeof(Wide))));
typedef Real WideReal __attribute__((vector_size(sizeof(Wide)), may_alias));

typedef struct {
  WideReal column[TILE];
} Tile;

/* The lower triangle by columns of tiles: column J has the tiles of rows J up to ends[J], from
   tile starts[J] on. `ends` never falls, which leaves room for all fill. Once factored, a diagonal
   tile holds the inverse of its factor. */
typedef struct {
  size_t column_count;
  size_t *starts, *ends;
  Tile *tiles;
  Real *units; /* of each column once it is finished: see band_solve.h */
} TileBand;

/* They make the diagonal 1, so that no units overflow single precision. */
static void find_unit_scales(const Matrix *matrix, double *scales) {
  matrix_diagonal(matrix, scales);
  for (size_t i = 0; i < matrix->size; i++) {
    scales[i] = 1 / sqrt(scales[i]);
  }
}

INLINE Tile *tile_at(const TileBand *band, size_t row, size_t column) {
  return band->tiles + (band->starts[column] + row - column);
}

/* A_IJ -= sum over K of L_IK L_JK' */
static void update_column(const TileBand *band, size_t column, size_t source, size_t sources_end) {
  for (size_t row = column; row < band->ends[column]; row++) {
    while (source < sources_end && band->ends[source] <= row) {
      source++;
    }
    WideReal *const target = tile_at(band, row, column)->column;
    WideReal sum[TILE];
    UNROLLED (size_t j = 0; j < TILE; j++) {
      sum[j] = target[j];
    }
    for (size_t from = source; from < sources_end; from++) {
      const WideReal *const left = tile_at(band, row, from)->column;
      const Real *const right = (const Real *)tile_at(band, column, from);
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

#define LANE_NUMBER(lane) (lane)

/* Replaces a symmetric tile, of which the lower triangle counts, by the inverse of its factor. */
static bool invert_factor(Tile *tile) {
  Real reciprocals[TILE];
  _Alignas(Wide) Real lower[TILE][TILE];
  WideReal work[TILE];
  UNROLLED (size_t j = 0; j < TILE; j++) {
    work[j] = tile->column[j];
  }
  bool is_definite = true;
  UNROLLED (size_t k = 0; k < TILE; k++) {
    is_definite &= work[k][k] > 0;
    reciprocals[k] = 1 / sqrt(work[k][k]);
    const WideReal column = work[k] * reciprocals[k];
    *(WideReal *)lower[k] = column;
    UNROLLED (size_t j = k + 1; j < TILE; j++) {
      work[j] -= column * column[j];
    }
  }
  /* X L = 1, solved for the columns of X from the last to the first. */
  const WideRealBits lanes = {EACH_REAL_LANE(LANE_NUMBER)};
  UNROLLED (int j = TILE - 1; j >= 0; j--) {
    WideReal column = __builtin_convertvector(-(lanes == j), WideReal);
    UNROLLED (int k = TILE - 1; k > j; k--) {
      column -= work[k] * lower[j][k];
    }
    tile->column[j] = work[j] = column * reciprocals[j];
  }
  return is_definite;
}

/* tile = tile lower, or tile lower' */
INLINE void multiply_by_triangle(Tile *tile, const Tile *lower, bool is_transposed) {
  const Real *const entries = (const Real *)lower;
  WideReal product[TILE];
  CLEAR(product);
  UNROLLED (size_t k = 0; k < TILE; k++) {
    UNROLLED (size_t j = 0; j < TILE; j++) {
      if (is_transposed ? j >= k : j <= k) {
        product[j] += tile->column[k] * entries[is_transposed ? k * TILE + j : j * TILE + k];
      }
    }
  }
  UNROLLED (size_t j = 0; j < TILE; j++) {
    tile->column[j] = product[j];
  }
}

/* Factors a column that all those before it have updated. */
static bool factor_column(const TileBand *band, size_t column) {
  Tile *const diagonal = tile_at(band, column, column);
  const bool is_definite = invert_factor(diagonal);
  for (size_t row = column + 1; row < band->ends[column]; row++) {
    multiply_by_triangle(tile_at(band, row, column), diagonal, true);
  }
  return is_definite;
}
