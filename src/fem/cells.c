#include "fem/cells.h"

#include <assert.h>
#include <string.h>

Cells cells_of_elements(Arena *arena, const Mesh *mesh, const bool *is_selected) {
  const size_t node_count = simplex_node_count(mesh->dimension, mesh->degree);
  LIST(uint32_t) nodes = {0};
  size_t count = 0;
  for (size_t element = 0; element < mesh->element_count; element++) {
    count += is_selected[element];
    for (size_t i = 0; is_selected[element] && i < node_count; i++) {
      LIST_PUSH(arena, nodes, mesh_element(mesh, element)[i]);
    }
  }
  return (Cells){mesh->dimension, count, nodes.items};
}

/* The nodes of the face opposite each corner, in the order that makes its normal point outward. */
static const uint8_t FACE_NODES[2][4][6] = {
    {{1, 2, 4}, {2, 0, 5}, {0, 1, 3}},
    {{1, 2, 3, 5, 9, 8}, {0, 3, 2, 7, 9, 6}, {0, 1, 3, 4, 8, 7}, {0, 2, 1, 6, 5, 4}}};

bool face_list_take(FaceList *list, const uint8_t *marks) {
  const Mesh *const mesh = list->mesh;
  assert(mesh->dimension == 2 || mesh->dimension == 3);
  const size_t dimension = mesh->dimension,
               node_count = simplex_node_count(dimension - 1, mesh->degree);
  bool has_any = false;
  for (uint32_t element = 0; element < mesh->element_count; element++) {
    for (size_t k = 0; k <= dimension; k++) {
      if (!(marks[element] >> k & 1)) {
        continue;
      }
      uint32_t nodes[6] = {0};
      for (size_t i = 0; i < node_count; i++) {
        nodes[i] = mesh_element(mesh, element)[FACE_NODES[dimension - 2][k][i]];
      }
      if (incidence_find(&list->incidence, nodes, dimension, element).element == NO_ELEMENT) {
        for (size_t i = 0; i < node_count && !(list->is_taken[element] >> k & 1); i++) {
          LIST_PUSH(list->arena, list->nodes, nodes[i]);
        }
        list->is_taken[element] |= (uint8_t)(1U << k);
        has_any = true;
      }
    }
  }
  return has_any;
}

FaceList face_list_create(Arena *arena, Arena *scratch, const Mesh *mesh) {
  return (FaceList){arena, mesh, incidence_create(scratch, mesh),
                    .is_taken = NEW(scratch, uint8_t, mesh->element_count)};
}

Cells face_list_cells(const FaceList *list) {
  const Mesh *const mesh = list->mesh;
  assert(mesh->dimension == 2 || mesh->dimension == 3);
  const size_t node_count = simplex_node_count(mesh->dimension - 1, mesh->degree);
  return (Cells){mesh->dimension - 1, list->nodes.count / node_count, list->nodes.items};
}

Cells cells_of_boundary(Arena *arena, const Mesh *mesh) {
  Arena scratch = {0};
  FaceList list = face_list_create(arena, &scratch, mesh);
  uint8_t *const marks = NEW(&scratch, uint8_t, mesh->element_count);
  face_list_take(&list, memset(marks, UINT8_MAX, mesh->element_count));
  arena_free(&scratch);
  return face_list_cells(&list);
}
