#include "base/text.h"
#include "solid/solid.h"

/* An iterate keeps this share of a node's distance. Nearer than the second share, it has touched.
 */
static const double KEPT_SHARE = 0.1, TOUCHING_SHARE = 1e-12;

/* A path is followed in so many pieces at most, besides those that head for a surface. */
enum { PATH_PIECES = 64, MOST_MOVES = 4 * PATH_PIECES };

static bool compile(Build *build, Place place, Obstacle *obstacle) {
  const size_t dimension = build->model->mesh->dimension;
  NodeId distance = graph_add(&build->graph, obstacle->distance, NULL);
  NodeId slopes[4], curvatures[3 * 3 + 1];
  if (!build_differentiate(build, distance, place, slopes)) {
    return false;
  }
  for (size_t k = 0; k < dimension; k++) {
    if (!build_differentiate(build, slopes[k], place, curvatures + k * dimension)) {
      return false;
    }
  }
  const NodeList groups[OBSTACLE_GROUPS] = {
      {&distance, 1, 0}, {slopes, dimension + 1, 0}, {curvatures, dimension * dimension, 0}};
  obstacle->tape = tape_compile(build->arena, &build->graph, groups, OBSTACLE_GROUPS);
  if (obstacle->tape.register_count > build->register_size) {
    build->register_size = obstacle->tape.register_count;
  }
  return true;
}

static bool add_obstacle(Build *build, const Settings *section, Contact *contact) {
  const Mesh *const mesh = build->model->mesh;
  const Value *const distance = setting(section, "distance");
  Obstacle obstacle = {.gap = setting(section, "gap")->number,
                       .stiffness = setting(section, "stiffness")->number,
                       .crossing = text_format(build->arena, "the body crossed the obstacle%s%s",
                                               section->name[0] ? " " : "", section->name)};
  if (!build_parse(build, distance->text, distance->place, WITH_TIME, &obstacle.distance) ||
      !compile(build, distance->place, &obstacle)) {
    return false;
  }
  build_note_timing(build, obstacle.distance, mesh->points);
  LIST_PUSH(build->arena, contact->obstacles, obstacle);
  return true;
}

bool contact_read(Build *build, Contact *contact) {
  const Solid *const solid = build->solid;
  EACH_SECTION(section, build, "obstacle") {
    if (!add_obstacle(build, section, contact)) {
      return false;
    }
  }
  if (contact->obstacles.count == 0) {
    return true;
  }
  build->model->has_kinks = true;
  const Cells boundary = cells_of_boundary(&build->scratch, &solid->mesh);
  const double *const shares = cell_lumped_shares(&build->scratch, &solid->mesh, &boundary);
  for (uint32_t number = 0; number < solid->numbering.free_count; number++) {
    const uint32_t node = solid->numbering.nodes[number];
    if (shares[node] > 0) {
      LIST_PUSH(build->arena, contact->surface, (SurfaceNode){node, number, shares[node]});
    }
  }
  return true;
}

/* A point in space and time. */
typedef struct {
  double at[4];
} Event;

static inline Event locate(const State *state, const double *position, const SurfaceNode *node) {
  const Solid *const solid = state->solid;
  const size_t dimension = solid->mesh.dimension;
  Event event = {{0}};
  for (size_t k = 0; k < dimension; k++) {
    event.at[k] =
        solid->mesh.points[node->node * dimension + k] +
        solid_component(solid, position, state->workspace.motion[DISPLACEMENT], node->node, k);
  }
  event.at[dimension] = state->time;
  return event;
}

typedef struct {
  double distance, slopes[4], curvatures[9];
} Sounding;

/* Fills in the groups up to `last_group`. */
static inline void sound(const Obstacle *obstacle, const Event *event, size_t last_group,
                         double *registers, Sounding *out) {
  const Tape *const tape = &obstacle->tape;
  if (last_group >= OBSTACLE_SLOPES) {
    *out = (Sounding){0};
  }
  tape_apply(tape, event->at, event->at[tape->variable_count - 1], registers,
             (TapeOutputs){&out->distance, last_group >= OBSTACLE_SLOPES ? out->slopes : NULL,
                           last_group >= OBSTACLE_CURVATURES ? out->curvatures : NULL});
}

/* The energy of a node, and its derivatives by the distance. All are NaN inside. */
typedef struct {
  double energy, slope, curvature;
} Barrier;

static Barrier barrier_at(const Obstacle *obstacle, double share, double distance) {
  const double factor = distance > 0 ? -obstacle->stiffness * share : NAN;
  const double depth = distance - obstacle->gap;
  const double logarithm = log(distance / obstacle->gap), ratio = depth / distance;
  return (Barrier){factor * depth * depth * logarithm, factor * depth * (2 * logarithm + ratio),
                   factor * (2 * logarithm + ratio * (4 - ratio))};
}

static double add_terms(const State *state, double *gradient, double *hessian) {
  const Solid *const solid = state->solid;
  const size_t dimension = solid->mesh.dimension;
  double energy = 0;
  for (size_t i = 0; i < solid->contact.surface.count; i++) {
    const SurfaceNode *const node = &solid->contact.surface.items[i];
    const Event event = locate(state, state->position, node);
    for (size_t o = 0; o < solid->contact.obstacles.count; o++) {
      const Obstacle *const obstacle = &solid->contact.obstacles.items[o];
      Sounding near;
      sound(obstacle, &event, OBSTACLE_DISTANCE, state->workspace.registers, &near);
      if (near.distance >= obstacle->gap) {
        continue;
      }
      sound(obstacle, &event, hessian ? OBSTACLE_CURVATURES : OBSTACLE_SLOPES,
            state->workspace.registers, &near);
      const Barrier barrier = barrier_at(obstacle, node->share, near.distance);
      energy += barrier.energy;
      for (size_t k = 0; gradient && k < dimension; k++) {
        gradient[node->number * dimension + k] += barrier.slope * near.slopes[k];
      }
      for (size_t k = 0; hessian && k < dimension * dimension; k++) {
        hessian[solid->body.pattern->diagonals[node->number] * dimension * dimension + k] +=
            barrier.curvature * (near.slopes[k / dimension] * near.slopes[k % dimension]) +
            barrier.slope * near.curvatures[k];
      }
    }
  }
  return energy;
}

static double add_contact_gradient(const State *state, double *gradient) {
  return add_terms(state, gradient, NULL);
}

static void add_contact_hessian(const State *state, double *hessian) {
  add_terms(state, NULL, hessian);
}

const EnergyTerm CONTACT_TERM = {add_contact_gradient, add_contact_hessian};

/* A straight path past one obstacle. */
typedef struct {
  const Obstacle *obstacle;
  size_t dimension;
  Event from, to;
  double *registers;
} Path;

static Event event_at(const Path *path, double share) {
  Event event;
  for (size_t k = 0; k < 4; k++) {
    event.at[k] = path->from.at[k] + share * (path->to.at[k] - path->from.at[k]);
  }
  return event;
}

/* How much the distance could change over the path, were its slopes as they are here. */
static double reach(const Path *path, const Sounding *here) {
  const size_t time = path->dimension;
  double slope = 0, length = 0;
  for (size_t k = 0; k < path->dimension; k++) {
    slope += here->slopes[k] * here->slopes[k];
    length += (path->to.at[k] - path->from.at[k]) * (path->to.at[k] - path->from.at[k]);
  }
  return sqrt(slope * length) +
         fabs(here->slopes[time] * (path->to.at[time] - path->from.at[time]));
}

/* The share of the path at which the distance first falls to within `slack` of `level`; 1 or more
   if it never does. Each move is as long as is safe (Hart, Sphere tracing, 1996), or else a short
   piece that stops at a surface ahead. */
static double advance(const Path *path, double level, double slack) {
  double share = 0;
  for (size_t move = 0; move < MOST_MOVES && share < 1; move++) {
    const Event event = event_at(path, share);
    Sounding here;
    sound(path->obstacle, &event, OBSTACLE_SLOPES, path->registers, &here);
    const double workspace = here.distance - level;
    if (!(workspace > slack)) {
      break;
    }
    double approach = 0;
    for (size_t k = 0; k <= path->dimension; k++) {
      approach -= here.slopes[k] * (path->to.at[k] - path->from.at[k]);
    }
    share +=
        fmax(workspace / reach(path, &here), workspace / fmax(approach, workspace * PATH_PIECES));
  }
  return share;
}

/* A node that slides around an obstacle cuts its corner too, but stays on the same side. */
static bool has_passed_through(const Path *path, const Sounding *end) {
  if (end->distance > reach(path, end)) {
    return false;
  }
  Sounding start;
  sound(path->obstacle, &path->from, OBSTACLE_SLOPES, path->registers, &start);
  double alignment = 0;
  for (size_t k = 0; k < path->dimension; k++) {
    alignment += start.slopes[k] * end->slopes[k];
  }
  return alignment < 0 && advance(path, 0, TOUCHING_SHARE * reach(path, end)) < 1;
}

Encounter contact_follow(const State *state, double earlier_time, double *points) {
  const Contact *const contact = &state->solid->contact;
  const size_t dimension = state->solid->mesh.dimension;
  Encounter encounter = {.clearance = INFINITY};
  for (size_t i = 0; i < contact->surface.count; i++) {
    const SurfaceNode *const node = &contact->surface.items[i];
    Path path = {.dimension = dimension, .registers = state->workspace.registers};
    path.from = path.to = locate(state, state->position, node);
    for (size_t k = 0; points && k < dimension; k++) {
      path.from.at[k] = earlier_time < state->time ? points[i * dimension + k] : path.to.at[k];
      points[i * dimension + k] = path.to.at[k];
    }
    path.from.at[dimension] = earlier_time;
    for (size_t o = 0; o < contact->obstacles.count; o++) {
      const Obstacle *const obstacle = path.obstacle = &contact->obstacles.items[o];
      Sounding end;
      sound(obstacle, &path.to, OBSTACLE_SLOPES, path.registers, &end);
      encounter.clearance = end.distance < encounter.clearance ? end.distance : encounter.clearance;
      if (end.distance <= 0 || has_passed_through(&path, &end)) {
        encounter.crossing = obstacle->crossing;
      } else if (isnan(end.distance)) { /* a stage inside leaves nothing finite */
        encounter.crossing = "the body crossed an obstacle or blew up";
      } else if (end.distance < obstacle->gap && end.slopes[dimension] != 0) {
        encounter.power +=
            barrier_at(obstacle, node->share, end.distance).slope * end.slopes[dimension];
      }
    }
  }
  return encounter;
}

/* An obstacle that moves can have swallowed the start of a path. Newton's method lifts it out, in
   the directions that are free. */
static void lift_out(Path *path, const bool *is_held, Sounding *start) {
  for (size_t move = 0; move < PATH_PIECES && start->distance <= 0; move++) {
    double square = 0;
    for (size_t k = 0; k < path->dimension; k++) {
      square += is_held[k] ? 0 : start->slopes[k] * start->slopes[k];
    }
    for (size_t k = 0; k < path->dimension; k++) {
      path->from.at[k] +=
          is_held[k] ? 0 : (path->obstacle->gap / 2 - start->distance) * start->slopes[k] / square;
    }
    sound(path->obstacle, &path->from, OBSTACLE_SLOPES, path->registers, start);
  }
}

static bool shorten(Path *path, const bool *is_held) {
  Sounding start;
  sound(path->obstacle, &path->from, OBSTACLE_SLOPES, path->registers, &start);
  lift_out(path, is_held, &start);
  const double level = KEPT_SHARE * fmin(start.distance, path->obstacle->gap);
  const double share =
      start.distance - level > reach(path, &start) ? 1 : advance(path, level, level / 2);
  if (share < 1) {
    path->to = event_at(path, share);
  }
  return share < 1;
}

bool contact_confine(const State *state, double *to) {
  const Solid *const solid = state->solid;
  const size_t dimension = solid->mesh.dimension;
  bool has_moved = false;
  for (size_t i = 0; i < solid->contact.surface.count; i++) {
    const SurfaceNode *const node = &solid->contact.surface.items[i];
    const bool *const is_held = solid->supports.is_held + node->node * dimension;
    Path path = {NULL, dimension, locate(state, state->position, node), locate(state, to, node),
                 state->workspace.registers};
    bool is_shortened = false;
    for (size_t o = 0; o < solid->contact.obstacles.count; o++) {
      path.obstacle = &solid->contact.obstacles.items[o];
      is_shortened |= shorten(&path, is_held);
    }
    for (size_t k = 0; is_shortened && k < dimension; k++) {
      to[node->number * dimension + k] =
          is_held[k] ? 0 : path.to.at[k] - solid->mesh.points[node->node * dimension + k];
    }
    has_moved |= is_shortened;
  }
  return has_moved;
}

bool contact_check_start(const Build *build, const State *state) {
  const Contact *const contact = &state->solid->contact;
  const Obstacle *obstacle = contact->obstacles.items;
  EACH_SECTION(section, build, "obstacle") {
    for (size_t i = 0; i < contact->surface.count; i++) {
      const Event event = locate(state, state->position, &contact->surface.items[i]);
      const double distance = expression_evaluate(obstacle->distance, event.at);
      if (!(distance > 0)) {
        return REFUSE(build->error, setting(section, "distance")->place,
                      "the body starts in this obstacle or on it: the distance is %g at (%g, %g, "
                      "%g), and must be positive",
                      distance, event.at[0], event.at[1], event.at[2]);
      }
    }
    obstacle++;
  }
  return true;
}
