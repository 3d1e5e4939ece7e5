#include "fem/mesh_source.h"

#include "base/file.h"
#include "base/input_limits.h"
#include "fem/box.h"
#include "fem/degree.h"
#include "fem/mesh_file.h"
#include "fem/refine.h"
#include "linalg/vector.h"

#include <math.h>

static bool check_size(const Settings *settings, double nodes, double elements, Error *error) {
  if (nodes <= LIMIT_MESH_NODES && elements <= LIMIT_MESH_ELEMENTS) {
    return true;
  }
  const Value *const refine = setting(settings, "refine");
  const Value *const source = setting(settings, "mesh");
  return REFUSE(
      error, refine->number > 0 ? refine->place : source->place,
      "the mesh %s would have about %.3g nodes and %.3g elements, past the limit of %d nodes "
      "and %d elements; use a coarser one",
      source->text, nodes, elements, LIMIT_MESH_NODES, LIMIT_MESH_ELEMENTS);
}

static size_t wanted_degree(const Settings *settings, size_t own_degree) {
  const Value *const degree = setting(settings, "degree");
  return degree->text ? (size_t)degree->number : own_degree;
}

/* A refined box is a box with more nodes. */
static double cells_along(const Settings *settings, size_t axis) {
  return (setting(settings, "mesh")->numbers[axis] - 1) * exp2(setting(settings, "refine")->number);
}

bool mesh_check_box(const Settings *settings, Error *error) {
  const size_t dimension = setting(settings, "mesh")->count;
  double node_count = 1, element_count = dimension == 2 ? 2 : 6;
  for (size_t k = 0; k < dimension; k++) {
    node_count *= (double)wanted_degree(settings, 1) * cells_along(settings, k) + 1;
    element_count *= cells_along(settings, k);
  }
  return check_size(settings, node_count, element_count, error);
}

static bool make_box(Arena *arena, const Settings *settings, Mesh *mesh, Error *error) {
  const Value *const box = setting(settings, "mesh");
  const Value *const size = setting(settings, "size");
  if (size->count != box->count) {
    return REFUSE(error, size->is_given ? size->place : box->place,
                  "the box %s needs a size of %zu lengths, such as size = %s", box->text,
                  box->count, box->count == 2 ? "2, 0.3" : "2, 0.3, 0.3");
  }
  if (!mesh_check_box(settings, error)) {
    return false;
  }
  size_t nodes[3] = {0};
  for (size_t k = 0; k < box->count; k++) {
    nodes[k] = (size_t)cells_along(settings, k) + 1;
  }
  const Mesh linear = mesh_box(arena, box->count, nodes, size->numbers);
  *mesh = mesh_with_degree(arena, &linear, wanted_degree(settings, 1));
  return true;
}

static bool read_file(Arena *arena, const Settings *settings, Mesh *mesh, Error *error) {
  const Value *const source = setting(settings, "mesh");
  const char *const path = path_from(arena, settings->folder, source->text);
  if (!mesh_file_read(arena, path, source->place, mesh, error)) {
    return false;
  }
  const size_t degree = wanted_degree(settings, mesh->degree);
  const double levels = setting(settings, "refine")->number;

  /* Fine meshes have a node for every 2 triangles or 6 tetrahedra, or more. */
  const double dimension = (double)mesh->dimension;
  const double elements = (double)mesh->element_count * exp2(dimension * levels);
  const double nodes = elements * pow((double)degree, dimension) / (dimension == 2 ? 2 : 6);
  if (!check_size(settings, nodes, elements, error)) {
    return false;
  }
  /* Curved edges are followed down to the last level, whatever the degree is to be. */
  for (size_t left = (size_t)levels; left > 0; left--) {
    *mesh = mesh_refined(arena, mesh, left > 1 ? mesh->degree : degree);
  }
  *mesh = mesh_with_degree(arena, mesh, degree);
  return check_size(settings, (double)mesh->node_count, elements, error);
}

bool mesh_from_settings(Arena *arena, const Settings *settings, Mesh *mesh, Error *error) {
  const Value *const source = setting(settings, "mesh");
  if (!source->text) {
    return REFUSE(error, source->place, "a solid needs a mesh: a box such as 14x4, or a file");
  }
  if (!(source->count > 0 ? make_box : read_file)(arena, settings, mesh, error)) {
    return false;
  }
  const size_t count = mesh->node_count * mesh->dimension;
  double *const points = NEW(arena, double, count);
  vector_combine(count, 1, &setting(settings, "scale")->number, &mesh->points, points);
  mesh->points = points;
  return true;
}
