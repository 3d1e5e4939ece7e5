#include "fem/region.h"

#include "base/text.h"
#include "base/typography.h"
#include "expression/expression.h"
#include "fem/bounds.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

/* In shares of the mesh's extent: how far a node may lie from a side or a bound and still be on
   it, which allows for single precision; and the noise that meshers leave in round numbers. */
static const double ON_BOUND = 1e-7, MESHER_NOISE = 1e-11;

static const char *const SIDES[] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
static const char *const AXES[] = {"x", "y", "z"};
static const char *const GROUP_KINDS[] = {"point", "curve", "surface", "volume"};

/* What one item of the list selects. */
typedef struct {
  Arena *arena;
  const Mesh *mesh;
  Bounds bounds;
  bool *nodes;
  uint8_t *faces; /* for each element, bit k stands for the face opposite corner k */
  bool *elements;
  bool is_of_elements; /* they are what is wanted */
} Marks;

static void mark_piece(const Marks *marks, MeshPiece piece) {
  const Mesh *const mesh = marks->mesh;
  for (size_t node = 0; node < simplex_node_count(mesh->dimension, mesh->degree); node++) {
    marks->nodes[mesh_element(mesh, piece.element)[node]] |=
        piece_holds(piece.corners, mesh->dimension, node);
  }
  marks->elements[piece.element] |= piece.corners + 1U == 2U << mesh->dimension;
  for (size_t k = 0; k <= mesh->dimension; k++) {
    if ((piece.corners | 1U << k) + 1 == 2U << mesh->dimension) {
      marks->faces[piece.element] |= (uint8_t)(1U << k);
    }
  }
}

static void mark_group(const Marks *marks, const MeshGroup *group) {
  for (size_t i = 0; i < group->count; i++) {
    mark_piece(marks, group->pieces[i]);
  }
}

static bool mark_named_groups(const Marks *marks, const char *item,
                              bool (*matches)(const char *, const char *)) {
  bool is_found = false;
  for (size_t i = 0; i < marks->mesh->group_count; i++) {
    const MeshGroup *const group = &marks->mesh->groups[i];
    if (group->name[0] && matches(item, group->name)) {
      mark_group(marks, group);
      is_found = true;
    }
  }
  return is_found;
}

/* Such as `surface 3`. */
static const char *group_label(Arena *arena, const MeshGroup *group) {
  return text_format(arena, "%s %" PRId64, GROUP_KINDS[group->dimension], group->number);
}

/* Each dimension has its own numbers. A bare number means faces first, and the body last, unless
   elements are wanted. */
static size_t preference(const Marks *marks, const MeshGroup *group) {
  return marks->is_of_elements ? group->dimension
                               : (group->dimension + 1) % (marks->mesh->dimension + 1);
}

static bool mark_numbered_group(const Marks *marks, const char *item) {
  const Mesh *const mesh = marks->mesh;
  const MeshGroup *best = NULL;
  for (size_t i = 0; i < mesh->group_count; i++) {
    const MeshGroup *const group = &mesh->groups[i];
    const char *const label = group_label(marks->arena, group);
    if ((text_names(item, label) || text_equal(item, strchr(label, ' ') + 1)) &&
        (!best || preference(marks, group) > preference(marks, best))) {
      best = group;
    }
  }
  if (best) {
    mark_group(marks, best);
  }
  return best;
}

/* The faces whose nodes are all marked. */
static void mark_faces_between_nodes(const Marks *marks) {
  const Mesh *const mesh = marks->mesh;
  assert(mesh->dimension <= 3);
  for (size_t element = 0; element < mesh->element_count; element++) {
    unsigned faces = (2U << mesh->dimension) - 1;
    for (size_t node = 0; node < simplex_node_count(mesh->dimension, mesh->degree); node++) {
      for (size_t k = 0; faces && k <= mesh->dimension; k++) {
        if (!marks->nodes[mesh_element(mesh, element)[node]] &&
            piece_holds(~(1U << k), mesh->dimension, node)) {
          faces &= ~(1U << k);
        }
      }
    }
    marks->faces[element] |= (uint8_t)faces;
  }
}

static double extent_along(const Marks *marks, size_t axis) {
  return marks->bounds.highest[axis] - marks->bounds.lowest[axis];
}

static bool mark_side(const Marks *marks, const char *item) {
  const Mesh *const mesh = marks->mesh;
  for (size_t side = 0; side < 2 * mesh->dimension; side++) {
    if (text_names(item, SIDES[side])) {
      const size_t axis = side / 2;
      const double bound = (side % 2 ? marks->bounds.highest : marks->bounds.lowest)[axis];
      for (size_t node = 0; node < mesh->node_count; node++) {
        const double coordinate = mesh->points[node * mesh->dimension + axis];
        marks->nodes[node] = fabs(coordinate - bound) <= ON_BOUND * extent_along(marks, axis);
      }
      return true;
    }
  }
  return false;
}

static bool holds_at(const Expression *condition, const double *point) {
  return fabs(expression_evaluate(condition, point)) > 0;
}

/* Whether the condition holds at a corner of a tiny box around the point. */
static bool holds_near(const Marks *marks, const Expression *condition, const double *point) {
  const size_t dimension = marks->mesh->dimension;
  for (unsigned corner = 0; corner < 1U << dimension; corner++) {
    double moved[3] = {0};
    for (size_t k = 0; k < dimension; k++) {
      moved[k] = point[k] + (corner >> k & 1 ? ON_BOUND : -ON_BOUND) * extent_along(marks, k);
    }
    if (holds_at(condition, moved)) {
      return true;
    }
  }
  return false;
}

static bool has_strict_comparison(const char *text) {
  for (const char *sign = text; (sign = strpbrk(sign, "<>")); sign++) {
    if (sign[1] != '=') {
      return true;
    }
  }
  return false;
}

/* A coordinate that is a short decimal but for noise counts as that decimal, so -1e-18 is neither
   below nor above 0. A condition that includes its bounds also takes the nodes just outside. */
static void mark_condition(const Marks *marks, const Expression *condition, bool includes_bounds) {
  const Mesh *const mesh = marks->mesh;
  double scales[3] = {0};
  for (size_t k = 0; k < mesh->dimension; k++) {
    scales[k] = pow(10, fmax(0, -ceil(log10(ON_BOUND * extent_along(marks, k)))));
  }
  for (size_t node = 0; node < mesh->node_count; node++) {
    double point[3] = {0};
    for (size_t k = 0; k < mesh->dimension; k++) {
      const double read = mesh->points[node * mesh->dimension + k];
      const double rounded = round(read * scales[k]) / scales[k];
      point[k] = fabs(rounded - read) <= MESHER_NOISE * extent_along(marks, k) ? rounded : read;
    }
    marks->nodes[node] =
        holds_at(condition, point) || (includes_bounds && holds_near(marks, condition, point));
  }
}

static void mark_centres(const Marks *marks, const Expression *condition) {
  const Mesh *const mesh = marks->mesh;
  for (size_t element = 0; element < mesh->element_count; element++) {
    double centre[3] = {0};
    for (size_t k = 0; k < mesh->dimension; k++) {
      for (size_t corner = 0; corner <= mesh->dimension; corner++) {
        centre[k] += mesh->points[mesh_element(mesh, element)[corner] * mesh->dimension + k];
      }
      centre[k] /= (double)mesh->dimension + 1;
    }
    marks->elements[element] = holds_at(condition, centre);
  }
}

static bool refuse_name(const Marks *marks, const char *item, Place place, Error *error) {
  enum { MOST_LISTED = 30 };
  const Mesh *const mesh = marks->mesh;
  TextList names = {0};
  for (size_t side = 0; side < 2 * mesh->dimension; side++) {
    LIST_PUSH(marks->arena, names, SIDES[side]);
  }
  for (size_t i = 0; i < mesh->group_count; i++) {
    const MeshGroup *const group = &mesh->groups[i];
    LIST_PUSH(marks->arena, names, group->name[0] ? group->name : group_label(marks->arena, group));
  }
  const char *const nearest = text_nearest(item, names.items, names.count);
  const size_t listed = names.count < MOST_LISTED ? names.count : MOST_LISTED;
  return REFUSE(error, place,
                "the mesh has no side or group '%s'%s; write one of %s%s, or a condition such as "
                "x < 0.01",
                item, nearest ? text_format(marks->arena, " (is %s meant?)", nearest) : "",
                text_join(marks->arena, names.items, listed, ", "),
                listed < names.count ? ", ..." : "");
}

static bool mark_item(const Marks *marks, const char *item, Place place, const Scope *constants,
                      Error *error) {
  if (mark_named_groups(marks, item, text_equal) || mark_named_groups(marks, item, text_names) ||
      mark_numbered_group(marks, item)) {
    return true;
  }
  if (!mark_side(marks, item)) {
    const char *const plain = typography_plain(marks->arena, item);
    if (!strpbrk(plain, "<>=")) {
      return refuse_name(marks, item, place, error);
    }
    const Scope scope = {constants->constants, constants->constant_count, AXES, COUNT(AXES)};
    const Expression *condition = NULL;
    if (!expression_parse(marks->arena, item, &scope, place, &condition, error)) {
      return false;
    }
    mark_condition(marks, condition, !has_strict_comparison(plain));
    if (marks->is_of_elements) {
      mark_centres(marks, condition);
    }
  }
  mark_faces_between_nodes(marks);
  return true;
}

static Marks marks_create(Arena *arena, const Mesh *mesh) {
  return (Marks){arena,
                 mesh,
                 bounds_of(mesh->dimension, mesh->node_count, mesh->points),
                 NEW(arena, bool, mesh->node_count),
                 NEW(arena, uint8_t, mesh->element_count),
                 .elements = NEW(arena, bool, mesh->element_count)};
}

static bool refuse_empty(const Marks *marks, const Value *items, size_t item, const char *what,
                         Error *error) {
  if (mark_named_groups(marks, items->words[item], text_names) &&
      !memchr(marks->nodes, true, marks->mesh->node_count)) {
    return REFUSE(
        error, items->place,
        "%s: the group '%s' has no part of the mesh in it. In version 2.2, Gmsh's SaveAll "
        "empties all groups; save without it",
        items->key->name, items->words[item]);
  }
  const char *spans[3];
  for (size_t k = 0; k < marks->mesh->dimension; k++) {
    spans[k] = text_format(marks->arena, "%c from %g to %g", 'x' + (int)k, marks->bounds.lowest[k],
                           marks->bounds.highest[k]);
  }
  return REFUSE(error, items->place, "%s: '%s' selects no %s; the mesh spans %s", items->key->name,
                items->words[item], what,
                text_join(marks->arena, spans, marks->mesh->dimension, ", "));
}

/* Quotes around a whole list do not tell it from one name with commas, but the mesh does. */
static Value as_one_name(const Mesh *mesh, const Value *items) {
  Value whole = *items;
  for (size_t i = 0; items->text && i < mesh->group_count; i++) {
    if (text_names(items->text, mesh->groups[i].name)) {
      whole.words = &mesh->groups[i].name;
      whole.count = 1;
    }
  }
  return whole;
}

static bool select_flags(const Mesh *mesh, const Value *items, const Scope *constants,
                         bool is_of_elements, bool *is_selected, Error *error) {
  const Value whole = as_one_name(mesh, items);
  items = &whole;
  const size_t count = is_of_elements ? mesh->element_count : mesh->node_count;
  bool is_fine = true;
  for (size_t i = 0; is_fine && i < items->count; i++) {
    Arena scratch = {0};
    Marks marks = marks_create(&scratch, mesh);
    marks.is_of_elements = is_of_elements;
    const bool *const flags = is_of_elements ? marks.elements : marks.nodes;
    is_fine = mark_item(&marks, items->words[i], items->place, constants, error) &&
              (memchr(flags, true, count) ||
               refuse_empty(&marks, items, i, is_of_elements ? "whole element" : "node", error));
    for (size_t k = 0; k < count; k++) {
      is_selected[k] |= flags[k];
    }
    arena_free(&scratch);
  }
  return is_fine;
}

bool region_select_nodes(const Mesh *mesh, const Value *items, const Scope *constants,
                         bool *is_selected, Error *error) {
  return select_flags(mesh, items, constants, false, is_selected, error);
}

bool region_select_elements(const Mesh *mesh, const Value *items, const Scope *constants,
                            bool *is_selected, Error *error) {
  return select_flags(mesh, items, constants, true, is_selected, error);
}

bool region_select_faces(Arena *arena, const Mesh *mesh, const Value *items, const Scope *constants,
                         Cells *faces, Error *error) {
  const Value whole = as_one_name(mesh, items);
  items = &whole;
  Arena scratch = {0};
  FaceList list = face_list_create(arena, &scratch, mesh);
  bool is_fine = true;
  for (size_t i = 0; is_fine && i < items->count; i++) {
    Arena item_scratch = {0};
    const Marks marks = marks_create(&item_scratch, mesh);
    is_fine = mark_item(&marks, items->words[i], items->place, constants, error) &&
              (face_list_take(&list, marks.faces) ||
               refuse_empty(&marks, items, i, "whole face of the boundary", error));
    arena_free(&item_scratch);
  }
  arena_free(&scratch);
  *faces = face_list_cells(&list);
  return is_fine;
}
