#include "model/model.h"

#include "linalg/vector.h"
#include "model/saddle.h"

#include <math.h>
#include <string.h>

/* Each is defined in a file of its own. */
#define EACH_TYPE(ROW)                                                                             \
  ROW(PARTICLE_MODEL)                                                                              \
  ROW(OSCILLATOR_MODEL)                                                                            \
  ROW(PENDULUM_MODEL)                                                                              \
  ROW(KEPLER_MODEL)                                                                                \
  ROW(NBODY_MODEL)                                                                                 \
  ROW(RIGID_BODY_MODEL)                                                                            \
  ROW(SOLID_MODEL)                                                                                 \
  ROW(FORMULA_MODEL)                                                                               \
  ROW(ODE_MODEL)                                                                                   \
  ROW(COMMAND_MODEL)

#define DECLARATION(type) extern const ModelType type;
#define ADDRESS(type) &(type),
EACH_TYPE(DECLARATION)
static const ModelType *const TYPES[] = {EACH_TYPE(ADDRESS)};

const char *const OBSERVABLE_NAMES[OBSERVABLE_COUNT] = {
    [OBSERVE_ENERGY] = "energy",
    [OBSERVE_X] = "x",
    [OBSERVE_Y] = "y",
    [OBSERVE_Z] = "z",
    [OBSERVE_VX] = "vx",
    [OBSERVE_VY] = "vy",
    [OBSERVE_VZ] = "vz",
    [OBSERVE_MOMENTUM_X] = "momentum_x",
    [OBSERVE_MOMENTUM_Y] = "momentum_y",
    [OBSERVE_MOMENTUM_Z] = "momentum_z",
    [OBSERVE_ANGULAR_MOMENTUM_X] = "angular_momentum_x",
    [OBSERVE_ANGULAR_MOMENTUM_Y] = "angular_momentum_y",
    [OBSERVE_ANGULAR_MOMENTUM_Z] = "angular_momentum_z",
    [OBSERVE_ORTHOGONALITY] = "orthogonality",
};

const ModelType *model_type_at(size_t position) {
  return position < COUNT(TYPES) ? TYPES[position] : NULL;
}

size_t model_component(const Model *model, Observable observable) {
  if (!model->probe || observable < OBSERVE_X || observable > OBSERVE_VZ) {
    return SIZE_MAX;
  }
  const bool is_velocity = observable >= OBSERVE_VX;
  const size_t coordinate = model->probe[observable - (is_velocity ? OBSERVE_VX : OBSERVE_X)];
  return coordinate >= (is_velocity ? model->size : model->position_size)
             ? SIZE_MAX
             : coordinate + (is_velocity ? model->position_size : 0);
}

void model_observe(const Model *model, double time, const double *position, const double *velocity,
                   double *values) {
  for (size_t i = 0; i < OBSERVABLE_COUNT; i++) {
    values[i] = NAN;
  }
  for (size_t axis = 0; model->probe && axis < 3; axis++) {
    const size_t i = model->probe[axis];
    values[OBSERVE_X + axis] = i < model->position_size ? position[i] : (double)NAN;
    values[OBSERVE_VX + axis] = i < model->size ? velocity[i] : (double)NAN;
  }
  if (model->type->observe) {
    model->type->observe(model, time, position, velocity, values);
  }
}

void model_initial_state(const Model *model, double *state) {
  const double *const parts[] = {model->position, model->velocity, model->multipliers};
  const size_t counts[] = {model->position_size, model->size, model->multiplier_count};
  for (size_t k = 0; k < COUNT(parts); state += counts[k++]) {
    if (counts[k] > 0) {
      memcpy(state, parts[k], counts[k] * sizeof *state);
    }
  }
}

void model_exact_state(const Model *model, double time, double *state) {
  model->type->exact(model, time, state, state + model->position_size);
  if (model->multiplier_count > 0) {
    Arena scratch = {0};
    saddle_find_multipliers(saddle_create(&scratch, model), time, state);
    arena_free(&scratch);
  }
}

/* Beside a tape, the sum has the order of trace_energy's. */
static double kinetic_energy_of(const Model *model, const double *velocity) {
  if (!model->potential) {
    return matrix_quadratic_form(&model->mass, velocity) / 2;
  }
  double sum = 0;
  for (size_t i = 0; i < model->size; i++) {
    sum += model->mass.values[i] * velocity[i] * velocity[i];
  }
  return sum / 2;
}

double model_energy(const Model *model, double time, const double *position, const double *velocity,
                    double *scratch, double *kinetic_energy) {
  if (model->equation) {
    return model->equation->energy(model, time, position,
                                   model->features & FEATURE_FIRST_ORDER ? position : velocity,
                                   scratch, kinetic_energy);
  }
  double potential = 0;
  model->type->evaluate(model, time, position,
                        &(Evaluation){.potential = &potential, .scratch = scratch});
  *kinetic_energy = kinetic_energy_of(model, velocity);
  return *kinetic_energy + potential;
}

/* The residual goes at the end of the scratch, where an equation with such rows leaves room. */
double model_constraint_error(const Model *model, double time, const double *state,
                              double *scratch) {
  if (!(model->features & (FEATURE_CONSTRAINTS | FEATURE_ALGEBRAIC))) {
    return NAN;
  }
  const Equation *const equation = model->equation;
  const size_t size = equation->sparsity.size;
  double *const residual = scratch + model->scratch_size - size;
  equation->evaluate(model, time, state, state + equation->position_count, NULL,
                     &(Residual){residual, .scratch = scratch});
  double largest = 0;
  for (size_t i = 0; i < size; i++) {
    if (residual_is_algebraic(model, i)) {
      largest = larger_or_nan(largest, fabs(residual[i]));
    }
  }
  return largest;
}

static void add_part(Arena *arena, Quantities *quantities, Quantity whole, Observable first_name,
                     bool is_field) {
  for (size_t i = 0; !is_field && i < whole.count; i++) {
    LIST_PUSH(
        arena, *quantities,
        (Quantity){OBSERVABLE_NAMES[first_name + i], whole.role, whole.first + i, .count = 1});
  }
  if (is_field) {
    LIST_PUSH(arena, *quantities, whole);
  }
}

Quantities model_quantities(Arena *arena, const Model *model) {
  Quantities quantities = model->quantities;
  if (quantities.count == 0) {
    add_part(arena, &quantities,
             (Quantity){"position", QUANTITY_POSITION, .count = model->position_size}, OBSERVE_X,
             model->mesh || model->position_size > 3);
    add_part(arena, &quantities,
             (Quantity){"velocity", QUANTITY_VELOCITY, model->position_size, .count = model->size},
             OBSERVE_VX, model->mesh || model->size > 3);
  }
  return quantities;
}
