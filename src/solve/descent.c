#include "solve/descent.h"

#include "linalg/vector.h"

#include <math.h>
#include <string.h>

enum { MOST_HALVINGS = 40, MOST_DOUBLINGS = 40 };

static Iterate create_iterate(Arena *arena, size_t size) {
  return (Iterate){.acceleration = NEW(arena, double, size),
                   .position = NEW(arena, double, size),
                   .gradient = NEW(arena, double, size),
                   .residual = NEW(arena, double, size)};
}

Descent descent_create(Arena *arena, const Model *model, Work *work) {
  const size_t size = model->size;
  const Descent descent = {.model = model,
                           .kernels = CHOOSE_PASS_KERNELS(ITERATION_KERNELS, size),
                           .work = work,
                           .has_obstacles = model->obstacle_count > 0 && model->type->confine,
                           .current = create_iterate(arena, size),
                           .trial = create_iterate(arena, size),
                           .masses = NEW(arena, double, size),
                           .inertia = NEW(arena, double, size),
                           .damping_force = NEW(arena, double, size),
                           .aim = NEW(arena, double, size),
                           .scratch = NEW(arena, double, model->scratch_size)};
  matrix_diagonal(&model->mass, descent.masses);
  return descent;
}

bool descent_evaluate(const Descent *descent, Iterate *iterate) {
  const Model *const model = descent->model;
  model->type->evaluate(model, descent->stage->time, iterate->position,
                        &(Evaluation){.potential = &iterate->potential,
                                      .gradient = iterate->gradient,
                                      .scratch = descent->scratch});
  descent->work->force_evaluations++;
  return descent_complete(descent, iterate);
}

bool descent_complete(const Descent *descent, Iterate *iterate) {
  const Model *const model = descent->model;
  const Stage *const stage = descent->stage;
  const size_t size = model->size;
  ResidualArguments arguments = {iterate->gradient, NULL, descent->masses, iterate->acceleration,
                                 iterate->residual};
  if (model->damping || model->mass.form != MATRIX_DIAGONAL) {
    matrix_multiply(&model->mass, iterate->acceleration, descent->inertia);
    arguments.inertia = descent->inertia;
  }
  double damping_work = 0;
  if (model->damping) {
    /* The residual's array is free until the pass below. */
    double *const velocity = iterate->residual;
    vector_add_scaled(size, stage->velocity, stage->velocity_weight, iterate->acceleration,
                      velocity);
    matrix_multiply(model->damping, velocity, descent->damping_force);
    vector_add_scaled(size, descent->inertia, 1, descent->damping_force, descent->inertia);
    /* Up to a constant, a' C velocity = (C v) . velocity / c. */
    damping_work =
        stage->velocity_weight > 0
            ? vector_dot(size, descent->damping_force, stage->velocity) / stage->velocity_weight
            : vector_dot(size, descent->damping_force, iterate->acceleration);
  }
  double inertial_work = 0;
  pass_run(descent->kernels->residual, &arguments, size, 1, &inertial_work);
  iterate->objective =
      iterate->potential + stage->position_weight * (inertial_work + damping_work) / 2;
  return isfinite(iterate->objective);
}

bool descent_confine_among_obstacles(const Descent *descent, const double *from, Iterate *iterate) {
  const Model *const model = descent->model;
  const Stage *const stage = descent->stage;
  memcpy(descent->aim, iterate->acceleration, model->size * sizeof(double));
  if (stage->position_weight == 0 ||
      !model->type->confine(model, stage->time, from, iterate->position, descent->scratch)) {
    return false;
  }
  vector_add_scaled(model->size, iterate->position, -1, stage->position, iterate->acceleration);
  vector_scale(model->size, 1 / stage->position_weight, iterate->acceleration,
               iterate->acceleration);
  return true;
}

bool descent_place_and_evaluate(const Descent *descent, const double *from, Iterate *iterate) {
  vector_add_scaled(descent->model->size, descent->stage->position, descent->stage->position_weight,
                    iterate->acceleration, iterate->position);
  descent_confine(descent, from, iterate);
  return descent_evaluate(descent, iterate);
}

static bool accept_if_lower(Descent *descent) {
  const bool is_lower =
      descent_place_and_evaluate(descent, descent->current.position, &descent->trial) &&
      descent->trial.objective < descent->current.objective;
  if (is_lower) {
    descent_accept_trial(descent);
  }
  return is_lower;
}

/* A confined step need not lead downhill, so it is the whole one that is halved. */
bool descent_backtrack(Descent *descent) {
  double *const acceleration = descent->trial.acceleration;
  const Model *const model = descent->model;
  const double *const aim = descent->has_obstacles ? descent->aim : acceleration;
  for (int halving = 0; halving < MOST_HALVINGS; halving++) {
    vector_combine(model->size, 2, (const double[]){0.5, 0.5},
                   (const double *const[]){aim, descent->current.acceleration}, acceleration);
    if (accept_if_lower(descent)) {
      return true;
    }
  }
  return false;
}

bool descent_stride(Descent *descent, const double *correction) {
  for (int doubling = 0; doubling < MOST_DOUBLINGS; doubling++) {
    vector_add_scaled(descent->model->size, descent->current.acceleration, -ldexp(1, doubling),
                      correction, descent->trial.acceleration);
    if (!accept_if_lower(descent)) {
      return doubling > 0 || descent_backtrack(descent);
    }
  }
  return false;
}
