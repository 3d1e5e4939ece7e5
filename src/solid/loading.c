#include "base/text.h"
#include "fem/element.h"
#include "fem/region.h"
#include "fem/stress_wide.h"
#include "linalg/vector.h"
#include "solid/solid.h"

#include <string.h>

/* A strain so small that every law is linear in it, to round-off. */
static const double TINY_STRAIN = 0x1p-80;

/* weights[a][j] = weight dN_a / dx_j */
static void weigh_slopes(size_t dimension, size_t width, const Shape *shape,
                         const Jacobian *jacobian, double weight, double *weights) {
  for (size_t a = 0; a < width; a++) {
    for (size_t j = 0; j < dimension; j++) {
      for (size_t k = 0; k < dimension; k++) {
        weights[a * dimension + j] += weight * shape->gradients[a][k] * jacobian->inverse[k][j];
      }
    }
  }
}

/* Its places are still the numbers of nodes. */
LoadField loading_make_source(Build *build, const Cells *cells, size_t exactness, double factor,
                              const Region *stressed, const NodeId *outputs) {
  const Mesh *const mesh = build->model->mesh;
  const size_t dimension = mesh->dimension;
  const Quadrature rule = element_quadrature(cells->dimension, mesh->degree, exactness);
  const size_t count = cells->count * rule.count;
  const size_t width = simplex_node_count(cells->dimension, mesh->degree);
  LoadField source = {.width = width,
                      .places = NEW(build->arena, uint32_t, (count * width)),
                      .weights =
                          NEW(build->arena, double, (count * width * (stressed ? dimension : 1))),
                      .stressed = stressed};
  double *const points = NEW(&build->scratch, double, (count * dimension));
  for (size_t point = 0; point < count; point++) {
    const uint32_t *const nodes = cells->nodes + point / rule.count * width;
    const Shape *const shape = &rule.shapes[point % rule.count];
    const Jacobian jacobian = element_jacobian(mesh, cells->dimension, nodes, shape);
    const double weight = factor * rule.weights[point % rule.count] * jacobian.measure;
    element_point(mesh, cells->dimension, nodes, shape, points + point * dimension);
    for (size_t a = 0; a < width; a++) {
      source.places[point * width + a] = build->solid->numbering.numbers[nodes[a]];
    }
    if (stressed) {
      weigh_slopes(dimension, width, shape, &jacobian, weight,
                   source.weights + point * width * dimension);
    } else {
      vector_scale(width, weight, shape->values, source.weights + point * width);
    }
  }
  source.field =
      build_field(build, outputs, stressed ? 2 * dimension * dimension : dimension, points, count);
  return source;
}

/* A force that is the same everywhere has one point, which acts on all nodes. */
static LoadField make_uniform_source(Build *build, const Cells *cells, const NodeId *outputs) {
  const Solid *const solid = build->solid;
  const double *const shares = cell_shares(&build->scratch, &solid->mesh, cells);
  LIST(uint32_t) numbers = {0};
  LIST(double) weights = {0};
  for (uint32_t number = 0; number < solid->mesh.node_count; number++) {
    if (shares[solid->numbering.nodes[number]] != 0) {
      LIST_PUSH(build->arena, numbers, number);
      LIST_PUSH(build->arena, weights, shares[solid->numbering.nodes[number]]);
    }
  }
  return (LoadField){build_field(build, outputs, solid->mesh.dimension, solid->mesh.points, 1),
                     numbers.count, numbers.items, .weights = weights.items};
}

void loading_add_source(Build *build, LoadField source, Loading *loading) {
  for (size_t i = 0; i < source.field.point_count * source.width; i++) {
    const uint32_t number = source.places[i];
    if (loading->places[number] == 0) {
      LIST_PUSH(build->arena, loading->loaded, number);
      loading->places[number] = (uint32_t)loading->loaded.count;
    }
    source.places[i] = loading->places[number] - 1;
  }
  LIST_PUSH(build->arena, loading->sources, source);
}

/* forces_ai += sum over the points and j of weights_aj values_ij, where j has `depth` values. */
static inline __attribute__((always_inline)) void
add_block(const LoadField *source, size_t dimension, size_t depth, size_t first, size_t count,
          const double *const *columns, double *forces) {
  for (size_t point = 0; point < count; point++) {
    double values[9] = {0};
    for (size_t k = 0; k < dimension * depth; k++) {
      values[k] = columns[k][point];
    }
    const size_t start = (first + point) * source->width;
    for (size_t a = start; a < start + source->width; a++) {
      for (size_t i = 0; i < dimension; i++) {
        double sum = 0;
        for (size_t j = 0; j < depth; j++) {
          sum += source->weights[a * depth + j] * values[i * depth + j];
        }
        forces[source->places[a] * dimension + i] += sum;
      }
    }
  }
}

/* P(grad u) + damping_stiffness dP(0) grad u', in the columns after the field's own. */
static void find_stresses(const Solid *solid, const LoadField *source, size_t count,
                          double *registers) {
  const size_t area = solid->mesh.dimension * solid->mesh.dimension;
  double *const elastic = registers + source->field.register_size;
  double *const viscous = elastic + area * FIELD_BLOCK;
  const bool is_damped = solid->matter.damping_stiffness > 0 && !solid->is_at_rest;
  for (size_t rate = 0; rate <= is_damped; rate++) {
    StressJob job = {solid->mesh.dimension, source->stressed->material, source->stressed->moduli,
                     count, .strain_scale = rate ? TINY_STRAIN : 1};
    for (size_t k = 0; k < area; k++) {
      job.gradients[k] = field_output(&source->field, registers, rate * area + k);
      job.stresses[k] = (rate ? viscous : elastic) + k * FIELD_BLOCK;
    }
    CHOOSE_KERNELS(STRESS_KERNELS)->find_stresses(&job);
  }
  if (is_damped) {
    vector_add_scaled(area * FIELD_BLOCK, elastic, solid->matter.damping_stiffness / TINY_STRAIN,
                      viscous, elastic);
  }
}

static void add_source(const Solid *solid, const LoadField *source, double time, double *registers,
                       double *forces) {
  const size_t dimension = solid->mesh.dimension;
  field_set_time(&source->field, time, registers);
  for (size_t first = 0; first < source->field.point_count; first += FIELD_BLOCK) {
    const size_t count = field_run(&source->field, first, registers);
    const double *columns[9];
    for (size_t k = 0; k < COUNT(columns); k++) {
      columns[k] = source->stressed
                       ? registers + source->field.register_size + k * FIELD_BLOCK
                       : field_output(&source->field, registers, k < dimension ? k : 0);
    }
    if (source->stressed) {
      find_stresses(solid, source, count, registers);
      if (dimension == 2) {
        add_block(source, 2, 2, first, count, columns, forces);
      } else {
        add_block(source, 3, 3, first, count, columns, forces);
      }
    } else if (dimension == 2) {
      add_block(source, 2, 1, first, count, columns, forces);
    } else {
      add_block(source, 3, 1, first, count, columns, forces);
    }
  }
}

static bool moves_anything(const Solid *solid, const LoadField *source) {
  for (size_t i = 0; i < source->field.point_count * source->width; i++) {
    if (source->places[i] < solid->numbering.free_count) {
      return true;
    }
  }
  return false;
}

static bool add_load(Build *build, const Value *on, const Cells *cells, const Components *force,
                     Loading *loading) {
  const Solid *const solid = build->solid;
  const Mesh *const mesh = &solid->mesh;
  const LoadField source =
      force->has_place ? loading_make_source(build, cells, 2 * mesh->degree, 1, NULL, force->nodes)
                       : make_uniform_source(build, cells, force->nodes);
  build_note_contents(build, cells->nodes,
                      cells->count * simplex_node_count(cells->dimension, mesh->degree) *
                          sizeof *cells->nodes);
  for (size_t k = 0; k < mesh->dimension; k++) {
    if (!field_is_finite(&source.field, k, 0)) {
      return REFUSE(build->error, force->value->place, "%s is not finite at t = 0",
                    force->value->words[k]);
    }
    build_note_timing(build, force->expressions[k],
                      mesh->points + cells->nodes[0] * mesh->dimension);
  }
  if (!moves_anything(solid, &source)) {
    return REFUSE(build->error, on->place,
                  "%s selects only clamped nodes, so the load would move nothing", on->key->name);
  }
  if (force->has_time) {
    loading_add_source(build, source, loading);
  } else {
    add_source(solid, &source, 0, NEW(&build->scratch, double, source.field.register_size),
               loading->steady);
  }
  return true;
}

static bool add_traction(Build *build, const Value *on, const Value *traction, unsigned reading,
                         Loading *loading) {
  Components force;
  Cells faces;
  return build_read_components(build, traction, reading, &force) &&
         region_select_faces(&build->scratch, build->model->mesh, on, &build->settings->scope,
                             &faces, build->error) &&
         add_load(build, on, &faces, &force, loading);
}

/* `on` may name a [region] too. */
static bool select_volume(Build *build, const Value *on, bool *is_selected) {
  const Mesh *const mesh = build->model->mesh;
  for (size_t i = 0; i < on->count; i++) {
    Value item = *on;
    item.words = &on->words[i];
    item.count = 1;
    EACH_SECTION(section, build, "region") {
      item = text_names(on->words[i], section->name) ? *setting(section, "on") : item;
    }
    if (!region_select_elements(mesh, &item, &build->settings->scope, is_selected, build->error)) {
      return false;
    }
  }
  return true;
}

static bool add_body_force(Build *build, const Value *on, const Value *body, Loading *loading) {
  const Mesh *const mesh = build->model->mesh;
  bool *const is_selected = NEW(&build->scratch, bool, mesh->element_count);
  memset(is_selected, !on->text, mesh->element_count);
  Components force;
  if (!build_read_components(build, body, WITH_TIME, &force) ||
      !select_volume(build, on, is_selected)) {
    return false;
  }
  const Cells elements = cells_of_elements(&build->scratch, mesh, is_selected);
  return add_load(build, on, &elements, &force, loading);
}

static bool add_section(Build *build, const Settings *section, Loading *loading) {
  const Value *const on = setting(section, "on");
  const Value *const traction = setting(section, "traction");
  const Value *const body = setting(section, "body");
  if (!traction->text == !body->text) {
    return REFUSE(
        build->error, section->place,
        "a [load] takes either traction, with on, or body; give each a section of its own");
  }
  if (traction->text && !on->text) {
    return REFUSE(build->error, traction->place,
                  "traction needs on too, the part of the boundary that it acts on");
  }
  return traction->text ? add_traction(build, on, traction, WITH_TIME, loading)
                        : add_body_force(build, on, body, loading);
}

bool loading_read(Build *build, Loading *loading) {
  const Solid *const solid = build->solid;
  const size_t dimension = solid->mesh.dimension;
  const Value *const gravity = setting(build->settings, "gravity");
  const Value *const load = setting(build->settings, "load");
  *loading = (Loading){NEW(build->arena, double, (solid->mesh.node_count * dimension)),
                       .places = NEW(build->arena, uint32_t, solid->mesh.node_count)};
  for (size_t number = 0; gravity->text && number < solid->mesh.node_count; number++) {
    vector_scale(dimension, solid->body.mass.shares[number], gravity->numbers,
                 loading->steady + number * dimension);
  }
  if (load->text && !add_traction(build, setting(build->settings, "load_on"), load,
                                  WITH_TIME | CONSTANTS_FIRST, loading)) {
    return false;
  }
  EACH_SECTION(section, build, "load") {
    if (!add_section(build, section, loading)) {
      return false;
    }
  }
  return true;
}

void loading_find_forces(const Solid *solid, double time, const Workspace *workspace) {
  const Loading *const loading = &solid->loading;
  const size_t size = loading->loaded.count * solid->mesh.dimension;
  if (solid->is_at_rest) {
    vector_scale(size, solid_ramp(solid, time) - 1, solid->first_forces, workspace->forces);
  } else {
    memset(workspace->forces, 0, size * sizeof(double));
  }
  for (size_t i = 0; i < loading->sources.count; i++) {
    if (!(solid->is_at_rest && loading->sources.items[i].is_inertial)) {
      add_source(solid, &loading->sources.items[i], time, workspace->registers, workspace->forces);
    }
  }
}

void loading_add_forces(const State *state, size_t end, double scale, double *vector) {
  const Loading *const loading = &state->solid->loading;
  const size_t dimension = state->solid->mesh.dimension;
  for (size_t i = 0; i < loading->loaded.count; i++) {
    const size_t number = loading->loaded.items[i];
    for (size_t k = 0; number < end && k < dimension; k++) {
      vector[number * dimension + k] += scale * state->workspace.forces[i * dimension + k];
    }
  }
}

double loading_find_end(const Solid *solid, double end_time, const Workspace *workspace) {
  enum { INTERVALS = 256 };
  const size_t size = solid->loading.loaded.count * solid->mesh.dimension;
  if (size == 0 ||
      vector_largest(solid->mesh.node_count * solid->mesh.dimension, solid->loading.steady) > 0) {
    return 0;
  }
  for (size_t mark = INTERVALS; mark-- > 0;) {
    /* Off the round times, at which a wave may have its zeros. */
    loading_find_forces(solid, end_time * ((double)mark + 0.382) / INTERVALS, workspace);
    if (vector_largest(size, workspace->forces) != 0) {
      return mark + 2 < INTERVALS ? end_time * (double)(mark + 2) / INTERVALS : 0;
    }
  }
  return 0;
}

static double add_loads_gradient(const State *state, double *gradient) {
  const Solid *const solid = state->solid;
  const size_t dimension = solid->mesh.dimension;
  double energy = 0;
  for (size_t i = 0; i < solid->loading.loaded.count; i++) {
    const size_t number = solid->loading.loaded.items[i];
    for (size_t k = 0; number < solid->numbering.free_count && k < dimension; k++) {
      energy -=
          state->workspace.forces[i * dimension + k] * state->position[number * dimension + k];
    }
  }
  if (gradient) {
    loading_add_forces(state, solid->numbering.free_count, -1, gradient);
  }
  return energy;
}

const EnergyTerm LOADS_TERM = {add_loads_gradient, NULL};
