#include "fem/probe.h"

#include "fem/bounds.h"
#include "fem/element.h"

/* A point on a curved boundary lies a little outside the straight elements that stand for it. */
static const double NEARLY_INSIDE = -0.05;

/* In barycentric coordinates: a step that ends the search, and a point not worth following. */
static const double LOCATED = 1e-12, FAR_OUTSIDE = -2;

enum { MOST_ITERATIONS = 20 };

Probe probe_at_far_corner(const Mesh *mesh) {
  const size_t dimension = mesh->dimension;
  const double round_off = 1e-9 * bounds_of(dimension, mesh->node_count, mesh->points).extent;
  size_t best = 0;
  for (size_t node = 1; node < mesh->node_count; node++) {
    double lead = 0;
    for (size_t k = 0; k < dimension && fabs(lead) <= round_off; k++) {
      lead = mesh->points[node * dimension + k] - mesh->points[best * dimension + k];
    }
    best = lead > round_off ? node : best;
  }
  return (Probe){1, {(uint32_t)best}, {1}};
}

/* Inverts the element's map by Newton's method. Gives the point's least barycentric coordinate,
   which is negative outside. */
static double locate_in(const Mesh *mesh, const uint32_t *nodes, const double *point,
                        Probe *probe) {
  const size_t dimension = mesh->dimension;
  double local[3] = {0.25, 0.25, 0.25};
  for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const Shape shape = element_shape(dimension, mesh->degree, local);
    const Jacobian jacobian = element_jacobian(mesh, dimension, nodes, &shape);
    double steps[3] = {0};
    for (size_t i = 0; i < dimension; i++) {
      double miss = 0;
      for (size_t a = 0; a < probe->count; a++) {
        miss += shape.values[a] * (point[i] - mesh->points[nodes[a] * dimension + i]);
        probe->nodes[a] = nodes[a];
        probe->weights[a] = shape.values[a];
      }
      for (size_t k = 0; k < dimension; k++) {
        steps[k] += jacobian.inverse[k][i] * miss;
      }
    }
    double least = 1;
    double first = 1;
    for (size_t k = 0; k < dimension; k++) {
      local[k] += steps[k];
      first -= local[k];
      least = fmin(least, local[k]);
    }
    least = fmin(least, first);
    if (fabs(steps[0]) + fabs(steps[1]) + fabs(steps[2]) < LOCATED) {
      return least;
    }
    if (!(least > FAR_OUTSIDE)) {
      break;
    }
  }
  return -INFINITY;
}

bool probe_at_point(const Mesh *mesh, const double *point, Probe *probe) {
  Probe candidate = {.count = simplex_node_count(mesh->dimension, mesh->degree)};
  double deepest = -INFINITY;
  for (size_t element = 0; element < mesh->element_count && deepest < 0; element++) {
    const double depth = locate_in(mesh, mesh_element(mesh, element), point, &candidate);
    if (depth > deepest) {
      deepest = depth;
      *probe = candidate;
    }
  }
  return deepest >= NEARLY_INSIDE;
}
