/* The functions of complex_band.h, for the including file's type Real, the integer RealBits of its
   size, and its EACH_REAL_LANE. On square tiles as wide as a vector register, Cholesky's method
   gives A = L L', which is kept as W D W' with unit tiles on the diagonal of W. */
#pragma once

#include "linalg/complex_band.h"
#include "linalg/flush.h"
#include "linalg/prefetch.h"
#include "linalg/vector.h"
#include "linalg/wide.h"

#include <complex.h>
#include <float.h>

/* A solve takes as long as reading the factor does. So in single precision, the two parts of an
   entry of W share a number, as 16-bit fractions of the largest in their column of tiles. */
enum { TILE = sizeof(Wide) / sizeof(Real), IS_PACKED = sizeof(Real) == sizeof(float) };
enum { KEPT_TILE = IS_PACKED ? TILE : 2 * TILE, HALF_BITS = 16 };

typedef Real WideReal __attribute__((vector_size(sizeof(Wide)), may_alias));
typedef RealBits WideRealBits __attribute__((vector_size(sizeof(Wide))));
typedef uint32_t WideUnsigned __attribute__((vector_size(sizeof(Wide))));

typedef struct {
  WideReal re, im;
} WideComplex;

typedef struct {
  WideComplex column[TILE];
} Tile;

struct ComplexBand {
  size_t size, column_count, most_height;
  size_t *heights; /* how many tiles each column has, with the diagonal one */
  Tile *window;    /* the columns that are being eliminated, which take turns */
  Tile *pivots;    /* D^-1 */
  WideReal **kept; /* each column's tiles of W */
  Real *units;     /* of those */
  double *scales;  /* that make the diagonal's modulus 1, so that no units overflow */
  WideReal *re, *im;
};

static ComplexBand *create(Arena *arena, const Pattern *pattern) {
  const size_t size = pattern->row_count * pattern->block, count = (size + TILE - 1) / TILE;
  ComplexBand *const band = NEW(arena, ComplexBand, 1);
  *band = (ComplexBand){size,
                        count,
                        .heights = NEW(arena, size_t, count),
                        .pivots = NEW(arena, Tile, count),
                        .kept = NEW(arena, WideReal *, count),
                        .units = NEW(arena, Real, count),
                        .scales = NEW(arena, double, size),
                        .re = NEW(arena, WideReal, count),
                        .im = NEW(arena, WideReal, count)};
  for (size_t i = 0, reach = 0; i < size; i++) {
    reach = pattern_reach(pattern, false, i, reach);
    band->heights[i / TILE] = (reach + TILE - 1) / TILE - i / TILE;
  }
  size_t total = 0;
  for (size_t column = 0; column < count; column++) {
    total += band->heights[column] - 1;
    if (band->heights[column] > band->most_height) {
      band->most_height = band->heights[column];
    }
  }
  band->window = NEW(arena, Tile, band->most_height * band->most_height);
  WideReal *next = arena_reserve(arena, total * KEPT_TILE, sizeof *next);
  for (size_t column = 0; column < count; column++) {
    band->kept[column] = next;
    next += (band->heights[column] - 1) * KEPT_TILE;
  }
  return band;
}

INLINE Tile *tiles_of(const ComplexBand *band, size_t column) {
  return band->window + column % band->most_height * band->most_height;
}

/* sum -= (re + i im) x */
INLINE void subtract_multiple(WideComplex *sum, Real re, Real im, WideComplex x) {
  sum->re = sum->re - re * x.re + im * x.im;
  sum->im = sum->im - re * x.im - im * x.re;
}

/* sum -= left right'. The sums of half a tile fill the registers. */
static void subtract_product(Tile *sum, const Tile *left, const Tile *right) {
  for (size_t first = 0; first < TILE; first += TILE / 2) {
    WideComplex half[TILE / 2];
    UNROLLED (size_t j = 0; j < TILE / 2; j++) {
      half[j] = sum->column[first + j];
    }
    for (size_t k = 0; k < TILE; k++) {
      const Real *const row = (const Real *)&right->column[k] + first;
      UNROLLED (size_t j = 0; j < TILE / 2; j++) {
        subtract_multiple(&half[j], row[j], row[TILE + j], left->column[k]);
      }
    }
    UNROLLED (size_t j = 0; j < TILE / 2; j++) {
      sum->column[first + j] = half[j];
    }
  }
}

/* The lower triangle of a column of tiles, which in the matrices is part of some rows. */
static void fill(const ComplexBand *band, const Matrix *real, const Matrix *imaginary,
                 size_t column) {
  const Pattern *const pattern = real->pattern;
  const size_t block = pattern->block, first = column * TILE;
  Tile *const tiles = memset(tiles_of(band, column), 0, band->heights[column] * sizeof(Tile));
  for (size_t i = first; i < first + TILE; i++) {
    if (i >= band->size) {
      tiles->column[i - first].re[i - first] = 1;
      continue;
    }
    for (size_t slot = pattern->diagonals[i / block]; slot < pattern->starts[i / block + 1];
         slot++) {
      const size_t start = pattern->columns[slot] * block, at = (slot * block + i % block) * block;
      for (size_t j = start > i ? start : i; j < start + block; j++) {
        Real *const entry = (Real *)&tiles[j / TILE - column].column[i - first] + j % TILE;
        const double scale = band->scales[i] * band->scales[j];
        entry[0] = (Real)(scale * real->values[at + j - start]);
        entry[TILE] = (Real)(scale * imaginary->values[at + j - start]);
      }
    }
  }
}

/* Gives -L^-T for the factor L of the tile's lower triangle. The operations on columns that turn
   the tile into L turn -I into that. */
static Tile invert_factor(Tile *tile) {
  Tile inverse = {0};
  for (size_t k = 0; k < TILE; k++) {
    inverse.column[k].re[k] = -1;
    const double complex root = csqrt(tile->column[k].re[k] + I * tile->column[k].im[k]);
    const double square = creal(root) * creal(root) + cimag(root) * cimag(root);
    const Real re = (Real)(-creal(root) / square), im = (Real)(cimag(root) / square);
    WideComplex lower = {0}, upper = {0};
    subtract_multiple(&lower, re, im, tile->column[k]);
    subtract_multiple(&upper, re, im, inverse.column[k]);
    inverse.column[k] = upper;
    for (size_t j = k + 1; j < TILE; j++) {
      subtract_multiple(&tile->column[j], lower.re[j], lower.im[j], lower);
      subtract_multiple(&inverse.column[j], lower.re[j], lower.im[j], upper);
    }
  }
  return inverse;
}

static void transpose(const Tile *tile, Tile *result) {
  for (size_t j = 0; j < TILE; j++) {
    for (size_t i = 0; i < TILE; i++) {
      result->column[i].re[j] = tile->column[j].re[i];
      result->column[i].im[j] = tile->column[j].im[i];
    }
  }
}

/* Each tile becomes -tile right'. */
static void multiply_each(Tile *tiles, size_t count, const Tile *right) {
  for (size_t k = 0; k < count; k++) {
    const Tile left = tiles[k];
    subtract_product(memset(&tiles[k], 0, sizeof left), &left, right);
  }
}

/* Gives the unit of the numbers that `unpack` will read. */
static Real pack(const Tile *tiles, size_t count, WideReal *kept) {
  if (!IS_PACKED) {
    memcpy(kept, tiles, count * sizeof *tiles);
    return 1;
  }
  WideRealBits most = {0}; /* as integers, sizes keep their order */
  for (const WideReal *x = (const WideReal *)tiles; x < (const WideReal *)(tiles + count); x++) {
    const WideRealBits bits = (WideRealBits)*x & INT32_MAX;
    most ^= (most ^ bits) & (bits > most);
  }
  Real largest = FLT_EPSILON;
  for (size_t i = 0; i < TILE; i++) {
    largest = ((WideReal)most)[i] > largest ? ((WideReal)most)[i] : largest;
  }
  const Real unit = largest / 32000; /* a little inside a signed 16-bit number */
  const Real rounder = 0x1.8p23F;    /* adding it leaves a rounded number in the low bits */
  for (size_t k = 0; k < count * TILE; k++) {
    const WideComplex x = tiles[k / TILE].column[k % TILE];
    const WideUnsigned low = (WideUnsigned)(x.im * (1 / unit) + rounder) & 0xffff;
    const WideReal fraction = __builtin_convertvector((WideRealBits)low, WideReal) * 0x1p-16F;
    const WideUnsigned high = (WideUnsigned)(x.re * (1 / unit) - fraction + rounder);
    kept[k] = (WideReal)(high << HALF_BITS | low);
  }
  return unit * 0x1p-16F;
}

INLINE WideComplex unpack(const WideReal *tile, size_t j) {
  if (!IS_PACKED) {
    return (WideComplex){tile[2 * j], tile[2 * j + 1]};
  }
  return (WideComplex){
      __builtin_convertvector((WideRealBits)tile[j], WideReal),
      __builtin_convertvector((WideRealBits)((WideUnsigned)tile[j] << HALF_BITS), WideReal)};
}

/* The pivot is kept as -D^-1, so that every product is one to subtract. */
static void eliminate(ComplexBand *band, size_t column) {
  Tile *const tiles = tiles_of(band, column);
  const size_t height = band->heights[column];
  const Tile upper = invert_factor(tiles);
  transpose(&upper, tiles);
  multiply_each(tiles + 1, height - 1, tiles);
  for (size_t j = 1; j < height; j++) {
    for (size_t i = j; i < height; i++) {
      subtract_product(tiles_of(band, column + j) + i - j, &tiles[i], &tiles[j]);
    }
  }
  multiply_each(tiles + 1, height - 1, &upper);
  band->units[column] = pack(tiles + 1, height - 1, band->kept[column]);
  band->pivots[column] = upper;
  multiply_each(&band->pivots[column], 1, &upper);
}

static bool compute(ComplexBand *band, const Matrix *real, const Matrix *imaginary) {
  const size_t block = real->pattern->block;
  for (size_t i = 0; i < band->size; i++) {
    const size_t at = (real->pattern->diagonals[i / block] * block + i % block) * block + i % block;
    band->scales[i] = 1 / sqrt(fabs(real->values[at]) + fabs(imaginary->values[at]));
  }
  const unsigned flags = swap_flush_flags(~0U);
  bool is_finite = true;
  for (size_t column = 0, filled = 0; column < band->column_count && is_finite; column++) {
    for (; filled < column + band->heights[column]; filled++) {
      fill(band, real, imaginary, filled);
    }
    eliminate(band, column);
    is_finite = isfinite(band->pivots[column].column[0].re[0]);
  }
  swap_flush_flags(flags);
  return is_finite;
}

/* -tile x */
INLINE WideComplex apply_tile(const WideReal *tile, bool is_kept, const Real *re, const Real *im) {
  WideComplex sums[4];
  UNROLLED (size_t j = 0; j < 4; j++) {
    sums[j] = (WideComplex){{0}, {0}};
  }
  UNROLLED (size_t j = 0; j < TILE; j++) {
    subtract_multiple(&sums[j % 4], re[j], im[j],
                      is_kept ? unpack(tile, j) : ((const Tile *)tile)->column[j]);
  }
  return (WideComplex){(sums[0].re + sums[1].re) + (sums[2].re + sums[3].re),
                       (sums[0].im + sums[1].im) + (sums[2].im + sums[3].im)};
}

/* x <- D^-1 W^-1 x */
static void solve_forward(const ComplexBand band) {
  for (size_t column = 0; column < band.column_count; column++) {
    const Real *const re = (const Real *)&band.re[column], *const im =
                                                               (const Real *)&band.im[column];
    for (size_t below = 1; below < band.heights[column]; below++) {
      const WideReal *const tile = band.kept[column] + (below - 1) * KEPT_TILE;
      prefetch_ahead(tile, KEPT_TILE * sizeof *tile, PREFETCH_DISTANCE);
      const WideComplex change = apply_tile(tile, true, re, im);
      band.re[column + below] += band.units[column] * change.re;
      band.im[column + below] += band.units[column] * change.im;
    }
    const WideComplex solved = apply_tile((const WideReal *)&band.pivots[column], false, re, im);
    band.re[column] = solved.re;
    band.im[column] = solved.im;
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

/* x <- W'^-1 x. The row solved last comes last, so that the others need not wait for it. */
static void solve_backward(const ComplexBand band) {
  for (size_t column = band.column_count; column-- > 0;) {
    WideReal re[TILE], im[TILE];
    CLEAR(re);
    CLEAR(im);
    UNROLLED (size_t first = 0; first < TILE; first += TILE / 2) {
      for (size_t below = band.heights[column] - 1; below > 0; below--) {
        const WideReal *const tile = band.kept[column] + (below - 1) * KEPT_TILE;
        const WideComplex x = {band.re[column + below], band.im[column + below]};
        prefetch_ahead(tile + first * KEPT_TILE / TILE, KEPT_TILE / 2 * sizeof *tile,
                       -(ptrdiff_t)(band.most_height * KEPT_TILE * sizeof *tile));
        UNROLLED (size_t j = first; j < first + TILE / 2; j++) {
          const WideComplex entries = unpack(tile, j);
          re[j] = re[j] + entries.re * x.re - entries.im * x.im;
          im[j] = im[j] + entries.re * x.im + entries.im * x.re;
        }
      }
    }
    band.re[column] -= band.units[column] * sum_each(re);
    band.im[column] -= band.units[column] * sum_each(im);
  }
}

static void solve(ComplexBand *band, double *x) {
  const size_t size = band->size;
  const double length = vector_length(2 * size, x) * band->scales[0];
  const double magnitude = length > 0 ? length : 1, scale = 1 / magnitude;
  Real *const parts[] = {(Real *)band->re, (Real *)band->im};
  const unsigned flags = swap_flush_flags(~0U);
  for (size_t part = 0; part < 2; part++) {
    memset(parts[part] + (band->column_count - 1) * TILE, 0, sizeof(WideReal));
    for (size_t i = 0; i < size; i++) {
      parts[part][i] = (Real)(scale * band->scales[i] * x[part * size + i]);
    }
  }
  solve_forward(*band);
  solve_backward(*band);
  for (size_t part = 0; part < 2; part++) {
    for (size_t i = 0; i < size; i++) {
      x[part * size + i] = magnitude * band->scales[i] * parts[part][i];
    }
  }
  swap_flush_flags(flags);
}
