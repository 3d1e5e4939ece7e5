/* Where the blocks of a symmetric sparse matrix stand: compressed rows, both triangles. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  size_t row_count;        /* of blocks */
  size_t block;            /* unknowns to a row of blocks: 1, or a solid's dimension */
  const size_t *starts;    /* row i has the slots from starts[i] up to starts[i + 1] */
  const uint32_t *columns; /* of each slot, rising within a row; the diagonal is always there */
  const size_t *diagonals; /* the slot of each row's diagonal */
} Pattern;

/* Joins all the rows of each clique, such as the nodes of an element. Members from `row_count` on
   are passed over. */
const Pattern *pattern_from_cliques(Arena *arena, size_t row_count, size_t block,
                                    const uint32_t *cliques, size_t clique_count,
                                    size_t clique_size);

/* Block (i, j) is slot i * size + j. */
const Pattern *pattern_dense(Arena *arena, size_t size, size_t block);

/* The entry must exist. */
size_t pattern_slot(const Pattern *pattern, size_t row, size_t column);

/* How many numbers a matrix of full blocks holds. */
size_t pattern_value_count(const Pattern *pattern);

/* One past the last unknown that `unknown` is joined to, or `at_least` if that is more. If
   `is_reversed`, unknowns are counted from the end. */
size_t pattern_reach(const Pattern *pattern, bool is_reversed, size_t unknown, size_t at_least);
