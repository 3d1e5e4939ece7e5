/* Adding and removing the middles of edges. */
#pragma once

#include "fem/group.h"

/* The same elements at that degree: new edges are straight. The result borrows the groups, and is
   the mesh itself if it has that degree already. */
Mesh mesh_with_degree(Arena *arena, const Mesh *mesh, size_t degree);

/* Drops the nodes that no element uses, and keeps the order of the rest. `elements` and `points`
   are the mesh's own arrays, which change in place. */
void mesh_drop_unused_nodes(Mesh *mesh, uint32_t *elements, double *points);
