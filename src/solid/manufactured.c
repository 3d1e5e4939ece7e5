/* The loads are the weak form at the chosen displacement u, for each shape function N:

     f = integral of density (u'' + a u') N + (P(grad u) + b dP(0) grad u') grad N.

   That needs no derivative of a material's law, and includes the tractions on the free boundary. */
#include "solid/manufactured.h"

#include "fem/element.h"
#include "solid/solid.h"

bool manufactured_read(Build *build, Components *exact) {
  static const char *const KEYS[] = {"gravity", "load", "penalty", "displacement", "velocity"};
  static const char *const SECTIONS[] = {"load", "support", "obstacle"};
  static const char *const REASON = "exact, which gives the loads, the start and clamp's motion";
  for (size_t i = 0; i < COUNT(KEYS); i++) {
    const Value *const value = setting(build->settings, KEYS[i]);
    if (value->text) {
      return REFUSE(build->error, value->place, "%s cannot go with %s; leave one out", KEYS[i],
                    REASON);
    }
  }
  for (size_t i = 0; i < COUNT(SECTIONS); i++) {
    const Settings *const section = build_next_section(build, SECTIONS[i], NULL);
    if (section) {
      return REFUSE(build->error, section->place, "[%s] cannot go with %s; leave one out",
                    SECTIONS[i], REASON);
    }
  }
  return build_read_components(build, setting(build->settings, "exact"), WITH_TIME, exact);
}

typedef struct {
  NodeId velocity[3], acceleration[3];
  NodeId gradients[2 * 9]; /* of the displacement, and then of the velocity */
} Derivatives;

static bool differentiate(Build *build, const Components *exact, Derivatives *out) {
  const size_t dimension = build->model->mesh->dimension;
  for (size_t i = 0; i < dimension; i++) {
    NodeId first[4], second[4];
    if (!build_differentiate(build, exact->nodes[i], exact->value->place, first) ||
        !build_differentiate(build, first[dimension], exact->value->place, second)) {
      return false;
    }
    out->velocity[i] = first[dimension];
    out->acceleration[i] = second[dimension];
    for (size_t j = 0; j < dimension; j++) {
      out->gradients[i * dimension + j] = first[j];
      out->gradients[(dimension + i) * dimension + j] =
          build->solid->matter.damping_stiffness > 0 ? second[j] : first[j];
    }
  }
  return true;
}

/* The stress takes the stiffness's own rule, so a solution that the elements can represent is met
   exactly. */
static void add_region(Build *build, size_t index, const Derivatives *derivatives,
                       Loading *loading) {
  const Mesh *const mesh = build->model->mesh;
  const Matter *const matter = &build->solid->matter;
  const Region *const region = &matter->regions.items[index];
  const Cells cells =
      cells_of_elements(&build->scratch, mesh,
                        matter_members(&build->scratch, matter, mesh->element_count, index, NULL));
  loading_add_source(
      build,
      loading_make_source(build, &cells, matter->exactness, 1, region, derivatives->gradients),
      loading);
  for (size_t is_damping = 0; is_damping <= (matter->damping_mass > 0); is_damping++) {
    LoadField source = loading_make_source(
        build, &cells, 2 * mesh->degree, region->density * (is_damping ? matter->damping_mass : 1),
        NULL, is_damping ? derivatives->velocity : derivatives->acceleration);
    source.is_inertial = true;
    loading_add_source(build, source, loading);
  }
}

bool manufactured_add_loads(Build *build, const Components *exact, Components *velocity,
                            Loading *loading) {
  const Mesh *const mesh = build->model->mesh;
  Derivatives derivatives = {0};
  if (!differentiate(build, exact, &derivatives)) {
    return false;
  }
  for (size_t region = 0; region < build->solid->matter.regions.count; region++) {
    add_region(build, region, &derivatives, loading);
  }
  *velocity = *exact;
  double point[3];
  const Shape inside = element_shape(mesh->dimension, mesh->degree, (double[]){0.2, 0.3, 0.1});
  element_point(mesh, mesh->dimension, mesh_element(mesh, mesh->element_count / 3), &inside, point);
  for (size_t k = 0; k < mesh->dimension; k++) {
    velocity->nodes[k] = derivatives.velocity[k];
    build_note_timing(build, exact->expressions[k], point);
  }
  return true;
}

static double squared_distance(const Solid *solid, const uint32_t *nodes, const Shape *shape,
                               double time, const double *displacement) {
  const Mesh *const mesh = &solid->mesh;
  double variables[4];
  element_point(mesh, mesh->dimension, nodes, shape, variables);
  variables[mesh->dimension] = time;
  double sum = 0;
  for (size_t k = 0; k < mesh->dimension; k++) {
    double miss = expression_evaluate(solid->exact[k], variables);
    for (size_t a = 0; a < simplex_node_count(mesh->dimension, mesh->degree); a++) {
      miss -=
          shape->values[a] * displacement[solid->numbering.numbers[nodes[a]] * mesh->dimension + k];
    }
    sum += miss * miss;
  }
  return sum;
}

/* The square of an element's error is a polynomial of degree 2 (degree + 1), but for higher terms.
 */
double manufactured_error(const Solid *solid, double time, const double *displacement) {
  const Mesh *const mesh = &solid->mesh;
  const FineRule *const rule = &solid->error_rule;
  double squares = 0, volume = 0;
  for (size_t element = 0; element < mesh->element_count; element++) {
    const uint32_t *const nodes = mesh_element(mesh, element);
    for (size_t point = 0; point < rule->count; point++) {
      const Shape *const shape = &rule->shapes[point];
      const double weight =
          rule->weights[point] * element_jacobian(mesh, mesh->dimension, nodes, shape).measure;
      squares += weight * squared_distance(solid, nodes, shape, time, displacement);
      volume += weight;
    }
  }
  return sqrt(squares / volume);
}
