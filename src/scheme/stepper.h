/* A scheme at work on a model: the state, and all else that changes from step to step. */
#pragma once

#include "linalg/vector.h"
#include "model/saddle.h"
#include "scheme/scheme.h"

typedef struct {
  const Scheme *scheme;
  const Model *model;
  SolverSettings solver;
  double step_tolerance;
  double *position, *velocity; /* one array, the state, of `state_size` with any multipliers */
  size_t state_size;
  double potential; /* V at the state if the step found it on its way, else NaN */
  Work work;
  double *scratch;     /* for evaluating the model */
  double *ledger;      /* the model's own account of the run */
  const char *failure; /* why the last step failed, where the family knows better than the run */
  bool has_blown_up;   /* it failed because the solution does not go on */

  /* What a step hands to the next besides the state: the spectrum covers these vectors too. */
  double **history;
  size_t history_count, history_size;

  /* Whether the last step left the force at the state behind. Whoever moves the state clears it. */
  bool knows_force;
  const double *kept; /* that force, where the family has a `trace` */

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

/* Tells a model that keeps a ledger of a step's end. NULL, or why the run has diverged. */
static inline const char *stepper_follow(const Stepper *stepper, double time) {
  const Model *const model = stepper->model;
  return model->ledger_size > 0
             ? model->type->follow(model, time, stepper->position, stepper->velocity,
                                   stepper->ledger, stepper->scratch)
             : NULL;
}

/* For a family whose steps have shrunk to nothing, at a state with that rate: finds whether the
   solution has blown up. `left_domain` tells whether the last try had no finite result. */
void stepper_stall(Stepper *stepper, double time, const double *rate, bool left_domain);

/* Kicks the velocity by the force over `span`, and by the constraints so that it keeps them. Then
   renews the multipliers. Where the equation is singular, the state is no longer finite. */
void stepper_project(Stepper *stepper, Saddle *saddle, double time, double span);

/* V alone, which is not counted as a force evaluation. */
double stepper_potential_at(const Stepper *stepper, double time, const double *position);

/* The whole energy, and its kinetic part. It changes no step and no count of work. */
double stepper_energy(const Stepper *stepper, double time, double *kinetic_energy);

/* vector_combine for whole states and their rates. */
static inline void stepper_combine(const Stepper *stepper, size_t term_count, const double *weights,
                                   const double *const *terms, double *result) {
  if (stepper->model->size >= SHORT_VECTOR && !stepper->model->equation) {
    vector_combine_halves(stepper->model->size, term_count, weights, terms, result);
  } else {
    vector_combine(stepper->state_size, term_count, weights, terms, result);
  }
}
