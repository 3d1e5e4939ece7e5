#include "report/surface.h"

#include "base/hash.h"
#include "fem/mesh.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_FACE UINT32_MAX

/* Anticlockwise from outside: corner, middle, corner, ... At degree 1 a middle is its corner. */
typedef struct {
  uint32_t nodes[6];
} Face;

typedef struct {
  uint32_t nodes[3];
  uint32_t faces[2];
  bool is_crease;
} Edge;

struct Surface {
  size_t dimension;
  const double *points;
  LIST(Face) faces;
  LIST(Edge) edges;
};

static Face face_of(const double *element, size_t dimension, size_t degree,
                    const uint8_t corners[3]) {
  Face face = {{0}};
  for (size_t i = 0; i < 3; i++) {
    const unsigned ends = 1U << corners[i] | 1U << corners[(i + 1) % 3];
    face.nodes[2 * i] = face.nodes[2 * i + 1] = (uint32_t)element[corners[i]];
    for (size_t edge = 0; degree > 1 && edge < COUNT(SIMPLEX_EDGES); edge++) {
      if ((1U << SIMPLEX_EDGES[edge][0] | 1U << SIMPLEX_EDGES[edge][1]) == ends) {
        face.nodes[2 * i + 1] = (uint32_t)element[dimension + 1 + edge];
      }
    }
  }
  return face;
}

/* The same for any order of the nodes. */
static Hash hash_of_nodes(const uint32_t *nodes, size_t count) {
  Hash sum = {0};
  for (size_t i = 0; i < count; i++) {
    const Hash hash = hash_number((Hash){0}, nodes[2 * i]);
    sum = (Hash){sum.low + hash.low, sum.high + hash.high};
  }
  return sum;
}

/* An outer face belongs to one element only. */
static void find_faces(Arena *arena, Surface *surface, Array connectivity, size_t degree) {
  static const uint8_t SIDES[4][3] = {{0, 1, 2}, {0, 3, 1}, {1, 3, 2}, {0, 2, 3}};
  const size_t dimension = surface->dimension;
  const size_t size = simplex_node_count(dimension, degree), sides = dimension == 2 ? 1 : 4;
  const size_t count = connectivity.count / size * sides;
  Arena scratch = {0};
  HashIndex index = {0};
  bool *const is_inner = NEW(&scratch, bool, count);
  for (size_t i = 0; dimension == 3 && i < count; i++) {
    const Face face = face_of(connectivity.values + i / sides * size, 3, 1, SIDES[i % sides]);
    const size_t twin = hash_index_add(&scratch, &index, hash_of_nodes(face.nodes, 3), i);
    is_inner[i] = is_inner[twin] = twin != i;
  }
  for (size_t i = 0; i < count; i++) {
    const uint8_t *const side = SIDES[i % sides];
    const uint8_t outward[3] = {side[0], side[dimension - 1], side[4 - dimension]};
    if (!is_inner[i]) {
      LIST_PUSH(arena, surface->faces,
                face_of(connectivity.values + i / sides * size, dimension, degree, outward));
    }
  }
  arena_free(&scratch);
}

static void normal_of(const Surface *surface, uint32_t face, double normal[3]) {
  const uint32_t *const nodes = surface->faces.items[face].nodes;
  const double *const a = surface->points + 3 * (size_t)nodes[0];
  const double *const b = surface->points + 3 * (size_t)nodes[2];
  const double *const c = surface->points + 3 * (size_t)nodes[4];
  for (size_t i = 0; i < 3; i++) {
    const size_t j = (i + 1) % 3, k = (i + 2) % 3;
    normal[i] = (b[j] - a[j]) * (c[k] - a[k]) - (b[k] - a[k]) * (c[j] - a[j]);
  }
}

static double dot(const double first[3], const double second[3]) {
  return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

static bool meet_at_an_angle(const Surface *surface, const uint32_t faces[2]) {
  double first[3], second[3];
  normal_of(surface, faces[0], first);
  normal_of(surface, faces[1], second);
  return dot(first, second) < 0.8 * sqrt(dot(first, first) * dot(second, second));
}

static void find_edges(Arena *arena, Surface *surface) {
  Arena scratch = {0};
  HashIndex index = {0};
  for (uint32_t face = 0; face < surface->faces.count; face++) {
    const uint32_t *const nodes = surface->faces.items[face].nodes;
    for (size_t i = 0; i < 6; i += 2) {
      const Edge edge = {{nodes[i], nodes[i + 1], nodes[(i + 2) % 6]}, {face, NO_FACE}, false};
      const size_t at =
          hash_index_add(&scratch, &index, hash_of_nodes(edge.nodes, 2), surface->edges.count);
      if (at == surface->edges.count) {
        LIST_PUSH(arena, surface->edges, edge);
      } else {
        Edge *const shared = &surface->edges.items[at];
        shared->faces[1] = face;
        shared->is_crease = surface->dimension == 3 && meet_at_an_angle(surface, shared->faces);
      }
    }
  }
  arena_free(&scratch);
}

const Surface *surface_create(Arena *arena, const Table *meshes, size_t row) {
  const Array connectivity = table_array(meshes, "connectivity", row);
  if (connectivity.count == 0) {
    return NULL;
  }
  Surface *const surface = NEW(arena, Surface, 1);
  surface->dimension = (size_t)table_number(meshes, "dimension", row);
  surface->points = table_array(meshes, "points", row).values;
  find_faces(arena, surface, connectivity, (size_t)table_number(meshes, "degree", row));
  find_edges(arena, surface);
  return surface;
}

size_t surface_face_count(const Surface *surface) {
  return surface->faces.count / (surface->dimension - 1);
}

/* Across, upwards and towards the eye: turned by 30 degrees about y, and seen from 20 above. */
static const double VIEW[3][3] = {{0.866, 0, -0.5}, {-0.171, 0.940, -0.296}, {0.470, 0.342, 0.814}};

static double seen_along(const Pose *pose, uint32_t node, size_t direction) {
  const size_t dimension = pose->surface->dimension;
  double position[3] = {0};
  for (size_t i = 0; i < dimension; i++) {
    const size_t at = dimension * node + i;
    position[i] = pose->surface->points[at] + pose->magnify * pose->displacements[at];
  }
  return dimension == 2 ? position[direction] : dot(VIEW[direction], position);
}

static Point seen(const Pose *pose, uint32_t node) {
  return (Point){seen_along(pose, node, 0), seen_along(pose, node, 1), pose->weight};
}

static bool is_in_front(const Pose *pose, uint32_t face) {
  if (face == NO_FACE || pose->surface->dimension == 2) {
    return face != NO_FACE;
  }
  const uint32_t *const nodes = pose->surface->faces.items[face].nodes;
  const Point a = seen(pose, nodes[0]), b = seen(pose, nodes[2]), c = seen(pose, nodes[4]);
  return (b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x);
}

static void add_path(Arena *arena, const Pose *pose, const uint32_t *nodes, size_t count,
                     Points *points) {
  for (size_t i = 0; i < count; i++) {
    if (i == 0 || nodes[i] != nodes[i - 1]) {
      LIST_PUSH(arena, *points, seen(pose, nodes[i]));
    }
  }
  LIST_PUSH(arena, *points, (Point){NAN, NAN, POINT_ASIDE});
}

Points surface_outline(Arena *arena, const Pose *pose) {
  Points points = {0};
  for (size_t i = 0; i < pose->surface->edges.count; i++) {
    const Edge *const edge = &pose->surface->edges.items[i];
    const int in_front = is_in_front(pose, edge->faces[0]) + is_in_front(pose, edge->faces[1]);
    if (in_front == 1 || (in_front == 2 && edge->is_crease)) {
      add_path(arena, pose, edge->nodes, COUNT(edge->nodes), &points);
    }
  }
  return points;
}

typedef struct {
  double nearness;
  uint32_t face;
} Layer;

static int compare_layers(const void *first, const void *second) {
  const Layer *const a = first, *const b = second;
  return a->nearness < b->nearness   ? -1
         : a->nearness > b->nearness ? 1
         : a->face < b->face         ? -1
                                     : 1;
}

Points surface_faces(Arena *arena, const Pose *pose) {
  const Face *const faces = pose->surface->faces.items;
  Layer *const layers = NEW(arena, Layer, pose->surface->faces.count);
  size_t count = 0;
  for (uint32_t face = 0; face < pose->surface->faces.count; face++) {
    if (is_in_front(pose, face)) {
      const uint32_t *const nodes = faces[face].nodes;
      layers[count++] = (Layer){seen_along(pose, nodes[0], 2) + seen_along(pose, nodes[2], 2) +
                                    seen_along(pose, nodes[4], 2),
                                face};
    }
  }
  qsort(layers, count, sizeof *layers, compare_layers);
  Points points = {0};
  for (size_t i = 0; i < count; i++) {
    uint32_t closed[7];
    memcpy(closed, faces[layers[i].face].nodes, sizeof faces->nodes);
    closed[6] = closed[0];
    add_path(arena, pose, closed, COUNT(closed), &points);
  }
  return points;
}
