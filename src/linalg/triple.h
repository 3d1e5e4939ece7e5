/* Vectors in space, by value. */
#pragma once

typedef struct {
  double x, y, z;
} Triple;

static inline Triple triple_load(const double *numbers) {
  return (Triple){numbers[0], numbers[1], numbers[2]};
}

static inline void triple_store(double *numbers, Triple a) {
  numbers[0] = a.x;
  numbers[1] = a.y;
  numbers[2] = a.z;
}

static inline Triple triple_scale(double scale, Triple a) {
  return (Triple){scale * a.x, scale * a.y, scale * a.z};
}

/* a + scale b */
static inline Triple triple_add_scaled(Triple a, double scale, Triple b) {
  return (Triple){a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z};
}

/* Component by component. */
static inline Triple triple_multiply(Triple a, Triple b) {
  return (Triple){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline double triple_dot(Triple a, Triple b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Triple triple_cross(Triple a, Triple b) {
  return (Triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
