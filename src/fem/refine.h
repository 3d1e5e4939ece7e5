#pragma once

#include "fem/group.h"

/* Halves every edge: a triangle becomes four, and a tetrahedron eight. The new nodes follow curved
   elements, and the result has the given degree. It may borrow the mesh's points and names. */
Mesh mesh_refined(Arena *arena, const Mesh *mesh, size_t degree);
