#include "scheme/motion.h"

#include "linalg/vector.h"

Motion *motion_create_for(Arena *arena, Stepper *stepper, const Model *model) {
  const Equation *const equation = model->equation;
  const size_t size = residual_size(model);
  const bool is_diagonal = model->mass.form == MATRIX_DIAGONAL;
  const bool needs_saddle = model->features & (FEATURE_VARYING_MASS | FEATURE_CONSTRAINTS);
  Motion *const motion = NEW(arena, Motion, 1);
  *motion = (Motion){
      .stepper = stepper,
      .model = model,
      .inverse = is_diagonal ? NULL : inverse_create(arena, &model->mass),
      .inverse_mass = NEW(arena, double, size),
      .saddle = needs_saddle ? saddle_create(arena, model) : NULL,
      .product = NEW(arena, double, model_state_size(model)),
      .other_rate = NEW(arena, double, model->depends_on_time ? model_state_size(model) : 0),
      .room = equation ? residual_create(arena, model, needs_saddle) : (Residual){0},
  };
  const double *const masses = equation      ? equation->masses
                               : is_diagonal ? model->mass.values
                                             : NULL;
  for (size_t i = 0; i < size; i++) {
    motion->inverse_mass[i] = masses && masses[i] != 0 ? 1 / masses[i] : 1;
  }
  return motion;
}

Motion *motion_create(Arena *arena, Stepper *stepper) {
  return motion_create_for(arena, stepper, stepper->model);
}

void motion_divide_by_mass(const Motion *motion, double *force) {
  if (motion->inverse) {
    inverse_apply(motion->inverse, force, force);
  } else {
    vector_multiply(motion->model->size, motion->inverse_mass, force, force);
  }
}

typedef struct {
  const double *velocity, *inverse_mass;
  double *of_position, *of_velocity; /* the second comes in as minus the force */
} Rate;

static inline void complete_acceleration(const void *context, size_t begin, size_t end,
                                         double *sums UNUSED) {
  const Rate rate = *(const Rate *)context;
  for (size_t i = begin; i < end; i++) {
    rate.of_velocity[i] *= -rate.inverse_mass[i];
  }
}

static inline void complete_rate(const void *context, size_t begin, size_t end,
                                 double *sums UNUSED) {
  const Rate rate = *(const Rate *)context;
  for (size_t i = begin; i < end; i++) {
    rate.of_position[i] = rate.velocity[i];
    rate.of_velocity[i] *= -rate.inverse_mass[i];
  }
}

/* Minus the force of a potential and its damping, as Motion's `inverse` leaves it. */
static inline void find_resistance(const Motion *motion, double time, const double *position,
                                   const double *velocity, double *result, double *potential) {
  const Model *const model = motion->model;
  motion->stepper->work.force_evaluations++;
  model->type->evaluate(
      model, time, position,
      &(Evaluation){model->potential ? NULL : potential, result, NULL, motion->stepper->scratch});
  if (model->damping) {
    matrix_multiply(model->damping, velocity, motion->product);
    vector_add_scaled(model->size, result, 1, motion->product, result);
  }
  if (motion->inverse) {
    inverse_apply(motion->inverse, result, result);
  }
}

/* w' of equation.h. A singular mass leaves none, which ends a run as a blow-up does. */
static void solve_equation(const Motion *motion, double time, const double *position,
                           const double *rest, double *rate) {
  const Equation *const equation = motion->model->equation;
  const size_t size = equation->sparsity.size;
  motion->stepper->work.force_evaluations++;
  if (!motion->saddle) {
    equation->evaluate(motion->model, time, position, rest, NULL,
                       &(Residual){rate, .scratch = motion->room.scratch});
    pass_each(complete_acceleration,
              &(Rate){.inverse_mass = motion->inverse_mass, .of_velocity = rate}, size);
  } else if (saddle_factor(motion->saddle, time, position, rest)) {
    saddle_accelerate(motion->saddle, rate);
  } else {
    vector_scale(size, NAN, motion->inverse_mass, rate);
  }
}

void motion_rate(const Motion *motion, double time, const double *state, double *rate,
                 double *potential) {
  const Model *const model = motion->model;
  if (model->equation) {
    const size_t positions = model->equation->position_count;
    solve_equation(motion, time, state, state + positions, rate + positions);
    for (size_t i = 0; i < positions; i++) {
      rate[i] = state[positions + i];
    }
    return;
  }
  const double *const velocity = state + model->size;
  find_resistance(motion, time, state, velocity, rate + model->size, potential);
  pass_each(complete_rate, &(Rate){velocity, motion->inverse_mass, rate, rate + model->size},
            model->size);
}

void motion_acceleration(const Motion *motion, double time, const double *position,
                         const double *velocity, double *acceleration) {
  const Model *const model = motion->model;
  if (!model->equation) {
    find_resistance(motion, time, position, velocity, acceleration, NULL);
    pass_each(complete_acceleration,
              &(Rate){.inverse_mass = motion->inverse_mass, .of_velocity = acceleration},
              model->size);
  } else if (model->multiplier_count == 0) {
    solve_equation(motion, time, position,
                   model->features & FEATURE_FIRST_ORDER ? position : velocity, acceleration);
  } else {
    memcpy(motion->product, velocity, model->size * sizeof *velocity);
    vector_clear(model->multiplier_count, motion->product + model->size);
    solve_equation(motion, time, position, motion->product, motion->room.residual);
    memcpy(acceleration, motion->room.residual, model->size * sizeof *acceleration);
  }
}

void motion_time_slope(const Motion *motion, double time, double step, const double *state,
                       double *slope) {
  const size_t size = model_state_size(motion->model);
  if (!motion->model->depends_on_time) {
    vector_clear(size, slope);
    return;
  }
  const double ahead = time + 1e-3 * step + 1e-12 * time;
  const double behind = fmax(0, time - (ahead - time)); /* a load may be undefined before 0 */
  double *const other = motion->other_rate;
  motion_rate(motion, ahead, state, slope, NULL);
  motion_rate(motion, behind, state, other, NULL);
  vector_add_scaled(size, slope, -1, other, slope);
  vector_scale(size, 1 / (ahead - behind), slope, slope);
}

void motion_mass_times(const Motion *motion, double time, const double *x, double *product) {
  const Model *const model = motion->model;
  const Equation *const equation = model->equation;
  if (!equation) {
    matrix_multiply(&model->mass, x, product);
    return;
  }
  const size_t size = model_unknowns(model);
  if (equation->masses) {
    vector_multiply(size, equation->masses, x, product);
    return;
  }
  const double *const state = motion->stepper->position;
  equation->evaluate(model, time, state, state + size, NULL, &motion->room);
  vector_clear(size, motion->product);
  for (size_t k = 0; k < equation->sparsity.count; k++) {
    const size_t row = equation->sparsity.rows[k], column = equation->sparsity.columns[k];
    if (row < size && column < size) {
      motion->product[row] += motion->room.by_rate[k] * x[column];
    }
  }
  memcpy(product, motion->product, size * sizeof *product);
}
