#include "fem/region.h"
#include "solid/solid.h"

#include <string.h>

/* A later support overrides an earlier one, component by component. */
typedef struct {
  LIST(Components) motions;
  uint32_t *owners; /* by node and component: a position among the motions, plus 1; else 0 */
} Claims;

static bool claim(Build *build, const Value *on, const Components *motion, Claims *claims) {
  const Mesh *const mesh = build->model->mesh;
  bool *const is_selected = NEW(&build->scratch, bool, mesh->node_count);
  if (!region_select_nodes(mesh, on, &build->settings->scope, is_selected, build->error)) {
    return false;
  }
  LIST_PUSH(&build->scratch, claims->motions, *motion);
  for (size_t node = 0; node < mesh->node_count; node++) {
    for (size_t k = 0; is_selected[node] && k < mesh->dimension; k++) {
      if (motion->expressions[k]) {
        claims->owners[node * mesh->dimension + k] = (uint32_t)claims->motions.count;
      }
    }
  }
  return true;
}

static bool claim_clamp(Build *build, const Components *exact, Claims *claims) {
  const Value *const clamp = setting(build->settings, "clamp");
  const Value zeros = {clamp->key, clamp->place, .count = build->model->mesh->dimension,
                       .words = (const char *const[]){"0", "0", "0"}};
  Components still;
  return !clamp->text || (build_read_components(build, &zeros, 0, &still) &&
                          claim(build, clamp, exact ? exact : &still, claims));
}

static bool claim_section(Build *build, const Settings *section, Claims *claims) {
  Components motion;
  if (!build_read_components(build, setting(section, "displacement"), WITH_TIME | WITH_FREE,
                             &motion)) {
    return false;
  }
  if (!motion.expressions[0] && !motion.expressions[1] && !motion.expressions[2]) {
    return REFUSE(build->error, motion.value->place,
                  "every component is free, so this support holds nothing; write 0 for one");
  }
  return claim(build, setting(section, "on"), &motion, claims);
}

static bool add_drive(Build *build, const Claims *claims, size_t owner, size_t component,
                      Supports *supports) {
  const Mesh *const mesh = build->model->mesh;
  const size_t dimension = mesh->dimension;
  const Components *const motion = &claims->motions.items[owner];
  NodeId outputs[MOTION_ORDERS] = {motion->nodes[component]};
  if (!motion->expressions[component] || outputs[0] == graph_number(&build->graph, 0)) {
    return true;
  }
  for (size_t order = 1; order < MOTION_ORDERS; order++) {
    NodeId slopes[4];
    if (!build_differentiate(build, outputs[order - 1], motion->value->place, slopes)) {
      return false;
    }
    outputs[order] = slopes[dimension];
  }
  LIST(uint32_t) entries = {0};
  LIST(double) points = {0};
  for (size_t node = 0; node < mesh->node_count; node++) {
    if (claims->owners[node * dimension + component] == owner + 1) {
      LIST_PUSH(build->arena, entries, (uint32_t)(node * dimension + component));
      for (size_t k = 0; k < dimension; k++) {
        LIST_PUSH(&build->scratch, points, mesh->points[node * dimension + k]);
      }
    }
  }
  if (entries.count == 0) {
    return true;
  }
  const Field field = build_field(build, outputs, MOTION_ORDERS, points.items, entries.count);
  for (size_t order = 0; order < MOTION_ORDERS; order++) {
    if (!field_is_finite(&field, order, 0)) {
      return REFUSE(build->error, motion->value->place, "%s%s is not finite at t = 0",
                    (const char *[]){"", "the velocity of ", "the acceleration of "}[order],
                    motion->value->words[component]);
    }
  }
  build_note_timing(build, motion->expressions[component], points.items);
  LIST_PUSH(build->arena, supports->drives, (Drive){field, entries.items});
  return true;
}

/* The clamp's nodes get springs, and are free for other supports. */
static void hold_by_springs(const Build *build, Claims *claims, Supports *supports) {
  const Mesh *const mesh = build->model->mesh;
  for (uint32_t node = 0; node < mesh->node_count; node++) {
    if (claims->owners[node * mesh->dimension]) {
      LIST_PUSH(build->arena, supports->sprung, node);
    }
  }
  build_note_contents(build, supports->sprung.items, supports->sprung.count * sizeof(uint32_t));
  memset(claims->owners, 0, mesh->node_count * mesh->dimension * sizeof *claims->owners);
}

bool supports_read(Build *build, const Components *exact, Supports *supports) {
  const size_t dimension = build->model->mesh->dimension;
  const size_t count = build->model->mesh->node_count * dimension;
  Claims claims = {.owners = NEW(&build->scratch, uint32_t, count)};
  *supports = (Supports){NEW(build->arena, bool, count),
                         .penalty = setting(build->settings, "penalty")->number};
  if (!claim_clamp(build, exact, &claims)) {
    return false;
  }
  if (supports->penalty > 0) {
    hold_by_springs(build, &claims, supports);
  }
  EACH_SECTION(section, build, "support") {
    if (!claim_section(build, section, &claims)) {
      return false;
    }
  }
  for (size_t i = 0; i < count; i++) {
    supports->is_held[i] = claims.owners[i] > 0;
  }
  build_note_contents(build, claims.owners, count * sizeof *claims.owners);
  for (size_t i = 0; i < claims.motions.count * dimension; i++) {
    if (!add_drive(build, &claims, i / dimension, i % dimension, supports)) {
      return false;
    }
  }
  return true;
}

bool supports_number_nodes(Build *build, const Supports *supports, Numbering *numbering) {
  const Mesh *const mesh = build->model->mesh;
  bool *const is_fixed = NEW(&build->scratch, bool, mesh->node_count);
  for (size_t node = 0; node < mesh->node_count; node++) {
    is_fixed[node] = !memchr(supports->is_held + node * mesh->dimension, false, mesh->dimension);
  }
  *numbering = numbering_create(build->arena, mesh, is_fixed);
  const Settings *const section = build_next_section(build, "support", NULL);
  return numbering->free_count > 0 ||
         REFUSE(build->error, section ? section->place : setting(build->settings, "clamp")->place,
                "%s every node; leave some free to move",
                section ? "the supports hold" : "clamp holds");
}

static double add_springs_gradient(const State *state, double *gradient) {
  const Solid *const solid = state->solid;
  const size_t dimension = solid->mesh.dimension;
  double energy = 0;
  for (size_t i = 0; i < solid->supports.sprung.count; i++) {
    const size_t number = solid->numbering.numbers[solid->supports.sprung.items[i]];
    for (size_t k = 0; number < solid->numbering.free_count && k < dimension; k++) {
      const double stretch = state->position[number * dimension + k];
      energy += solid->supports.penalty * stretch * stretch / 2;
      if (gradient) {
        gradient[number * dimension + k] += solid->supports.penalty * stretch;
      }
    }
  }
  return energy;
}

static void add_springs_hessian(const State *state, double *hessian) {
  const Solid *const solid = state->solid;
  const size_t dimension = solid->mesh.dimension;
  for (size_t i = 0; i < solid->supports.sprung.count; i++) {
    const size_t number = solid->numbering.numbers[solid->supports.sprung.items[i]];
    for (size_t k = 0; number < solid->numbering.free_count && k < dimension; k++) {
      const size_t slot = solid->body.pattern->diagonals[number];
      hessian[(slot * dimension + k) * dimension + k] += solid->supports.penalty;
    }
  }
}

const EnergyTerm SPRINGS_TERM = {add_springs_gradient, add_springs_hessian};
