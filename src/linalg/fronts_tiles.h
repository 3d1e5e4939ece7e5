/* The functions of fronts.h, for the including file's type Real. Each front is a band of tiles that
   is full, so the band's kernels factor it and solve with it. Its own unknowns come first, padded
   to whole tiles, and then those of its boundary. */
#pragma once

#include "base/team.h"
#include "linalg/band_solve.h"
#include "linalg/fronts.h"

#include <sys/mman.h>
#include <unistd.h>

/* So many columns of tiles update the rest together, from the cache. */
enum { PANEL_COLUMNS = 128 / TILE, FEWEST_SHARED_COLUMNS = 16, MOST_SHARES = 16 };

typedef struct {
  TileBand finished; /* holds its own columns alone */
  size_t own_columns;
  TileBand whole; /* from when it is assembled until its parent is */
  Arena arena;    /* of that */
} Piece;

struct Fronts {
  const Dissection *dissection;
  size_t block, size;
  Piece *pieces;
  double *scales;
  Real *x;         /* in the dissection's order, one side after another */
  Real *local_x;   /* of one front */
  uint32_t *rows;  /* the first row of each place in the front that is being assembled */
  size_t *offsets; /* within a column of that front, of each row of a child's boundary */
};

INLINE size_t tiles_for(size_t unknowns) {
  return (unknowns + TILE - 1) / TILE;
}

static size_t finished_vectors(const Piece *piece) {
  const size_t own = piece->own_columns;
  return own * TILE + (piece->finished.starts[own] - own) * TILE / PACKING;
}

/* A solve streams the whole factor from memory, and small pages slow that down. */
static void prefer_huge_pages(void *start, size_t size) {
  const size_t before = (uintptr_t)start % (size_t)getpagesize();
  madvise((char *)start - before, size + before, MADV_HUGEPAGE);
}

static Fronts *create(Arena *arena, const Pattern *pattern, const Dissection *dissection) {
  const size_t block = pattern->block, size = pattern->row_count * block;
  Piece *const pieces = NEW(arena, Piece, dissection->front_count);
  size_t widest = 0, vector_count = 0;
  for (size_t i = 0; i < dissection->front_count; i++) {
    const size_t own = tiles_for(block * dissection->fronts[i].own_count);
    const size_t count = own + tiles_for(block * dissection->fronts[i].boundary_count);
    const TileBand band = {count, NEW(arena, size_t, count + 1), NEW(arena, size_t, count), NULL,
                           NEW(arena, Real, own)};
    for (size_t column = 0; column < count; column++) {
      band.ends[column] = count;
      band.starts[column + 1] = band.starts[column] + count - column;
    }
    pieces[i] = (Piece){.finished = band, .own_columns = own, .whole = band};
    widest = count > widest ? count : widest;
    vector_count += finished_vectors(&pieces[i]);
  }
  WideReal *vectors = NEW(arena, WideReal, vector_count);
  prefer_huge_pages(vectors, vector_count * sizeof *vectors);
  for (size_t i = 0; i < dissection->front_count; i++) {
    pieces[i].finished.tiles = (Tile *)vectors;
    vectors += finished_vectors(&pieces[i]);
  }
  Fronts *const self = NEW(arena, Fronts, 1);
  *self = (Fronts){dissection,
                   block,
                   size,
                   pieces,
                   NEW(arena, double, size),
                   NEW(arena, Real, (MOST_SIDES * size)),
                   NEW(arena, Real, (MOST_SIDES * widest * TILE)),
                   NEW(arena, uint32_t, pattern->row_count),
                   NEW(arena, size_t, (widest * TILE))};
  return self;
}

/* An entry stands at its column's address plus its row's offset. */
INLINE Real *column_address(const TileBand *band, size_t column) {
  return (Real *)&tile_at(band, 0, column / TILE)->column[column % TILE];
}

INLINE size_t row_offset(size_t row) {
  return row / TILE * TILE * TILE + row % TILE;
}

static void add_matrix(const Fronts *self, const Matrix *matrix, const Front *front,
                       const Piece *piece) {
  const Pattern *const pattern = matrix->pattern;
  const size_t block = self->block;
  for (size_t place = front->first; place < front->first + front->own_count; place++) {
    const size_t node = self->dissection->nodes[place];
    for (size_t slot = pattern->starts[node]; slot < pattern->starts[node + 1]; slot++) {
      const size_t other = pattern->columns[slot], other_place = self->dissection->places[other];
      for (size_t i = 0; i < block && other_place >= place; i++) {
        Real *const column = column_address(&piece->whole, self->rows[place] + i);
        for (size_t k = other == node ? i : 0; k < block; k++) {
          column[row_offset(self->rows[other_place] + k)] =
              (Real)(matrix->values[(slot * block + i) * block + k] *
                     self->scales[node * block + i] * self->scales[other * block + k]);
        }
      }
    }
  }
  for (size_t row = block * front->own_count; row < piece->own_columns * TILE; row++) {
    column_address(&piece->whole, row)[row_offset(row)] = 1;
  }
}

static void add_update(const Fronts *self, const Front *front, const Piece *child,
                       const Piece *parent) {
  const size_t block = self->block, count = block * front->boundary_count;
  const size_t first = child->own_columns * TILE;
  size_t *const offsets = self->offsets;
  for (size_t i = 0; i < count; i++) {
    offsets[i] = row_offset(self->rows[front->boundary[i / block]] + i % block);
  }
  for (size_t j = 0; j < count; j++) {
    const Real *const from = column_address(&child->whole, first + j) + row_offset(first);
    Real *const to =
        column_address(&parent->whole, self->rows[front->boundary[j / block]] + j % block);
    for (size_t i = j; i < count; i++) {
      to[offsets[i]] += from[row_offset(i)];
    }
  }
}

static void assemble(const Fronts *self, const Matrix *matrix, size_t index) {
  const Front *const fronts = self->dissection->fronts, *const front = &fronts[index];
  Piece *const piece = &self->pieces[index];
  piece->whole.tiles = NEW(&piece->arena, Tile, piece->whole.starts[piece->whole.column_count]);
  for (size_t i = 0; i < front->own_count; i++) {
    self->rows[front->first + i] = (uint32_t)(i * self->block);
  }
  for (size_t i = 0; i < front->boundary_count; i++) {
    self->rows[front->boundary[i]] = (uint32_t)(piece->own_columns * TILE + i * self->block);
  }
  add_matrix(self, matrix, front, piece);
  for (uint32_t child = front->first_child; child != NO_FRONT; child = fronts[child].next_sibling) {
    add_update(self, &fronts[child], &self->pieces[child], piece);
    arena_free(&self->pieces[child].arena);
  }
}

typedef struct {
  const TileBand *band;
  size_t begin, end, share_count;
} Panel;

static void update_from_panel(void *context, size_t share) {
  const Panel *const panel = context;
  const unsigned flags = swap_flush_flags(~0U);
  for (size_t column = panel->end + share; column < panel->band->column_count;
       column += panel->share_count) {
    update_column(panel->band, column, panel->begin, panel->end);
  }
  swap_flush_flags(flags);
}

static bool eliminate(const Piece *piece) {
  const TileBand *const band = &piece->whole;
  bool is_definite = true;
  for (Panel panel = {.band = band}; panel.end < piece->own_columns && is_definite;) {
    panel.begin = panel.end;
    for (; panel.end < piece->own_columns && panel.end < panel.begin + PANEL_COLUMNS; panel.end++) {
      update_column(band, panel.end, panel.begin, panel.end);
      is_definite &= factor_column(band, panel.end);
    }
    panel.share_count =
        team_part_count(band->column_count - panel.end, FEWEST_SHARED_COLUMNS, MOST_SHARES);
    team_share(panel.share_count, update_from_panel, &panel);
    for (size_t column = panel.begin; column < panel.end; column++) {
      finish_column(band, column);
    }
  }
  memcpy(piece->finished.tiles, band->tiles, finished_vectors(piece) * sizeof(WideReal));
  return is_definite;
}

static bool compute(Fronts *self, const Matrix *matrix) {
  find_unit_scales(matrix, self->scales);
  const unsigned flags = swap_flush_flags(~0U);
  bool is_definite = true;
  for (size_t i = 0; i < self->dissection->front_count && is_definite; i++) {
    assemble(self, matrix, i);
    is_definite = eliminate(&self->pieces[i]);
  }
  swap_flush_flags(flags);
  for (size_t i = 0; i < self->dissection->front_count; i++) {
    arena_free(&self->pieces[i].arena);
  }
  return is_definite;
}

/* Going forward changes the boundary's unknowns too. Going back only reads them. */
INLINE void solve_front(const Fronts *self, size_t index, size_t block, size_t count,
                        bool is_forward) {
  const Front front = self->dissection->fronts[index];
  const Piece *const piece = &self->pieces[index];
  const TiledSides sides = {self->local_x, count, piece->finished.column_count * TILE};
  const size_t own = front.first * block, own_bytes = front.own_count * block * sizeof(Real);
  const size_t size = self->size, boundary = piece->own_columns * TILE;
  Real *const x = self->x;
  for (size_t side = 0; side < count; side++) {
    /* Only the last tile of each part has padding. */
    side_at(sides, side)[piece->own_columns - 1] = (WideReal){0};
    side_at(sides, side)[piece->finished.column_count - 1] = (WideReal){0};
    memcpy(side_at(sides, side), x + side * size + own, own_bytes);
  }
  for (size_t i = 0; i < front.boundary_count; i++) {
    UNROLLED (size_t side = 0; side < count; side++) {
      memcpy(sides.x + side * sides.length + boundary + i * block,
             x + side * size + front.boundary[i] * block, block * sizeof(Real));
    }
  }
  (is_forward ? solve_forward : solve_backward)(&piece->finished, 0, piece->own_columns, sides);
  for (size_t side = 0; side < count; side++) {
    memcpy(x + side * size + own, side_at(sides, side), own_bytes);
  }
  for (size_t i = 0; is_forward && i < front.boundary_count; i++) {
    UNROLLED (size_t side = 0; side < count; side++) {
      memcpy(x + side * size + front.boundary[i] * block,
             sides.x + side * sides.length + boundary + i * block, block * sizeof(Real));
    }
  }
}

INLINE void solve_in_blocks(size_t count, const Fronts *self, size_t block, Sides sides,
                            const double *b, double *x) {
  const Dissection *const dissection = self->dissection;
  const double magnitude = magnitude_of(count * self->size, b, self->scales);
  for (size_t node = 0; node < self->size / block; node++) {
    UNROLLED (size_t k = 0; k < block; k++) {
      const size_t i = node * block + k;
      Real *const entry = self->x + dissection->places[node] * block + k;
      UNROLLED (size_t side = 0; side < count; side++) {
        entry[side * self->size] =
            (Real)(1 / magnitude * self->scales[i] * b[place_in_sides(count, sides, i, side)]);
      }
    }
  }
  for (size_t i = 0; i < dissection->front_count; i++) {
    solve_front(self, i, block, count, true);
  }
  for (size_t i = dissection->front_count; i-- > 0;) {
    solve_front(self, i, block, count, false);
  }
  for (size_t node = 0; node < self->size / block; node++) {
    UNROLLED (size_t k = 0; k < block; k++) {
      const size_t i = node * block + k;
      const Real *const entry = self->x + dissection->places[node] * block + k;
      UNROLLED (size_t side = 0; side < count; side++) {
        x[place_in_sides(count, sides, i, side)] =
            magnitude * self->scales[i] * entry[side * self->size];
      }
    }
  }
}

static void solve(Fronts *self, Sides sides, const double *b, double *x) {
  const unsigned flags = swap_flush_flags(~0U);
  if (self->block == 3) {
    WITH_SIDE_COUNT(sides.count, solve_in_blocks, self, 3, sides, b, x);
  } else if (self->block == 2) {
    WITH_SIDE_COUNT(sides.count, solve_in_blocks, self, 2, sides, b, x);
  } else {
    WITH_SIDE_COUNT(sides.count, solve_in_blocks, self, 1, sides, b, x);
  }
  swap_flush_flags(flags);
}
