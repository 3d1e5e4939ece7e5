#pragma once

#include "fem/mesh.h"

/* A box of degree 1 centred on the origin, with nodes[k] >= 2 nodes along each axis. The last
   axis counts fastest. */
Mesh mesh_box(Arena *arena, size_t dimension, const size_t *nodes, const double *size);
