/* The functions of band.h, for the including file's type Real. The band is eliminated from both
   ends towards its middle (a twisted factorisation), which adds no fill and gives two threads half
   each.

     unknowns:  0 ........... middle ........... size
     top arm:   |------------------------>|
     bottom arm:             |<---------------------|

   Each arm eliminates its own unknowns. The top arm then takes in what the bottom one leaves for
   the middle, and eliminates that too. */
#pragma once

#include "base/team.h"
#include "linalg/band.h"
#include "linalg/band_solve.h"
#include "linalg/vector.h"

enum { TOP, BOTTOM, SMALLEST_TWISTED = 2048 };

typedef struct {
  TileBand tiles;
  size_t size;     /* of its own unknowns and the middle's */
  size_t own_size; /* a whole number of tiles, unless there is no middle */
  size_t own_columns;
  size_t filled_size; /* of the part that takes the matrix and b: the middle's go to the top */
  Real *x;
  bool is_definite;
} Arm;

struct Band {
  size_t size, arm_count;
  Arm arms[2];
  double *scales;

  /* The arguments of the call under way, for the arms' jobs. */
  const Matrix *matrix;
  const double *b;
  double *x, magnitude;
  Sides sides;
};

/* An unknown's place in an arm, and the reverse. */
INLINE size_t place_in_arm(size_t size, size_t end, size_t index) {
  return end == TOP ? index : size - 1 - index;
}

static Arm create_arm(Arena *arena, const Pattern *pattern, size_t end, size_t own_size,
                      size_t size) {
  const size_t count = (size + TILE - 1) / TILE;
  TileBand tiles = {count, NEW(arena, size_t, count + 1), NEW(arena, size_t, count), NULL,
                    NEW(arena, Real, count)};
  for (size_t place = 0, reach = 0; place < size; place++) {
    reach = place < own_size ? pattern_reach(pattern, end == BOTTOM, place, reach) : size;
    const size_t column = place / TILE;
    tiles.ends[column] = reach < size ? (reach + TILE - 1) / TILE : count;
    tiles.starts[column + 1] = tiles.starts[column] + tiles.ends[column] - column;
  }
  tiles.tiles = NEW(arena, Tile, tiles.starts[count]);
  return (Arm){.tiles = tiles,
               .size = size,
               .own_size = own_size,
               .own_columns = (own_size + TILE - 1) / TILE,
               .filled_size = end == TOP ? size : own_size,
               .x = NEW(arena, Real, (MOST_SIDES * count * TILE))};
}

static Band *create(Arena *arena, const Pattern *pattern) {
  Band *const band = NEW(arena, Band, 1);
  const size_t size = pattern->row_count * pattern->block;
  *band = (Band){.size = size, .arm_count = 1, .scales = NEW(arena, double, size)};
  size_t top_size = 0;
  size_t middle_end = 0;
  while (top_size < size && (top_size + middle_end < size || top_size % TILE != 0)) {
    middle_end = pattern_reach(pattern, false, top_size++, middle_end);
  }
  const size_t bottom_size = (size - middle_end) / TILE * TILE;
  if (size < SMALLEST_TWISTED || bottom_size < size / 4) {
    band->arms[TOP] = create_arm(arena, pattern, TOP, size, size);
    return band;
  }
  band->arm_count = 2;
  band->arms[TOP] = create_arm(arena, pattern, TOP, top_size, size - bottom_size);
  band->arms[BOTTOM] = create_arm(arena, pattern, BOTTOM, bottom_size, size - top_size);
  return band;
}

INLINE Real *entry_at(const Arm *arm, size_t row, size_t column) {
  return (Real *)&tile_at(&arm->tiles, row / TILE, column / TILE)->column[column % TILE] +
         row % TILE;
}

/* Copies the column's entries from the diagonal down, which in the matrix are part of a row. */
INLINE void copy_column(const Band *band, size_t end, size_t block, size_t column) {
  const Arm *const arm = &band->arms[end];
  const Pattern *const pattern = band->matrix->pattern;
  const size_t i = place_in_arm(band->size, end, column);
  const size_t first = end == TOP ? pattern->diagonals[i / block] : pattern->starts[i / block];
  const size_t last =
      end == TOP ? pattern->starts[i / block + 1] : pattern->diagonals[i / block] + 1;
  const double *const values = band->matrix->values + i % block * block;
  const double scale = band->scales[i];
  for (size_t slot = first; slot < last; slot++) {
    UNROLLED (size_t k = 0; k < block; k++) {
      const size_t j = pattern->columns[slot] * block + k;
      const size_t row = place_in_arm(band->size, end, j);
      if (row >= column && row < arm->size) {
        *entry_at(arm, row, column) =
            (Real)(values[slot * block * block + k] * scale * band->scales[j]);
      }
    }
  }
}

static void fill_tiles(const Band *band, size_t end, size_t tile_column) {
  const Arm *const arm = &band->arms[end];
  const size_t block = band->matrix->pattern->block;
  memset(tile_at(&arm->tiles, tile_column, tile_column), 0,
         (arm->tiles.ends[tile_column] - tile_column) * sizeof(Tile));
  for (size_t column = tile_column * TILE; column < (tile_column + 1) * TILE; column++) {
    if (column >= arm->filled_size) {
      *entry_at(arm, column, column) = (Real)(column >= arm->size);
    } else if (block == 1) {
      copy_column(band, end, 1, column);
    } else if (block == 2) {
      copy_column(band, end, 2, column);
    } else {
      copy_column(band, end, 3, column);
    }
  }
}

static void factor_arm(void *context, size_t end) {
  Band *const band = context;
  Arm *const arm = &band->arms[end];
  const unsigned flags = swap_flush_flags(~0U);
  bool is_definite = true;
  size_t source = 0;
  for (size_t column = 0; column < arm->tiles.column_count && is_definite; column++) {
    while (source < arm->own_columns && arm->tiles.ends[source] <= column) {
      finish_column(&arm->tiles, source++);
    }
    fill_tiles(band, end, column);
    const bool is_own = column < arm->own_columns;
    update_column(&arm->tiles, column, source, is_own ? column : arm->own_columns);
    is_definite = !is_own || factor_column(&arm->tiles, column);
  }
  while (source < arm->own_columns && is_definite) {
    finish_column(&arm->tiles, source++);
  }
  arm->is_definite = is_definite;
  swap_flush_flags(flags);
}

static bool factor_middle(const Band *band) {
  const Arm *const top = &band->arms[TOP];
  for (size_t column = top->own_size; column < top->size; column++) {
    for (size_t row = column; row < top->size; row++) {
      *entry_at(top, row, column) +=
          *entry_at(&band->arms[BOTTOM], place_in_arm(band->size, BOTTOM, column),
                    place_in_arm(band->size, BOTTOM, row));
    }
  }
  bool is_definite = true;
  for (size_t column = top->own_columns; column < top->tiles.column_count; column++) {
    update_column(&top->tiles, column, top->own_columns, column);
    is_definite &= factor_column(&top->tiles, column);
  }
  for (size_t column = top->own_columns; column < top->tiles.column_count; column++) {
    finish_column(&top->tiles, column);
  }
  return is_definite;
}

static bool compute(Band *band, const Matrix *matrix) {
  find_unit_scales(matrix, band->scales);
  band->matrix = matrix;
  team_share(band->arm_count, factor_arm, band);
  return band->arms[TOP].is_definite &&
         (band->arm_count == 1 || (band->arms[BOTTOM].is_definite && factor_middle(band)));
}

static TiledSides sides_of(const Band *band, size_t end) {
  const Arm *const arm = &band->arms[end];
  return (TiledSides){arm->x, band->sides.count, arm->tiles.column_count * TILE};
}

INLINE void take_sides(size_t count, const Band band, size_t end) {
  const TiledSides sides = sides_of(&band, end);
  const size_t size = band.arms[end].filled_size;
  const double scale = 1 / band.magnitude;
  for (size_t side = 0; side < count; side++) {
    Real *const x = sides.x + side * sides.length;
    for (size_t place = 0; place < size; place++) {
      const size_t i = place_in_arm(band.size, end, place);
      x[place] =
          (Real)(scale * band.scales[i] * band.b[place_in_sides(count, band.sides, i, side)]);
    }
    memset(x + size, 0, (sides.length - size) * sizeof *x);
  }
}

INLINE void give_sides(size_t count, const Band band, size_t end) {
  const TiledSides sides = sides_of(&band, end);
  const size_t size = band.arms[end].filled_size;
  for (size_t place = 0; place < size; place++) {
    const size_t i = place_in_arm(band.size, end, place);
    UNROLLED (size_t side = 0; side < count; side++) {
      band.x[place_in_sides(count, band.sides, i, side)] =
          band.magnitude * band.scales[i] * sides.x[side * sides.length + place];
    }
  }
}

static void forward_arm(void *context, size_t end) {
  const Band *const band = context;
  const unsigned flags = swap_flush_flags(~0U);
  WITH_SIDE_COUNT(band->sides.count, take_sides, *band, end);
  solve_forward(&band->arms[end].tiles, 0, band->arms[end].own_columns, sides_of(band, end));
  swap_flush_flags(flags);
}

static void backward_arm(void *context, size_t end) {
  const Band *const band = context;
  const unsigned flags = swap_flush_flags(~0U);
  solve_backward(&band->arms[end].tiles, 0, band->arms[end].own_columns, sides_of(band, end));
  WITH_SIDE_COUNT(band->sides.count, give_sides, *band, end);
  swap_flush_flags(flags);
}

static void solve_middle(const Band *band) {
  const Arm *const arm = &band->arms[TOP];
  const TiledSides top = sides_of(band, TOP), bottom = sides_of(band, BOTTOM);
  for (size_t side = 0; side < top.count; side++) {
    for (size_t i = arm->own_size; i < arm->size; i++) {
      top.x[side * top.length + i] +=
          bottom.x[side * bottom.length + place_in_arm(band->size, BOTTOM, i)];
    }
  }
  solve_forward(&arm->tiles, arm->own_columns, arm->tiles.column_count, top);
  solve_backward(&arm->tiles, arm->own_columns, arm->tiles.column_count, top);
  for (size_t side = 0; side < top.count; side++) {
    for (size_t i = arm->own_size; i < arm->size; i++) {
      bottom.x[side * bottom.length + place_in_arm(band->size, BOTTOM, i)] =
          top.x[side * top.length + i];
    }
  }
}

static void solve(Band *band, Sides sides, const double *b, double *x) {
  band->magnitude = magnitude_of(sides.count * band->size, b, band->scales);
  band->sides = sides;
  band->b = b;
  band->x = x;
  team_share(band->arm_count, forward_arm, band);
  if (band->arm_count == 2) {
    solve_middle(band);
  }
  team_share(band->arm_count, backward_arm, band);
}
