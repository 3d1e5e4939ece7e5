/* Hidden lines: what flat triangles leave to be seen in a parallel view. */
#pragma once

#include "report/chart.h"

/* Across, upwards, and towards the eye. */
typedef struct {
  double x, y, z;
} Spot;

/* Anticlockwise where it faces the eye; any other hides nothing. */
typedef struct {
  Spot corners[3];
} Triangle;

typedef struct Occlusion Occlusion;

/* Twice the area that the eye sees, and negative from behind. */
static inline double occlusion_area(Spot a, Spot b, Spot c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Borrows the triangles, and grows in the arena. */
Occlusion *occlusion_create(Arena *arena, const Triangle *triangles, size_t count);

/* A piece of a straight line, in shares of its length. */
typedef struct {
  double start, end;
} Stretch;

typedef LIST(Stretch) Stretches;

/* What can be seen of a line. The list lasts until the next call. */
Stretches occlusion_visible(Occlusion *occlusion, Spot from, Spot to);
