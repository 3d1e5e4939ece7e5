/* The parts of a mesh that `clamp`, `load_on` and `on` name: the union of a list of sides (`xmin`),
   groups from the mesh's file, and conditions on x, y and z. An item that selects nothing is
   refused. */
#pragma once

#include "base/key.h"
#include "fem/cells.h"

/* Sets the flags of the selected nodes, among the mesh's `node_count`. */
bool region_select_nodes(const Mesh *mesh, const Value *items, const Scope *constants,
                         bool *is_selected, Error *error);

/* Sets the flags of the selected elements. A condition selects those whose centre meets it. */
bool region_select_elements(const Mesh *mesh, const Value *items, const Scope *constants,
                            bool *is_selected, Error *error);

/* The selected faces of the boundary, each once. */
bool region_select_faces(Arena *arena, const Mesh *mesh, const Value *items, const Scope *constants,
                         Cells *faces, Error *error);
