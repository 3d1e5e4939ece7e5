#include "model/model.h"

#include <math.h>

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

void model_observe_coordinates(const Model *model, const double *position, const double *velocity,
                               double *values) {
  for (size_t i = 0; i < 3 && i < model->size; i++) {
    values[OBSERVE_X + i] = position[i];
    values[OBSERVE_VX + i] = velocity[i];
  }
}

void model_observe(const Model *model, const double *position, const double *velocity,
                   double *values) {
  for (size_t i = 0; i < OBSERVABLE_COUNT; i++) {
    values[i] = NAN;
  }
  (model->type->observe ? model->type->observe : model_observe_coordinates)(model, position,
                                                                            velocity, values);
}
