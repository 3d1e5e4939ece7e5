/* Of a second-order equation, only the accelerations are unknown: the rate of a stage's position is
   its velocity. */
#include "scheme/implicit.h"

#include "model/residual.h"
#include "solve/stage.h"

#include <string.h>

struct Implicit {
  size_t count, position_count, rest_count; /* of stages, and of q and w in each */
  const double *matrix;
  StageSolver *solver;
  Stage *stages;
  double *positions, *accelerations, *weights;
  const double **terms;
};

static Implicit *create(Arena *arena, const Model *model, size_t count, const double *matrix,
                        StageSolver *solver) {
  Implicit *const implicit = NEW(arena, Implicit, 1);
  *implicit = (Implicit){
      .count = count,
      .position_count = residual_position_count(model),
      .rest_count = residual_size(model),
      .matrix = arena_copy(arena, matrix, count * count, sizeof *matrix),
      .solver = solver,
      .stages = NEW(arena, Stage, count),
      .positions = NEW(arena, double, count *residual_position_count(model)),
      .accelerations = count > 1 ? NEW(arena, double, count *residual_size(model)) : NULL,
      .weights = NEW(arena, double, count + 1),
      .terms = NEW(arena, const double *, count + 1),
  };
  return implicit;
}

Implicit *implicit_create(Arena *arena, Stepper *stepper, size_t series_count) {
  return create(
      arena, stepper->model, 1, &(double){1},
      stage_solver_create(arena, stepper->model, stepper->solver, series_count, &stepper->work));
}

Implicit *implicit_create_coupled(Arena *arena, Stepper *stepper, size_t count,
                                  const double *matrix) {
  return create(arena, stepper->model, count, matrix,
                stage_solver_create_coupled(arena, stepper->model, stepper->solver, count, matrix,
                                            &stepper->work));
}

void implicit_start_step(Implicit *implicit, const Stepper *stepper, double time) {
  if (implicit->position_count == 0 && !(stepper->model->features & FEATURE_ALGEBRAIC)) {
    stage_fall_back_on(implicit->solver, time, stepper->position);
  }
}

/* result = base + weight times the sum of A_ij w_j, where w_j is in the j-th of `states`. */
static inline void add_row(const Implicit *self, size_t i, const double *base, double weight,
                           const double *states, double *result) {
  const size_t size = self->position_count;
  for (size_t j = 0; j < self->count; j++) {
    self->weights[j] = weight * self->matrix[i * self->count + j];
    self->terms[j] = states + j * (size + self->rest_count) + size;
  }
  self->weights[self->count] = 1;
  self->terms[self->count] = base;
  vector_combine(size, self->count + 1, self->weights, self->terms, result);
}

/* One stage of a second-order equation, where a small model feels every loop. */
static bool solve_one(const Implicit *self, size_t series, double time, double weight,
                      const double *base, double *rate) {
  const size_t size = self->position_count;
  const double *const velocity = base + size;
  vector_add_scaled(size, base, weight, velocity, self->positions);
  const Stage stage = {time, self->positions, velocity, weight * weight, weight, series, NULL};
  if (!stage_solve(self->solver, &stage, rate + size)) {
    return false;
  }
  vector_add_scaled(size, velocity, weight, rate + size, rate);
  return true;
}

bool implicit_solve(Implicit *implicit, size_t series, const double *times, double weight,
                    const double *bases, double *rates) {
  const size_t size = implicit->position_count;
  if (implicit->count == 1 && size > 0 && implicit->matrix[0] == 1) {
    return solve_one(implicit, series, *times, weight, bases, rates);
  }
  const size_t stride = size + implicit->rest_count;
  for (size_t i = 0; i < implicit->count; i++) {
    const double *const base = bases + i * stride;
    double *const position = implicit->positions + i * size;
    add_row(implicit, i, base, weight, bases, position);
    implicit->stages[i] =
        size > 0 ? (Stage){times[i], position, base + size, weight * weight, weight, series, NULL}
                 : (Stage){times[i], base, .position_weight = weight, .series = series};
  }
  double *const accelerations = implicit->accelerations ? implicit->accelerations : rates + size;
  if (!stage_solve(implicit->solver, implicit->stages, accelerations)) {
    return false;
  }
  for (size_t i = 0; implicit->accelerations && i < implicit->count; i++) {
    memcpy(rates + i * stride + size, accelerations + i * implicit->rest_count,
           implicit->rest_count * sizeof *rates);
  }
  for (size_t i = 0; i < implicit->count; i++) {
    add_row(implicit, i, bases + i * stride + size, weight, rates, rates + i * stride);
  }
  return true;
}

double implicit_potential(const Implicit *implicit) {
  return stage_potential(implicit->solver);
}
