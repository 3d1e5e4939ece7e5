#include "fem/box.h"

#include <assert.h>

/* A simplex walks from a cell's lowest corner to its highest, one axis at a time. The walks
   alternate between even and odd permutations of the axes. */
static const uint8_t WALKS[6][3] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0},
                                    {2, 1, 0}, {2, 0, 1}, {0, 2, 1}};

static void write_simplex(size_t dimension, const size_t *strides, size_t node, size_t walk,
                          uint32_t *corners) {
  corners[0] = (uint32_t)node;
  for (size_t k = 0; k < dimension; k++) {
    corners[k + 1] = corners[k] + (uint32_t)strides[WALKS[walk][k]];
  }
  if (walk % 2 == 1) { /* an odd walk comes out inverted */
    const uint32_t second = corners[1];
    corners[1] = corners[2];
    corners[2] = second;
  }
}

Mesh mesh_box(Arena *arena, size_t dimension, const size_t *nodes, const double *size) {
  const size_t walk_count = dimension == 2 ? 2 : 6;
  Mesh mesh = {.dimension = dimension, .degree = 1, .node_count = 1, .element_count = walk_count};
  size_t strides[3] = {1, 1, 1};
  for (size_t k = dimension; k-- > 0;) {
    strides[k] = mesh.node_count;
    mesh.node_count *= nodes[k];
    mesh.element_count *= nodes[k] - 1;
  }
  double *const points = NEW(arena, double, (dimension * mesh.node_count));
  uint32_t *const elements = NEW(arena, uint32_t, (dimension + 1) * mesh.element_count);
  uint32_t *next = elements;
  for (size_t node = 0; node < mesh.node_count; node++) {
    size_t walks_from_here = walk_count;
    for (size_t k = dimension, rest = node; k-- > 0; rest /= nodes[k]) {
      assert(nodes[k] >= 2);
      const size_t index = rest % nodes[k];
      points[node * dimension + k] = size[k] * ((double)index / (double)(nodes[k] - 1) - 0.5);
      walks_from_here = index + 1 < nodes[k] ? walks_from_here : 0;
    }
    for (size_t walk = 0; walk < walks_from_here; walk++, next += dimension + 1) {
      write_simplex(dimension, strides, node, walk, next);
    }
  }
  mesh.points = points;
  mesh.elements = elements;
  return mesh;
}
