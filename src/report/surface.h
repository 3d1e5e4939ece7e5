/* What can be seen of a stored mesh: its triangles in 2D, and in 3D its outer faces in a fixed
   parallel view with y upwards. */
#pragma once

#include "report/chart.h"

typedef struct Surface Surface;

/* NULL where that row of the `meshes` table holds no mesh. */
const Surface *surface_create(Arena *arena, const Table *meshes, size_t row);

/* About how many faces can be seen. */
size_t surface_face_count(const Surface *surface);

/* The mesh moved by `magnify` times the displacements, which are node by node. */
typedef struct {
  const Surface *surface;
  const double *displacements;
  double magnify;
  PointWeight weight;
} Pose;

/* Closed paths, from the back to the front. */
Points surface_faces(Arena *arena, const Pose *pose);

/* The rim and the sharp edges that face the eye. */
Points surface_outline(Arena *arena, const Pose *pose);
