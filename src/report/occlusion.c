#include "report/occlusion.h"

#include <math.h>
#include <stdlib.h>

/* Only in a torn mesh does anything lie over more than MOST_NEIGHBOURS triangles, and to look at
   them all would take quadratic time. */
enum { LEAF_SIZE = 4, MOST_NEIGHBOURS = 2048 };

/* As a share of a length: less is a touch, blurred by round-off. */
static const double TOUCH = 1e-6;

typedef struct {
  double low[2], high[2];
} Extent;

typedef struct {
  Extent extent;
  const Triangle *triangle;
} Leaf;

/* Of a tree of bounding rectangles. */
typedef struct Branch {
  Extent extent;
  const Leaf *leaves;
  size_t count;
  const struct Branch *halves; /* two, or NULL */
} Branch;

struct Occlusion {
  Arena *arena;
  Branch root;
  size_t neighbours; /* of the line in hand, so far */
  Stretches hidden, visible;
};

static const Extent NOWHERE = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};

static void widen(Extent *extent, const Extent *other) {
  for (size_t i = 0; i < 2; i++) {
    extent->low[i] = other->low[i] < extent->low[i] ? other->low[i] : extent->low[i];
    extent->high[i] = other->high[i] > extent->high[i] ? other->high[i] : extent->high[i];
  }
}

static Extent extent_of(const Spot *spots, size_t count) {
  Extent extent = NOWHERE;
  for (const Spot *spot = spots; spot < spots + count; spot++) {
    widen(&extent, &(Extent){{spot->x, spot->y}, {spot->x, spot->y}});
  }
  return extent;
}

static bool meet(const Extent *first, const Extent *second) {
  return first->low[0] <= second->high[0] && second->low[0] <= first->high[0] &&
         first->low[1] <= second->high[1] && second->low[1] <= first->high[1];
}

static Branch grow(Arena *arena, Leaf *leaves, size_t count) {
  Branch branch = {NOWHERE, leaves, count, NULL};
  for (size_t i = 0; i < count; i++) {
    widen(&branch.extent, &leaves[i].extent);
  }
  if (count <= LEAF_SIZE) {
    return branch;
  }
  const double *const low = branch.extent.low, *const high = branch.extent.high;
  const size_t axis = high[1] - low[1] > high[0] - low[0];
  size_t lower = 0;
  for (size_t i = 0; i < count; i++) {
    const Leaf leaf = leaves[i];
    if (leaf.extent.low[axis] + leaf.extent.high[axis] < low[axis] + high[axis]) {
      leaves[i] = leaves[lower];
      leaves[lower++] = leaf;
    }
  }
  lower = lower == 0 || lower == count ? count / 2 : lower;
  Branch *const halves = NEW(arena, Branch, 2);
  halves[0] = grow(arena, leaves, lower);
  halves[1] = grow(arena, leaves + lower, count - lower);
  branch.halves = halves;
  return branch;
}

Occlusion *occlusion_create(Arena *arena, const Triangle *triangles, size_t count) {
  Leaf *const leaves = NEW(arena, Leaf, count);
  for (size_t i = 0; i < count; i++) {
    leaves[i] = (Leaf){extent_of(triangles[i].corners, 3), &triangles[i]};
  }
  Occlusion *const occlusion = NEW(arena, Occlusion, 1);
  *occlusion = (Occlusion){arena, .root = grow(arena, leaves, count)};
  return occlusion;
}

/* A triangle's shadow has four walls: through its sides, and the triangle itself. */
enum { WALLS = 4 };

/* Positive on the shadow's side of that wall. */
static double shade(const Triangle *triangle, size_t wall, Spot spot) {
  const Spot a = triangle->corners[wall % 3], b = triangle->corners[(wall + 1) % 3];
  if (wall < 3) {
    return occlusion_area(a, b, spot);
  }
  const Spot c = triangle->corners[2];
  const double size = fabs(b.x - a.x) + fabs(b.y - a.y) + fabs(b.z - a.z);
  return occlusion_area(b, c, spot) * (a.z - spot.z) + occlusion_area(c, a, spot) * (b.z - spot.z) +
         occlusion_area(a, b, spot) * (c.z - spot.z) - TOUCH * size * size * size;
}

/* It does not end after its start where the line misses the shadow. */
static Stretch stretch_behind(const Triangle *triangle, Spot from, Spot to) {
  Stretch stretch = {0, 1};
  for (size_t wall = 0; wall < WALLS && stretch.start < stretch.end; wall++) {
    const double before = shade(triangle, wall, from), after = shade(triangle, wall, to);
    if (!(before >= 0 || after >= 0)) {
      stretch.end = 0;
    } else if (before < 0) {
      stretch.start = fmax(stretch.start, before / (before - after));
    } else if (after < 0) {
      stretch.end = fmin(stretch.end, before / (before - after));
    }
  }
  return stretch;
}

static void find_hidden(Occlusion *occlusion, const Branch *branch, const Extent *extent, Spot from,
                        Spot to) {
  if (occlusion->neighbours >= MOST_NEIGHBOURS || !meet(&branch->extent, extent)) {
    return;
  }
  if (branch->halves) {
    find_hidden(occlusion, &branch->halves[0], extent, from, to);
    find_hidden(occlusion, &branch->halves[1], extent, from, to);
    return;
  }
  occlusion->neighbours += branch->count;
  for (const Leaf *leaf = branch->leaves; leaf < branch->leaves + branch->count; leaf++) {
    const Stretch stretch =
        meet(&leaf->extent, extent) ? stretch_behind(leaf->triangle, from, to) : (Stretch){0};
    if (stretch.end > stretch.start + TOUCH) {
      LIST_PUSH(occlusion->arena, occlusion->hidden, stretch);
    }
  }
}

static int compare_starts(const void *first, const void *second) {
  const Stretch *const a = first, *const b = second;
  return (a->start > b->start) - (a->start < b->start);
}

Stretches occlusion_visible(Occlusion *occlusion, Spot from, Spot to) {
  const Extent extent = extent_of((Spot[]){from, to}, 2);
  Stretches *const hidden = &occlusion->hidden;
  hidden->count = occlusion->visible.count = 0;
  occlusion->neighbours = 0;
  find_hidden(occlusion, &occlusion->root, &extent, from, to);
  LIST_PUSH(occlusion->arena, *hidden, (Stretch){1, 1});
  qsort(hidden->items, hidden->count, sizeof *hidden->items, compare_starts);
  double reached = 0;
  for (size_t i = 0; i < hidden->count; i++) {
    /* A line that starts on a triangle takes a little way to get behind it. */
    if (hidden->items[i].start > reached + sqrt(TOUCH)) {
      LIST_PUSH(occlusion->arena, occlusion->visible, (Stretch){reached, hidden->items[i].start});
    }
    reached = fmax(reached, hidden->items[i].end);
  }
  return occlusion->visible;
}
