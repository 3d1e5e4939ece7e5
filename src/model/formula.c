/* A mechanical model in the user's own coordinates. With only a potential it is of the kind that
   every scheme knows; lagrange.c derives the equation of any other. */
#include "base/text.h"
#include "linalg/vector.h"
#include "model/lagrange.h"
#include "model/potential.h"
#include "model/small.h"
#include "model/start_check.h"
#include "model/typed_equation.h"

#include <ctype.h>
#include <string.h>

static const Key KEYS[] = {
    {"coordinates", KEY_WORDS, .is_required = true, .example = "x, y",
     .help = "their names; the velocity of x is v_x"},
    {"potential", KEY_TEXT, .example = "(x^2 + y^2)/2 + x^2*y - y^3/3",
     .help = "an expression in the coordinates and t"},
    {"mass", KEY_NUMBERS, RANGE_POSITIVE, .fallback = "1",
     .help = "one for all coordinates, or one each"},
    {"kinetic", KEY_TEXT,
     .help = "in place of mass: the kinetic energy, in the coordinates, velocities and t"},
    {"damping", KEY_NUMBERS, RANGE_NOT_NEGATIVE, .fallback = "0",
     .help = "force against a unit velocity: one for all coordinates, or one each"},
    {"force", KEY_WORDS,
     .help = "one expression for each coordinate, in the coordinates, velocities and t"},
    {"constraints", KEY_WORDS, .help = "expressions in the coordinates and t that stay 0"},
    {"position", KEY_NUMBERS, .example = "0.1, 0.2", .help = "at the start; by default zero"},
    {"velocity", KEY_NUMBERS, .example = "0.3, 0", .help = "at the start; by default zero"},
    {"exact", KEY_WORDS,
     .help = "the solution, as one expression in t for each coordinate; it is checked"},
    {0},
};

static bool is_given(const Draft *draft, const char *key) {
  return setting(draft->settings, key)->is_given;
}

static bool check_keys(const Draft *draft) {
  const Value *const constraints = setting(draft->settings, "constraints");
  const size_t size = draft->model->position_size;
  if (is_given(draft, "kinetic") && is_given(draft, "mass")) {
    return REFUSE(draft->error, setting(draft->settings, "mass")->place,
                  "kinetic already says what the masses are; leave `mass` out");
  }
  if (constraints->count > size) {
    return REFUSE(draft->error, constraints->place,
                  "%zu constraints on %zu coordinates are redundant; leave some out",
                  constraints->count, size);
  }
  if (!is_given(draft, "potential") && !is_given(draft, "force") && !is_given(draft, "kinetic") &&
      !constraints->is_given) {
    return REFUSE(draft->error, setting(draft->settings, "potential")->place,
                  "a formula needs a `potential`, `force`, `kinetic` or `constraints`");
  }
  return draft_check_count(draft, "force", "coordinates") &&
         draft_check_count(draft, "exact", "coordinates");
}

static bool read_numbers(Draft *draft) {
  Model *const model = draft->model;
  const size_t size = model->size = model->position_size;
  Matrix damping;
  if (!draft_read_each(draft, "mass", "coordinates", &model->mass) ||
      !draft_read_each(draft, "damping", "coordinates", &damping)) {
    return false;
  }
  double total_damping = 0;
  for (size_t i = 0; i < size; i++) {
    model->total_mass += model->mass.values[i];
    total_damping += damping.values[i];
    LIST_PUSH(draft->arena, model->quantities,
              (Quantity){text_format(draft->arena, "v_%s", draft->names[i]), QUANTITY_VELOCITY,
                         size + i, .count = 1});
  }
  model->damping = total_damping > 0 ? arena_copy(draft->arena, &damping, 1, sizeof damping) : NULL;
  return small_read_list(draft->arena, setting(draft->settings, "position"), size,
                         "one for each coordinate", &model->position, draft->error) &&
         small_read_list(draft->arena, setting(draft->settings, "velocity"), size,
                         "one for each coordinate", &model->velocity, draft->error);
}

/* Where expressions can mean a velocity, nothing else may have its name. */
static bool name_motion(Draft *draft, const char **names) {
  const size_t size = draft->model->size;
  const Scope *const scope = &draft->settings->scope;
  const bool has_velocities = is_given(draft, "force") || is_given(draft, "kinetic");
  HashIndex taken = {0};
  for (size_t i = 0; i < scope->constant_count; i++) {
    hash_index_add(&draft->scratch, &taken, hash_text((Hash){0}, scope->constants[i].name),
                   2 * size);
  }
  for (size_t i = 0; i < 2 * size; i++) {
    names[i] = draft->model->quantities.items[i].name;
    if (hash_index_add(&draft->scratch, &taken, hash_text((Hash){0}, names[i]), i) != i &&
        has_velocities) {
      return REFUSE(draft->error, setting(draft->settings, "coordinates")->place,
                    "`%s` is the velocity of %s; give the constant or coordinate of that name "
                    "another",
                    names[i], draft->names[i % size]);
    }
  }
  names[2 * size] = "t";
  return true;
}

static bool read_mechanics(Draft *draft, Mechanics *mechanics) {
  Model *const model = draft->model;
  const size_t size = model->size;
  const char **const names = NEW(&draft->scratch, const char *, 2 * size + 1);
  if (!name_motion(draft, names) ||
      !draft_parse(draft, "potential", draft->names, size + 1, &mechanics->potential) ||
      !draft_parse(draft, "constraints", draft->names, size + 1, &mechanics->constraints) ||
      !draft_parse(draft, "kinetic", names, 2 * size + 1, &mechanics->kinetic) ||
      !draft_parse(draft, "force", names, 2 * size + 1, &mechanics->force)) {
    return false;
  }
  model->features = (mechanics->kinetic.count > 0 ? FEATURE_VARYING_MASS : 0U) |
                    (mechanics->force.count > 0 ? FEATURE_FORCE : 0U);
  for (size_t i = 0; i < mechanics->force.count; i++) {
    if (expression_uses_any(mechanics->force.items[i], size, 2 * size)) {
      model->features |= FEATURE_VELOCITY_FORCE;
    }
  }
  return true;
}

/* The Hessian's pattern holds the second derivatives that are not plainly zero. */
static bool add_hessian(Draft *draft, Graph *graph, Place place,
                        NodeList groups[POTENTIAL_GROUPS]) {
  const size_t size = draft->model->size;
  NodeList pairs = {0};
  NodeList entries = {0};
  SlopeList slopes = {0};
  for (NodeId row = 0; row < size; row++) {
    if (!draft_differentiate(draft, graph, groups[GROUP_GRADIENT].items[row], place, &slopes)) {
      return false;
    }
    for (size_t k = 0; k < slopes.count && slopes.items[k].variable <= row; k++) {
      LIST_PUSH(&draft->scratch, pairs, row);
      LIST_PUSH(&draft->scratch, pairs, slopes.items[k].variable);
      LIST_PUSH(&draft->scratch, entries, slopes.items[k].node);
    }
  }
  const Pattern *const pattern = draft->model->pattern =
      pattern_from_cliques(draft->arena, size, 1, pairs.items, entries.count, 2);
  const NodeId zero = graph_number(graph, 0);
  for (size_t slot = 0; slot < pattern->starts[size]; slot++) {
    LIST_PUSH(&draft->scratch, groups[GROUP_HESSIAN], zero);
  }
  for (size_t k = 0; k < pairs.count; k++) {
    groups[GROUP_HESSIAN].items[pattern_slot(pattern, pairs.items[k], pairs.items[k ^ 1])] =
        entries.items[k / 2];
  }
  return true;
}

/* For the splittings, which ask only for a gradient and take only a force without velocities. */
static void add_force(Draft *draft, Graph *graph, Expressions force, NodeList gradient) {
  const size_t size = draft->model->size;
  NodeId *const variables = NEW(&draft->scratch, NodeId, 2 * size + 1);
  for (NodeId i = 0; i < size; i++) {
    variables[i] = i;
  }
  variables[2 * size] = (NodeId)size;
  for (size_t i = 0; i < force.count; i++) {
    const NodeId node = graph_add(graph, force.items[i], variables);
    gradient.items[i] = graph_apply(graph, OP_SUBTRACT, gradient.items[i], node);
  }
}

static bool compile_potential(Draft *draft, const Mechanics *mechanics) {
  const Expressions given = mechanics->potential;
  const size_t size = draft->model->size;
  Graph graph = graph_create(&draft->scratch, size + 1);
  const NodeId potential =
      given.count > 0 ? graph_add(&graph, given.items[0], NULL) : graph_number(&graph, 0);
  SlopeList slopes = {0};
  if (!draft_differentiate(draft, &graph, potential, given.place, &slopes)) {
    return false;
  }
  NodeList groups[POTENTIAL_GROUPS] = {0};
  for (size_t i = 0, k = 0; i < size; i++) {
    const bool has_force = k < slopes.count && slopes.items[k].variable == i;
    LIST_PUSH(&draft->scratch, groups[GROUP_GRADIENT],
              has_force ? slopes.items[k++].node : graph_number(&graph, 0));
  }
  LIST_PUSH(&draft->scratch, groups[GROUP_POTENTIAL], potential);
  if (!add_hessian(draft, &graph, given.place, groups)) {
    return false;
  }
  if (draft->model->features == FEATURE_FORCE) {
    add_force(draft, &graph, mechanics->force, groups[GROUP_GRADIENT]);
  }
  potential_set(draft->arena, draft->model, &graph, groups);
  return true;
}

static bool check_potential(Draft *draft) {
  const Model *const model = draft->model;
  double *const values = NEW(&draft->scratch, double, model->size + 1);
  potential_evaluate(model, 0, model->position,
                     &(Evaluation){values + model->size, values,
                                   .scratch = NEW(&draft->scratch, double, model->scratch_size)});
  return vector_is_finite(model->size + 1, values) ||
         REFUSE(draft->error, setting(draft->settings, "potential")->place,
                "the potential or its force is not finite at the start; check `position`");
}

/* The model so far becomes the released one. */
static bool constrain(Draft *draft, const Mechanics *mechanics) {
  Model *const model = draft->model;
  model->released = arena_copy(draft->arena, model, 1, sizeof *model);
  model->private = draft->typed = arena_copy(draft->arena, draft->typed, 1, sizeof(Typed));
  model->features |= FEATURE_CONSTRAINTS;
  model->multiplier_count = mechanics->constraints.count;
  model->multipliers = NEW(draft->arena, double, model->multiplier_count);
  for (size_t k = 0; k < model->multiplier_count; k++) {
    LIST_PUSH(draft->arena, model->quantities,
              (Quantity){text_format(draft->arena, "lambda_%zu", k + 1), QUANTITY_POSITION,
                         2 * model->size + k, .count = 1});
  }
  for (size_t i = 0; i < model->size; i++) {
    const char *const name = draft->names[i];
    if (text_starts_with(name, "lambda_") && isdigit((unsigned char)name[strlen("lambda_")])) {
      return REFUSE(draft->error, setting(draft->settings, "coordinates")->place,
                    "names like `%s` are for the multipliers of the constraints; choose another",
                    name);
    }
  }
  return lagrange_compile(draft, mechanics);
}

static bool compile(Draft *draft) {
  const Model *const model = draft->model;
  Mechanics mechanics;
  return read_mechanics(draft, &mechanics) && compile_potential(draft, &mechanics) &&
         (model->features == 0 || lagrange_compile(draft, &mechanics)) &&
         (mechanics.constraints.count == 0 || constrain(draft, &mechanics)) &&
         (model->equation ? start_check(draft) : check_potential(draft));
}

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  Draft draft = draft_start(arena, settings, model, error);
  const bool is_created = draft_read_names(&draft, "coordinates") && check_keys(&draft) &&
                          read_numbers(&draft) && compile(&draft) && draft_read_exact(&draft);
  arena_free(&draft.scratch);
  return is_created;
}

const ModelType FORMULA_MODEL = {
    .name = "formula",
    .help = "your own energies, forces and constraints, differentiated exactly",
    .keys = KEYS,
    .example_end_time = "10",
    .example_sweep = "scheme = verlet, sdirk3, rk4\ndt = 0.04 .. 0.005",
    .create = create,
    .evaluate = potential_evaluate,
    .exact = typed_exact,
    .measure = typed_measure,
};
