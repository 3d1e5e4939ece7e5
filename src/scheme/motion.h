/* A stepper's model in first-order form, y' = f(t, y), where y is the whole state. The rate of an
   algebraic variable is what its equation lacks of being 0. */
#pragma once

#include "linalg/inverse.h"
#include "model/saddle.h"
#include "scheme/stepper.h"

#include <string.h>

typedef struct {
  Stepper *stepper;
  const Model *model;

  /* M^-1 is `inverse` followed by the diagonal `inverse_mass`: a diagonal mass needs only the
     second, which loops can then fold into their own arithmetic. */
  Inverse *inverse;
  double *inverse_mass;
  Saddle *saddle;               /* in place of both, where M varies or there are constraints */
  double *product, *other_rate; /* room for one state each */
  Residual room;
} Motion;

Motion *motion_create(Arena *arena, Stepper *stepper);

/* For a model that is like the stepper's, such as one without its constraints. */
Motion *motion_create_for(Arena *arena, Stepper *stepper, const Model *model);

/* grad V, counted as a force evaluation. `potential` may be NULL, and is written only where V comes
   with the gradient, as it does not on a tape. */
static inline void motion_gradient(Stepper *stepper, double time, const double *position,
                                   double *gradient, double *potential) {
  const Model *const model = stepper->model;
  stepper->work.force_evaluations++;
  model->type->evaluate(
      model, time, position,
      &(Evaluation){model->potential ? NULL : potential, gradient, NULL, stepper->scratch});
}

/* Turns a force into its acceleration. */
void motion_divide_by_mass(const Motion *motion, double *force);

/* rate = f(time, state). `potential` is as for motion_gradient. */
void motion_rate(const Motion *motion, double time, const double *state, double *rate,
                 double *potential);

/* The same without the position's rate. Of a first-order equation, `position` is the whole state
   and this is all of its rate. */
void motion_acceleration(const Motion *motion, double time, const double *position,
                         const double *velocity, double *acceleration);

/* slope = df/dt, by a difference over a small share of the step. */
void motion_time_slope(const Motion *motion, double time, double step, const double *state,
                       double *slope);

/* product = M x, at the stepper's state. */
void motion_mass_times(const Motion *motion, double time, const double *x, double *product);
