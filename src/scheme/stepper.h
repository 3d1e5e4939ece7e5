/* A scheme at work on a model: the state, and all else that changes from step to step. */
#pragma once

#include "scheme/scheme.h"

typedef struct {
  const Scheme *scheme;
  const Model *model;
  SolverSettings solver;
  double *position, *velocity;
  double potential; /* V at the state if the step found it on its way, else NaN */
  Work work;
  void *private; /* the family's own */
} Stepper;

/* Starts from the model's initial state. No later call allocates. `step_tolerance` is for
   adaptive schemes. */
Stepper *stepper_create(Arena *arena, const Scheme *scheme, const Model *model,
                        SolverSettings solver, double step_tolerance);

/* Moves the state from `time` to `time + step`. Steps may differ. False if the solver gave up,
   which leaves the state as it was. */
bool stepper_step(Stepper *stepper, double time, double step);

/* One accepted step of an adaptive scheme, which moves `time` and stops at `end_time` exactly. */
bool stepper_step_adaptively(Stepper *stepper, double *time, double end_time);

/* Writes all OBSERVABLE_COUNT values, the energy too, and the kinetic part of that energy. It
   changes neither a later step nor the work counts. */
void stepper_observe(Stepper *stepper, double time, double *values, double *kinetic_energy);
