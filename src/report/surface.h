/* What can be seen of a stored mesh: its triangles in 2D, and in 3D its outer faces in a fixed
   parallel view with y upwards. */
#pragma once

#include "report/chart.h"

typedef struct Surface Surface;

/* NULL where that row of the `meshes` table holds no mesh. */
const Surface *surface_create(Arena *arena, const Table *meshes, size_t row);

/* The mesh moved by `magnify` times the displacements, which are node by node. With over
   `most_faces` faces only its outline is drawn. */
Curve surface_draw(Arena *arena, const Surface *surface, const double *displacements,
                   double magnify, size_t most_faces, PointWeight weight);
