/* A material point, as a weighted sum of nodes. */
#pragma once

#include "fem/mesh.h"

#include <stdbool.h>

typedef struct {
  size_t count;
  uint32_t nodes[MOST_ELEMENT_NODES];
  double weights[MOST_ELEMENT_NODES];
} Probe;

/* The node with the largest x, then y, then z, whatever round-off the mesh's file left in them. */
Probe probe_at_far_corner(const Mesh *mesh);

/* False if the point is outside the mesh. */
bool probe_at_point(const Mesh *mesh, const double *point, Probe *probe);
