/* Which elements meet at each corner node. */
#pragma once

#include "fem/group.h"

typedef struct {
  const Mesh *mesh;
  const uint32_t *starts;   /* node n has the elements from starts[n] up to starts[n + 1] */
  const uint32_t *elements; /* ascending for each node */
} Incidence;

/* Borrows the mesh. */
Incidence incidence_create(Arena *arena, const Mesh *mesh);

#define NO_ELEMENT UINT32_MAX

/* The first element other than `except` that has all these nodes as corners, or NO_ELEMENT. */
MeshPiece incidence_find(const Incidence *incidence, const uint32_t *nodes, size_t count,
                         uint32_t except);
