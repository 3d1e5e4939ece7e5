#include "scheme/motion.h"

#include "linalg/triple.h"
#include "linalg/vector.h"

#include <assert.h>

Motion *motion_create(Arena *arena, Stepper *stepper) {
  const Model *const model = stepper->model;
  const Matrix *const mass = model_inertia(model);
  const bool is_diagonal = mass->form == MATRIX_DIAGONAL;
  Motion *const motion = NEW(arena, Motion, 1);
  *motion = (Motion){
      .stepper = stepper,
      .inverse = is_diagonal ? NULL : inverse_create(arena, mass),
      .inverse_mass = NEW(arena, double, mass->size),
      .product = NEW(arena, double, mass->size),
  };
  assert(is_diagonal || motion->inverse);
  for (size_t i = 0; i < mass->size; i++) {
    motion->inverse_mass[i] = is_diagonal ? 1 / mass->values[i] : 1;
  }
  return motion;
}

void motion_divide_by_mass(const Motion *motion, double *force) {
  if (motion->inverse) {
    inverse_apply(motion->inverse, force, force);
  } else {
    vector_multiply(motion->stepper->model->size, motion->inverse_mass, force, force);
  }
}

/* R' = R hat(w),  J w' = J w x w + torque. The rate's last three numbers come in as -torque. */
static void rigid_body_rate(const Motion *motion, const double *state, double *rate) {
  const size_t attitude_size = motion->stepper->model->position_size;
  double *const spin_rate = rate + attitude_size;
  const Triple spin = triple_load(state + attitude_size);
  for (size_t row = 0; row < 3; row++) {
    triple_store(rate + 3 * row, triple_cross(triple_load(state + 3 * row), spin));
  }
  const Triple momentum =
      triple_multiply(triple_load(motion->stepper->model->inertia->values), spin);
  const Triple torque = triple_add_scaled(triple_cross(momentum, spin), -1, triple_load(spin_rate));
  triple_store(spin_rate, triple_multiply(triple_load(motion->inverse_mass), torque));
}

typedef struct {
  const double *velocity, *inverse_mass;
  double *of_position, *of_velocity; /* the second comes in as minus the force */
} Rate;

static inline void complete_rate(const void *context, size_t begin, size_t end,
                                 double *sums UNUSED) {
  const Rate rate = *(const Rate *)context;
  for (size_t i = begin; i < end; i++) {
    rate.of_position[i] = rate.velocity[i];
    rate.of_velocity[i] *= -rate.inverse_mass[i];
  }
}

void motion_rate(const Motion *motion, double time, const double *state, double *rate,
                 double *potential) {
  const Model *const model = motion->stepper->model;
  const double *const velocity = state + model->position_size;
  double *const acceleration = rate + model->position_size;
  motion_gradient(motion->stepper, time, state, acceleration, potential);
  if (model->type->kind == MODEL_RIGID_BODY) {
    rigid_body_rate(motion, state, rate);
    return;
  }
  if (model->damping) {
    matrix_multiply(model->damping, velocity, motion->product);
    vector_add_scaled(model->size, acceleration, 1, motion->product, acceleration);
  }
  if (motion->inverse) {
    inverse_apply(motion->inverse, acceleration, acceleration);
  }
  pass_each(complete_rate, &(Rate){velocity, motion->inverse_mass, rate, acceleration},
            model->size);
}
