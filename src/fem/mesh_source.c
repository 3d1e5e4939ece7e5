#include "fem/mesh_source.h"

#include "base/input_limits.h"
#include "fem/box.h"
#include "fem/degree.h"
#include "fem/refine.h"

#include <math.h>

static bool check_size(const Settings *settings, double nodes, double elements, Error *error) {
  if (nodes <= LIMIT_MESH_NODES && elements <= LIMIT_MESH_ELEMENTS) {
    return true;
  }
  const Value *const refine = setting(settings, "refine");
  const Value *const source = setting(settings, "mesh");
  return REFUSE(error, refine->number > 0 ? refine->place : source->place,
                "the mesh %s would have %.3g nodes and %.3g elements, past the limit of %d nodes "
                "and %d elements; use a coarser one",
                source->text, nodes, elements, LIMIT_MESH_NODES, LIMIT_MESH_ELEMENTS);
}

static size_t wanted_degree(const Settings *settings, size_t own_degree) {
  const Value *const degree = setting(settings, "degree");
  return degree->text ? (size_t)degree->number : own_degree;
}

/* A refined box is a box with more nodes. */
static bool make_box(Arena *arena, const Settings *settings, Mesh *mesh, Error *error) {
  const Value *const box = setting(settings, "mesh");
  const Value *const size = setting(settings, "size");
  if (size->count != box->count) {
    return REFUSE(error, size->is_given ? size->place : box->place,
                  "the box %s needs a size of %zu lengths, such as size = %s", box->text,
                  box->count, box->count == 2 ? "2, 0.3" : "2, 0.3, 0.3");
  }
  const size_t degree = wanted_degree(settings, 1);
  size_t nodes[3] = {0};
  double node_count = 1, element_count = box->count == 2 ? 2 : 6;
  for (size_t k = 0; k < box->count; k++) {
    const double cells = (box->numbers[k] - 1) * exp2(setting(settings, "refine")->number);
    nodes[k] = (size_t)fmin(cells + 1, LIMIT_MESH_NODES);
    node_count *= (double)degree * cells + 1;
    element_count *= cells;
  }
  if (!check_size(settings, node_count, element_count, error)) {
    return false;
  }
  const Mesh linear = mesh_box(arena, box->count, nodes, size->numbers);
  *mesh = mesh_with_degree(arena, &linear, degree);
  return true;
}

bool mesh_from_settings(Arena *arena, const Settings *settings, Mesh *mesh, Error *error) {
  const Value *const source = setting(settings, "mesh");
  if (source->count == 0) {
    return REFUSE(error, source->place, "a solid needs a mesh, such as mesh = 14x4");
  }
  return make_box(arena, settings, mesh, error);
}
