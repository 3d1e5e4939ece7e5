#include "fem/degree.h"

#include "fem/incidence.h"

#include <string.h>

/* The corners of each element, with room for the nodes of that degree. */
static uint32_t *copy_corners(Arena *arena, const Mesh *mesh, size_t degree) {
  const size_t stride = simplex_node_count(mesh->dimension, degree);
  uint32_t *const elements = NEW(arena, uint32_t, (stride * mesh->element_count));
  for (size_t element = 0; element < mesh->element_count; element++) {
    memcpy(elements + element * stride, mesh_element(mesh, element),
           (mesh->dimension + 1) * sizeof *elements);
  }
  return elements;
}

/* Numbers each edge when its lower end is visited. Gives the new count of nodes. */
static size_t number_middles(const Mesh *linear, uint32_t *elements) {
  const size_t corner_count = linear->dimension + 1;
  const size_t stride = simplex_node_count(linear->dimension, 2);
  Arena scratch = {0};
  const Incidence incidence = incidence_create(&scratch, linear);
  uint32_t *const middle_towards = NEW(&scratch, uint32_t, linear->node_count);
  uint32_t count = (uint32_t)linear->node_count;
  for (size_t node = 0; node < linear->node_count; node++) {
    const uint32_t first_here = count;
    for (size_t at = incidence.starts[node]; at < incidence.starts[node + 1]; at++) {
      uint32_t *const nodes = elements + incidence.elements[at] * stride;
      for (size_t edge = 0; edge < stride - corner_count; edge++) {
        const uint32_t from = nodes[SIMPLEX_EDGES[edge][0]], to = nodes[SIMPLEX_EDGES[edge][1]];
        if ((from < to ? from : to) == node) {
          uint32_t *const middle = &middle_towards[from < to ? to : from];
          *middle = *middle < first_here ? count++ : *middle;
          nodes[corner_count + edge] = *middle;
        }
      }
    }
  }
  arena_free(&scratch);
  return count;
}

static void place_middles(const Mesh *mesh, double *points) {
  const size_t dimension = mesh->dimension;
  for (size_t element = 0; element < mesh->element_count; element++) {
    const uint32_t *const nodes = mesh_element(mesh, element);
    for (size_t middle = dimension + 1; middle < simplex_node_count(dimension, 2); middle++) {
      const uint8_t *const ends = SIMPLEX_EDGES[middle - dimension - 1];
      for (size_t k = 0; k < dimension; k++) {
        points[nodes[middle] * dimension + k] =
            (points[nodes[ends[0]] * dimension + k] + points[nodes[ends[1]] * dimension + k]) / 2;
      }
    }
  }
}

void mesh_drop_unused_nodes(Mesh *mesh, uint32_t *elements, double *points) {
  const size_t dimension = mesh->dimension;
  const size_t entry_count = mesh->element_count * simplex_node_count(dimension, mesh->degree);
  Arena scratch = {0};
  uint32_t *const new_number = NEW(&scratch, uint32_t, mesh->node_count);
  for (size_t i = 0; i < entry_count; i++) {
    new_number[elements[i]] = 1;
  }
  uint32_t count = 0;
  for (size_t node = 0; node < mesh->node_count; node++) {
    if (new_number[node]) {
      memmove(points + count * dimension, points + node * dimension, dimension * sizeof *points);
      new_number[node] = count++;
    }
  }
  for (size_t i = 0; i < entry_count; i++) {
    elements[i] = new_number[elements[i]];
  }
  mesh->node_count = count;
  arena_free(&scratch);
}

Mesh mesh_with_degree(Arena *arena, const Mesh *mesh, size_t degree) {
  Mesh result = *mesh;
  if (degree == mesh->degree) {
    return result;
  }
  uint32_t *const elements = copy_corners(arena, mesh, degree);
  result.degree = degree;
  result.elements = elements;
  result.node_count = degree == 2 ? number_middles(mesh, elements) : mesh->node_count;
  double *const points = NEW(arena, double, (mesh->dimension * result.node_count));
  result.points = memcpy(points, mesh->points, mesh->dimension * mesh->node_count * sizeof *points);
  if (degree == 2) {
    place_middles(&result, points);
  } else {
    mesh_drop_unused_nodes(&result, elements, points);
  }
  return result;
}
