#pragma once

#include <math.h>
#include <stddef.h>

/* The box around some points. */
typedef struct {
  double lowest[3], highest[3];
  double extent; /* its longest side */
} Bounds;

static inline Bounds bounds_of(size_t dimension, size_t count, const double *points) {
  Bounds bounds = {0};
  for (size_t k = 0; k < dimension; k++) {
    bounds.lowest[k] = bounds.highest[k] = points[k];
    for (size_t i = 1; i < count; i++) {
      const double coordinate = points[i * dimension + k];
      bounds.lowest[k] = coordinate < bounds.lowest[k] ? coordinate : bounds.lowest[k];
      bounds.highest[k] = coordinate > bounds.highest[k] ? coordinate : bounds.highest[k];
    }
    bounds.extent = fmax(bounds.extent, bounds.highest[k] - bounds.lowest[k]);
  }
  return bounds;
}
