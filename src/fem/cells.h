/* Lists of a mesh's elements, or of the faces of its boundary. */
#pragma once

#include "fem/incidence.h"
#include "fem/mesh.h"

typedef struct {
  size_t dimension, count;
  const uint32_t *nodes; /* simplex_node_count(dimension, degree) for each */
} Cells;

Cells cells_of_elements(Arena *arena, const Mesh *mesh, const bool *is_selected);

Cells cells_of_boundary(Arena *arena, const Mesh *mesh);

/* Faces of the boundary, each once, in the order in which they are taken. */
typedef struct {
  Arena *arena;
  const Mesh *mesh;
  Incidence incidence;
  uint8_t *is_taken; /* like the marks below */
  LIST(uint32_t) nodes;
} FaceList;

/* Its cells outlive `scratch`. */
FaceList face_list_create(Arena *arena, Arena *scratch, const Mesh *mesh);

/* Bit k of an element's mark stands for the face opposite corner k. False if no face of the
   boundary is marked. */
bool face_list_take(FaceList *list, const uint8_t *marks);

Cells face_list_cells(const FaceList *list);
