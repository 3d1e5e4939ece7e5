#include "fem/incidence.h"

Incidence incidence_create(Arena *arena, const Mesh *mesh) {
  const size_t corner_count = mesh->dimension + 1;
  uint32_t *const starts = NEW(arena, uint32_t, mesh->node_count + 1);
  uint32_t *const elements = NEW(arena, uint32_t, (corner_count * mesh->element_count));
  for (size_t element = 0; element < mesh->element_count; element++) {
    for (size_t k = 0; k < corner_count; k++) {
      starts[mesh_element(mesh, element)[k]]++;
    }
  }
  for (size_t node = 0; node < mesh->node_count; node++) {
    starts[node + 1] += starts[node];
  }
  for (size_t element = mesh->element_count; element-- > 0;) {
    for (size_t k = 0; k < corner_count; k++) {
      elements[--starts[mesh_element(mesh, element)[k]]] = (uint32_t)element;
    }
  }
  return (Incidence){mesh, starts, elements};
}

/* Which of an element's corners are these nodes; 0 unless it has them all. */
static uint8_t corners_at(const Mesh *mesh, size_t element, const uint32_t *nodes, size_t count) {
  const uint32_t *const corners = mesh_element(mesh, element);
  unsigned all = 0;
  for (size_t i = 0; i < count; i++) {
    unsigned found = 0;
    for (size_t k = 0; k <= mesh->dimension; k++) {
      found |= (unsigned)(corners[k] == nodes[i]) << k;
    }
    if (!found) {
      return 0;
    }
    all |= found;
  }
  return (uint8_t)all;
}

static uint32_t valence(const Incidence *incidence, uint32_t node) {
  return incidence->starts[node + 1] - incidence->starts[node];
}

/* Only the elements that two of the nodes share are looked at, which spares the cache. Taking the
   two least shared nodes keeps a fan of many elements linear. */
MeshPiece incidence_find(const Incidence *incidence, const uint32_t *nodes, size_t count,
                         uint32_t except) {
  uint32_t first = nodes[0], second = nodes[0];
  for (size_t i = 1; i < count; i++) {
    if (valence(incidence, nodes[i]) < valence(incidence, first)) {
      second = first;
      first = nodes[i];
    } else if (i == 1 || valence(incidence, nodes[i]) < valence(incidence, second)) {
      second = nodes[i];
    }
  }
  size_t at = incidence->starts[first], other_at = incidence->starts[second];
  while (at < incidence->starts[first + 1] && other_at < incidence->starts[second + 1]) {
    const uint32_t element = incidence->elements[at], other = incidence->elements[other_at];
    if (element == other && element != except) {
      const uint8_t corners = corners_at(incidence->mesh, element, nodes, count);
      if (corners) {
        return (MeshPiece){element, corners};
      }
    }
    at += element <= other;
    other_at += other <= element;
  }
  return (MeshPiece){NO_ELEMENT, 0};
}
