#include "linalg/pattern.h"

#include <assert.h>

static const Pattern *finish(Arena *arena, size_t row_count, size_t block, const size_t *starts,
                             const uint32_t *columns) {
  size_t *const diagonals = NEW(arena, size_t, row_count);
  Pattern *const pattern = NEW(arena, Pattern, 1);
  *pattern = (Pattern){row_count, block, starts, columns, diagonals};
  for (size_t row = 0; row < row_count; row++) {
    diagonals[row] = pattern_slot(pattern, row, row);
  }
  return pattern;
}

/* For each row, the cliques that hold it. */
typedef struct {
  size_t *starts;
  uint32_t *cliques;
} Membership;

static Membership list_membership(Arena *arena, size_t row_count, const uint32_t *cliques,
                                  size_t clique_count, size_t clique_size) {
  const size_t total = clique_count * clique_size;
  const Membership result = {NEW(arena, size_t, row_count + 2), NEW(arena, uint32_t, total)};
  for (size_t i = 0; i < total; i++) {
    if (cliques[i] < row_count) {
      result.starts[cliques[i] + 2]++;
    }
  }
  for (size_t row = 0; row < row_count; row++) {
    result.starts[row + 2] += result.starts[row + 1];
  }
  for (size_t i = 0; i < total; i++) {
    if (cliques[i] < row_count) {
      result.cliques[result.starts[cliques[i] + 1]++] = (uint32_t)(i / clique_size);
    }
  }
  return result;
}

const Pattern *pattern_from_cliques(Arena *arena, size_t row_count, size_t block,
                                    const uint32_t *cliques, size_t clique_count,
                                    size_t clique_size) {
  Arena scratch = {0};
  const Membership member =
      list_membership(&scratch, row_count, cliques, clique_count, clique_size);
  size_t *const starts = NEW(arena, size_t, row_count + 1);
  size_t *const seen_before_row = NEW(&scratch, size_t, row_count);
  LIST(uint32_t) unsorted = {0};
  for (size_t row = 0; row < row_count; row++) {
    LIST_PUSH(&scratch, unsorted, (uint32_t)row);
    seen_before_row[row] = row + 1;
    for (size_t k = member.starts[row]; k < member.starts[row + 1]; k++) {
      for (size_t i = 0; i < clique_size; i++) {
        const uint32_t column = cliques[member.cliques[k] * clique_size + i];
        if (column < row_count && seen_before_row[column] != row + 1) {
          seen_before_row[column] = row + 1;
          LIST_PUSH(&scratch, unsorted, column);
        }
      }
    }
    starts[row + 1] = unsorted.count;
  }

  /* The pattern is symmetric, so transposing it sorts each row. */
  uint32_t *const columns = NEW(arena, uint32_t, unsorted.count);
  size_t *const next = arena_copy(&scratch, starts, row_count, sizeof *starts);
  for (size_t row = 0; row < row_count; row++) {
    for (size_t slot = starts[row]; slot < starts[row + 1]; slot++) {
      columns[next[unsorted.items[slot]]++] = (uint32_t)row;
    }
  }
  arena_free(&scratch);
  return finish(arena, row_count, block, starts, columns);
}

const Pattern *pattern_dense(Arena *arena, size_t size, size_t block) {
  size_t *const starts = NEW(arena, size_t, size + 1);
  uint32_t *const columns = NEW(arena, uint32_t, size * size);
  for (size_t row = 0; row < size; row++) {
    starts[row + 1] = (row + 1) * size;
    for (size_t column = 0; column < size; column++) {
      columns[row * size + column] = (uint32_t)column;
    }
  }
  return finish(arena, size, block, starts, columns);
}

size_t pattern_slot(const Pattern *pattern, size_t row, size_t column) {
  size_t low = pattern->starts[row];
  for (size_t length = pattern->starts[row + 1] - low; length > 1; length -= length / 2) {
    low += pattern->columns[low + length / 2] <= column ? length / 2 : 0;
  }
  assert(pattern->columns[low] == column);
  return low;
}

size_t pattern_value_count(const Pattern *pattern) {
  return pattern->starts[pattern->row_count] * pattern->block * pattern->block;
}

size_t pattern_reach(const Pattern *pattern, bool is_reversed, size_t unknown, size_t at_least) {
  const size_t row = unknown / pattern->block;
  const size_t last = pattern->row_count - 1;
  const size_t furthest = is_reversed ? last - pattern->columns[pattern->starts[last - row]]
                                      : pattern->columns[pattern->starts[row + 1] - 1];
  const size_t reach = (furthest + 1) * pattern->block;
  return reach > at_least ? reach : at_least;
}
