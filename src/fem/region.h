/* The parts of a mesh that `clamp` and `load_on` name: the union of a list of sides (`xmin`),
   groups from the mesh's file, and conditions on x, y and z. An item that selects nothing is
   refused. */
#pragma once

#include "base/key.h"
#include "fem/mesh.h"

/* Sets the flags of the selected nodes, among the mesh's `node_count`. */
bool region_select_nodes(const Mesh *mesh, const Value *items, const Scope *constants,
                         bool *is_selected, Error *error);

typedef struct {
  size_t count;
  const uint32_t *nodes; /* simplex_node_count(dimension - 1, degree) for each face */
} Faces;

/* The selected faces of the boundary, each once. */
bool region_select_faces(Arena *arena, const Mesh *mesh, const Value *items, const Scope *constants,
                         Faces *faces, Error *error);
