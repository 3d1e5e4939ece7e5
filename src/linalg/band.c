/* The band is eliminated from both ends towards its middle (a twisted factorisation). That adds no
   fill, and gives two threads half each.

     unknowns:  0 ........ middle_begin ........ middle_end ........ size
     top arm:   |------------------------------------------>|
     bottom arm:           |<---------------------------------------|

   Each arm eliminates its own unknowns; the top arm then takes in what the bottom one leaves for
   the middle, and eliminates that too. */
#include "linalg/band.h"

#include "base/team.h"
#include "linalg/band_wide.h"
#include "linalg/vector.h"

#include <math.h>
#include <string.h>

enum { TOP, BOTTOM, SMALLEST_TWISTED = 2048 };

typedef struct {
  TileBand tiles;
  size_t size;     /* of its own unknowns and the middle's */
  size_t own_size; /* a whole number of tiles, unless there is no middle */
  size_t own_columns;
  float *x;
  bool is_definite;
} Arm;

struct Band {
  const BandKernels *kernels;
  size_t size, arm_count;
  Arm arms[2];
  double *scales; /* make the diagonal 1, so that no units overflow single precision */

  /* The arguments of the call under way, for the arms' jobs. */
  const Matrix *matrix;
  const double *b;
  double *x, magnitude;
};

/* An unknown's place in an arm, and the reverse. */
static size_t place_in_arm(const Band *band, size_t side, size_t index) {
  return side == TOP ? index : band->size - 1 - index;
}

/* One past the furthest place in the arm that is coupled to `place`. */
static size_t reach(const Pattern *pattern, size_t side, size_t place) {
  const size_t row = place / pattern->block;
  if (side == TOP) {
    return (pattern->columns[pattern->starts[row + 1] - 1] + 1) * pattern->block;
  }
  const size_t first = pattern->columns[pattern->starts[pattern->row_count - 1 - row]];
  return (pattern->row_count - first) * pattern->block;
}

static size_t larger(size_t first, size_t second) {
  return first > second ? first : second;
}

double band_width(const Pattern *pattern) {
  const size_t size = pattern->row_count * pattern->block;
  double entries = 0;
  for (size_t i = 0, end = 0; i < size; i++) {
    end = larger(end, reach(pattern, TOP, i));
    entries += (double)(end - i);
  }
  return entries / (double)size;
}

static Arm create_arm(Arena *arena, const Pattern *pattern, size_t tile, size_t side,
                      size_t own_size, size_t size) {
  const size_t count = (size + tile - 1) / tile;
  TileBand tiles = {count, NEW(arena, size_t, count + 1), NEW(arena, size_t, count), NULL};
  for (size_t place = 0, end = 0; place < size; place++) {
    end = place < own_size ? larger(end, reach(pattern, side, place)) : size;
    const size_t column = place / tile;
    tiles.ends[column] = end < size ? (end + tile - 1) / tile : count;
    tiles.starts[column + 1] = tiles.starts[column] + tiles.ends[column] - column;
  }
  tiles.tiles = NEW(arena, float, (tiles.starts[count] * tile * tile));
  return (Arm){
      tiles, size, own_size, (own_size + tile - 1) / tile, NEW(arena, float, (count * tile)), true};
}

Band *band_create(Arena *arena, const Pattern *pattern) {
  Band *const band = NEW(arena, Band, 1);
  const size_t size = pattern->row_count * pattern->block;
  *band = (Band){.kernels = CHOOSE_KERNELS(BAND_KERNELS),
                 .size = size,
                 .arm_count = 1,
                 .scales = NEW(arena, double, size)};
  const size_t tile = band->kernels->tile_size;
  size_t middle_begin = 0;
  size_t middle_end = 0;
  for (; middle_begin + middle_end < size || middle_begin % tile != 0; middle_begin++) {
    middle_end = middle_begin < size ? larger(middle_end, reach(pattern, TOP, middle_begin)) : size;
  }
  const size_t bottom_size = (size - middle_end) / tile * tile;
  if (size < SMALLEST_TWISTED || bottom_size < size / 4) {
    band->arms[TOP] = create_arm(arena, pattern, tile, TOP, size, size);
    return band;
  }
  band->arm_count = 2;
  band->arms[TOP] = create_arm(arena, pattern, tile, TOP, middle_begin, size - bottom_size);
  band->arms[BOTTOM] = create_arm(arena, pattern, tile, BOTTOM, bottom_size, size - middle_begin);
  return band;
}

/* The tile size is a power of two, 1 << shift. */
static float *entry_at(const Arm *arm, unsigned shift, size_t row, size_t column) {
  const size_t mask = ((size_t)1 << shift) - 1;
  const size_t tile = arm->tiles.starts[column >> shift] + (row >> shift) - (column >> shift);
  return arm->tiles.tiles + (((tile << shift) + (column & mask)) << shift) + (row & mask);
}

static unsigned tile_shift(const Band *band) {
  return (unsigned)__builtin_ctzl(band->kernels->tile_size);
}

static void copy_column(const Band *band, size_t side, unsigned shift, size_t column) {
  const Arm *const arm = &band->arms[side];
  const Pattern *const pattern = band->matrix->pattern;
  const size_t block = pattern->block;
  const size_t i = place_in_arm(band, side, column);
  const size_t block_row = i / block;
  const double *const values = band->matrix->values + (i - block_row * block) * block;
  for (size_t slot = pattern->starts[block_row]; slot < pattern->starts[block_row + 1]; slot++) {
    if (side == TOP ? pattern->columns[slot] < block_row : pattern->columns[slot] > block_row) {
      continue;
    }
    for (size_t k = 0; k < block; k++) {
      const size_t j = pattern->columns[slot] * block + k;
      const size_t row = place_in_arm(band, side, j);
      if (row >= column && row < arm->size) {
        *entry_at(arm, shift, row, column) =
            (float)(values[slot * block * block + k] * band->scales[i] * band->scales[j]);
      }
    }
  }
}

static void factor_arm(void *context, size_t side) {
  Band *const band = context;
  Arm *const arm = &band->arms[side];
  const TileBand *const tiles = &arm->tiles;
  const size_t tile = band->kernels->tile_size;
  const unsigned shift = tile_shift(band);
  /* The middle's own entries go to the top arm only. */
  const size_t copied = side == TOP ? arm->size : arm->own_size;
  for (size_t column = 0; column < tiles->column_count * tile; column++) {
    if (column % tile == 0) {
      const size_t *const start = &tiles->starts[column >> shift];
      memset(tiles->tiles + start[0] * tile * tile, 0,
             (start[1] - start[0]) * tile * tile * sizeof(float));
    }
    if (column < copied) {
      copy_column(band, side, shift, column);
    } else if (column >= arm->size) {
      *entry_at(arm, shift, column, column) = 1;
    }
  }
  arm->is_definite = band->kernels->factor(tiles, 0, arm->own_columns);
  band->kernels->update(tiles, arm->own_columns, tiles->column_count, 0, arm->own_columns);
}

bool band_compute(Band *band, const Matrix *matrix) {
  matrix_diagonal(matrix, band->scales);
  for (size_t i = 0; i < band->size; i++) {
    band->scales[i] = 1 / sqrt(band->scales[i]);
  }
  band->matrix = matrix;
  team_share(band->arm_count, factor_arm, band);
  const Arm *const top = &band->arms[TOP];
  const Arm *const bottom = &band->arms[BOTTOM];
  if (!top->is_definite || (band->arm_count == 2 && !bottom->is_definite)) {
    return false;
  }
  const unsigned shift = tile_shift(band);
  for (size_t column = top->own_size; column < top->size; column++) {
    for (size_t row = column; row < top->size; row++) {
      *entry_at(top, shift, row, column) += *entry_at(
          bottom, shift, place_in_arm(band, BOTTOM, column), place_in_arm(band, BOTTOM, row));
    }
  }
  return band->kernels->factor(&top->tiles, top->own_columns, top->tiles.column_count);
}

/* The unknowns that an arm reads from b and writes to x. The middle is the top arm's. */
static size_t share_size(const Band *band, size_t side) {
  return side == TOP ? band->arms[TOP].size : band->arms[BOTTOM].own_size;
}

static void forward_arm(void *context, size_t side) {
  const Band *const band = context;
  const Arm *const arm = &band->arms[side];
  const size_t count = share_size(band, side);
  const size_t first = side == TOP ? 0 : band->size - count;
  band->kernels->to_single(count, 1 / band->magnitude, band->scales + first, band->b + first,
                           side == BOTTOM, arm->x);
  memset(arm->x + count, 0,
         (arm->tiles.column_count * band->kernels->tile_size - count) * sizeof(float));
  band->kernels->forward(&arm->tiles, 0, arm->own_columns, arm->x);
}

static void backward_arm(void *context, size_t side) {
  const Band *const band = context;
  const Arm *const arm = &band->arms[side];
  const size_t count = share_size(band, side);
  const size_t first = side == TOP ? 0 : band->size - count;
  band->kernels->backward(&arm->tiles, 0, arm->own_columns, arm->x);
  band->kernels->to_double(count, band->magnitude, band->scales + first, arm->x, side == BOTTOM,
                           band->x + first);
}

static void solve_middle(const Band *band) {
  const Arm *const top = &band->arms[TOP];
  float *const bottom_x = band->arms[BOTTOM].x;
  for (size_t i = top->own_size; i < top->size; i++) {
    top->x[i] += bottom_x[place_in_arm(band, BOTTOM, i)];
  }
  band->kernels->forward(&top->tiles, top->own_columns, top->tiles.column_count, top->x);
  band->kernels->backward(&top->tiles, top->own_columns, top->tiles.column_count, top->x);
  for (size_t i = top->own_size; i < top->size; i++) {
    bottom_x[place_in_arm(band, BOTTOM, i)] = top->x[i];
  }
}

void band_solve(Band *band, const double *b, double *x) {
  const double magnitude = sqrt(vector_dot(band->size, b, b)) * band->scales[0];
  band->magnitude = magnitude > 0 ? magnitude : 1;
  band->b = b;
  band->x = x;
  team_share(band->arm_count, forward_arm, band);
  if (band->arm_count == 2) {
    solve_middle(band);
  }
  team_share(band->arm_count, backward_arm, band);
}
