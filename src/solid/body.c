#include "solid/body.h"

#include "base/text.h"
#include "fem/region.h"

static double number_in(const Settings *section, const Settings *model, const char *key) {
  return setting(setting(section, key)->text ? section : model, key)->number;
}

static Region read_region(const Settings *section, const Settings *model) {
  const double young = number_in(section, model, "young");
  const double poisson = number_in(section, model, "poisson");
  return (Region){(size_t)number_in(section, model, "material"),
                  {.mu = young / (2 * (1 + poisson)),
                   .lambda = young * poisson / ((1 + poisson) * (1 - 2 * poisson))},
                  number_in(section, model, "density")};
}

bool matter_read(Build *build, Matter *matter) {
  const Settings *const settings = build->settings;
  const Mesh *const mesh = build->model->mesh;
  const Value *const form = setting(settings, "mass_matrix");
  uint32_t *const of_element = NEW(build->arena, uint32_t, mesh->element_count);
  *matter = (Matter){.of_element = of_element,
                     .exactness = elasticity_exactness(mesh),
                     .is_lumped = form->text ? text_equal(form->text, "lumped") : mesh->degree == 1,
                     .damping_mass = setting(settings, "damping_mass")->number,
                     .damping_stiffness = setting(settings, "damping_stiffness")->number};
  LIST_PUSH(build->arena, matter->regions, read_region(settings, settings));
  EACH_SECTION(section, build, "region") {
    bool *const is_selected = NEW(&build->scratch, bool, mesh->element_count);
    if (!region_select_elements(mesh, setting(section, "on"), &settings->scope, is_selected,
                                build->error)) {
      return false;
    }
    for (size_t element = 0; element < mesh->element_count; element++) {
      of_element[element] =
          is_selected[element] ? (uint32_t)matter->regions.count : of_element[element];
    }
    LIST_PUSH(build->arena, matter->regions, read_region(section, settings));
    build_note_contents(build, is_selected, mesh->element_count);
  }
  return true;
}

bool *matter_members(Arena *arena, const Matter *matter, size_t element_count, size_t region,
                     const bool *is_left_out) {
  bool *const is_member = NEW(arena, bool, element_count);
  for (size_t element = 0; element < element_count; element++) {
    is_member[element] =
        matter->of_element[element] == region && !(is_left_out && is_left_out[element]);
  }
  return is_member;
}

static const Pattern *join_nodes(Arena *arena, const Mesh *mesh, const Numbering *numbering) {
  Arena scratch = {0};
  const size_t count = simplex_node_count(mesh->dimension, mesh->degree);
  uint32_t *const cliques = NEW(&scratch, uint32_t, (count * mesh->element_count));
  for (size_t i = 0; i < count * mesh->element_count; i++) {
    cliques[i] = numbering->numbers[mesh->elements[i]];
  }
  const Pattern *const pattern = pattern_from_cliques(arena, numbering->free_count, mesh->dimension,
                                                      cliques, mesh->element_count, count);
  arena_free(&scratch);
  return pattern;
}

static bool refuse_folded(const Build *build, const Mesh *mesh, size_t element) {
  const double *const point = mesh->points + mesh_element(mesh, element)[0] * mesh->dimension;
  return REFUSE(build->error, setting(build->settings, "mesh")->place,
                "the element at (%g, %g, %g) is so curved that it folds over; mesh that part "
                "more finely, or set degree = 1 and refine = 0",
                point[0], point[1], mesh->dimension == 3 ? point[2] : 0);
}

bool body_create(Build *build, const Mesh *mesh, const Numbering *numbering, const Matter *matter,
                 const bool *is_left_out, Body *body) {
  body->pattern = join_nodes(build->arena, mesh, numbering);
  for (size_t i = 0; i < matter->regions.count; i++) {
    const Region region = matter->regions.items[i];
    const ElasticPart part = {
        matter_members(&build->scratch, matter, mesh->element_count, i, is_left_out),
        region.material, region.moduli, matter->exactness};
    size_t folded = 0;
    const Elasticity *const elasticity =
        elasticity_create(build->arena, mesh, numbering, body->pattern, part, &folded);
    if (!elasticity) {
      return refuse_folded(build, mesh, folded);
    }
    LIST_PUSH(build->arena, body->parts, elasticity);
  }
  double *const densities = NEW(&build->scratch, double, mesh->element_count);
  for (size_t element = 0; element < mesh->element_count; element++) {
    densities[element] = matter->regions.items[matter->of_element[element]].density;
  }
  body->mass =
      mass_assemble(build->arena, mesh, numbering, body->pattern, densities, matter->is_lumped);
  return true;
}

void body_set_damping(Arena *arena, const Matter *matter, const Matrix *stiffness, Body *body) {
  if (matter->damping_mass == 0 && matter->damping_stiffness == 0) {
    return;
  }
  Matrix *const damping = NEW(arena, Matrix, 1);
  if (matter->damping_stiffness == 0) {
    *damping = matrix_scaled(arena, &body->mass.matrix, matter->damping_mass);
  } else {
    *damping = matrix_scaled(arena, stiffness, matter->damping_stiffness);
    matrix_add(damping, matter->damping_mass, &body->mass.matrix);
  }
  body->damping = damping;
}

double body_add_gradient(const Body *body, const double *displacement, double *gradient) {
  double energy = 0;
  for (size_t i = 0; i < body->parts.count; i++) {
    energy += elasticity_add_gradient(body->parts.items[i], displacement, gradient);
  }
  return energy;
}

void body_add_hessian(const Body *body, const double *displacement, double *hessian) {
  for (size_t i = 0; i < body->parts.count; i++) {
    elasticity_add_hessian(body->parts.items[i], displacement, hessian);
  }
}

Matrix body_stiffness(Arena *arena, const Body *body) {
  const Matrix stiffness = matrix_create(arena, body->pattern, MATRIX_BLOCKS);
  body_add_hessian(body, NEW(arena, double, stiffness.size), stiffness.values);
  return stiffness;
}
