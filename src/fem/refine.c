/* The corners of an element's children are its own nodes of degree 2. */
#include "fem/refine.h"

#include "fem/degree.h"

#include <math.h>

typedef uint8_t Child[4];

static const Child TRIANGLE_CHILDREN[4] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}};

/* Four at the corners, and four around one of the three diagonals of the octahedron between. */
// clang-format off
#define CORNER_CHILDREN {0, 4, 6, 7}, {4, 1, 5, 8}, {6, 5, 2, 9}, {7, 8, 9, 3}
// clang-format on
static const Child TETRAHEDRON_CHILDREN[3][8] = {
    {CORNER_CHILDREN, {4, 9, 5, 6}, {4, 9, 6, 7}, {4, 9, 7, 8}, {4, 9, 8, 5}},
    {CORNER_CHILDREN, {5, 7, 6, 4}, {5, 7, 9, 6}, {5, 7, 8, 9}, {5, 7, 4, 8}},
    {CORNER_CHILDREN, {6, 8, 4, 5}, {6, 8, 5, 9}, {6, 8, 9, 7}, {6, 8, 7, 4}}};

static double squared_edge(const Mesh *mesh, const uint32_t *nodes, size_t edge) {
  double sum = 0;
  for (size_t k = 0; k < 3; k++) {
    const double along = mesh->points[3 * nodes[SIMPLEX_EDGES[edge][0]] + k] -
                         mesh->points[3 * nodes[SIMPLEX_EDGES[edge][1]] + k];
    sum += along * along;
  }
  return sum;
}

/* The shortest diagonal keeps repeated refinement from flattening the children. It joins the
   middles of the opposite edges with the largest sum of squares. Of two equal diagonals, the one
   between the more even edges wins, which refines a box into a box. */
static const Child *children_of(const Mesh *mesh, size_t element) {
  if (mesh->dimension == 2) {
    return TRIANGLE_CHILDREN;
  }
  static const uint8_t OPPOSITE[3] = {5, 3, 4};
  const double tie_breaker = 1e-6, round_off = 1e-9;
  size_t best = 0;
  double best_score = 0;
  for (size_t edge = 0; edge < 3; edge++) {
    const double first = squared_edge(mesh, mesh_element(mesh, element), edge);
    const double second = squared_edge(mesh, mesh_element(mesh, element), OPPOSITE[edge]);
    const double score = first + second - tie_breaker * fabs(first - second);
    if (score > best_score * (1 + round_off)) {
      best = edge;
      best_score = score;
    }
  }
  return TETRAHEDRON_CHILDREN[best];
}

/* A piece becomes those of the children's pieces that lie in it and have its dimension. */
static MeshGroup refine_group(Arena *arena, const Mesh *parents, const MeshGroup *group) {
  const size_t dimension = parents->dimension;
  MeshPiece *const pieces = NEW(arena, MeshPiece, group->count << group->dimension);
  MeshGroup result = {group->name, group->number, group->dimension, 0, pieces};
  for (size_t i = 0; i < group->count; i++) {
    const MeshPiece piece = group->pieces[i];
    const Child *const children = children_of(parents, piece.element);
    for (uint32_t child = 0; child < 1U << dimension; child++) {
      unsigned corners = 0;
      for (size_t k = 0; k <= dimension; k++) {
        corners |= (unsigned)piece_holds(piece.corners, dimension, children[child][k]) << k;
      }
      if ((size_t)__builtin_popcount(corners) == group->dimension + 1) {
        pieces[result.count++] =
            (MeshPiece){(piece.element << dimension) + child, (uint8_t)corners};
      }
    }
  }
  return result;
}

static Mesh split_elements(Arena *arena, const Mesh *parents) {
  const size_t dimension = parents->dimension;
  Mesh mesh = *parents;
  mesh.degree = 1;
  mesh.element_count <<= dimension;
  uint32_t *next = NEW(arena, uint32_t, (dimension + 1) * mesh.element_count);
  mesh.elements = next;
  for (size_t element = 0; element < parents->element_count; element++) {
    const Child *const children = children_of(parents, element);
    for (size_t child = 0; child < 1U << dimension; child++) {
      for (size_t k = 0; k <= dimension; k++) {
        *next++ = mesh_element(parents, element)[children[child][k]];
      }
    }
  }
  MeshGroup *const groups = NEW(arena, MeshGroup, mesh.group_count);
  for (size_t i = 0; i < mesh.group_count; i++) {
    groups[i] = refine_group(arena, parents, &parents->groups[i]);
  }
  mesh.groups = groups;
  return mesh;
}

/* Adds half of a node's barycentric coordinates. */
static void add_half(size_t dimension, size_t node, double *weights) {
  if (node <= dimension) {
    weights[node] += 0.5;
  } else {
    weights[SIMPLEX_EDGES[node - dimension - 1][0]] += 0.25;
    weights[SIMPLEX_EDGES[node - dimension - 1][1]] += 0.25;
  }
}

/* x = sum_i w_i (2 w_i - 1) x_i + sum_ij 4 w_i w_j x_ij, halfway between two of the nodes. */
static void map_halfway(const Mesh *parents, size_t element, size_t from, size_t to,
                        double *point) {
  const size_t dimension = parents->dimension;
  double w[4] = {0};
  add_half(dimension, from, w);
  add_half(dimension, to, w);
  for (size_t k = 0; k < dimension; k++) {
    point[k] = 0;
  }
  for (size_t node = 0; node < simplex_node_count(dimension, 2); node++) {
    const uint8_t *const ends = SIMPLEX_EDGES[node > dimension ? node - dimension - 1 : 0];
    const double shape =
        node > dimension ? 4 * w[ends[0]] * w[ends[1]] : w[node] * (2 * w[node] - 1);
    for (size_t k = 0; k < dimension; k++) {
      point[k] += shape * parents->points[mesh_element(parents, element)[node] * dimension + k];
    }
  }
}

static const double *curved_points(Arena *arena, const Mesh *parents, const Mesh *mesh) {
  const size_t dimension = mesh->dimension;
  double *const points =
      arena_copy(arena, mesh->points, dimension * mesh->node_count, sizeof(double));
  for (size_t element = 0; element < parents->element_count; element++) {
    const Child *const children = children_of(parents, element);
    for (size_t child = 0; child < 1U << dimension; child++) {
      const uint32_t *const nodes = mesh_element(mesh, (element << dimension) + child);
      for (size_t middle = dimension + 1; middle < simplex_node_count(dimension, 2); middle++) {
        const uint8_t *const ends = SIMPLEX_EDGES[middle - dimension - 1];
        map_halfway(parents, element, children[child][ends[0]], children[child][ends[1]],
                    points + nodes[middle] * dimension);
      }
    }
  }
  return points;
}

Mesh mesh_refined(Arena *arena, const Mesh *mesh, size_t degree) {
  const Mesh parents = mesh_with_degree(arena, mesh, 2);
  const Mesh children = split_elements(arena, &parents);
  Mesh result = mesh_with_degree(arena, &children, degree);
  if (degree == 2 && mesh->degree == 2) {
    result.points = curved_points(arena, &parents, &result);
  }
  return result;
}
