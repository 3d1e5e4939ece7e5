/* Equal steps of one scheme in machine code, for runs whose models differ only in their numbers.
   Each run has a lane in every row, and gets exactly the bits that its stepper would. A step checks
   nothing, so a run that does not stay finite must be done again by its stepper. */
#pragma once

#include "expression/native/loop.h"
#include "scheme/stepper.h"
#include "study/clock.h"

typedef struct {
  size_t count, width; /* of the runs, and of a row */
  Stepper *const *steppers;
  NativeLoop step, energy;
  size_t force_count, kept_count; /* of a step */

  /* The rows, one after another. The first three have one for each component of the state. */
  double *state, *kept;
  double *steps;    /* taken so far */
  double *scales;   /* the largest sizes so far */
  double *energies; /* the whole one and the kinetic one */
  double *faults;   /* NaN once an energy was not finite, and else 0 */
} Lockstep;

bool lockstep_can_take(const Scheme *scheme, const Model *model, const Clock *clock);

/* The steppers are at their start, and it borrows them. NULL if the system allows no new code. */
Lockstep *lockstep_create(Arena *arena, Stepper *const *steppers, size_t count, const Clock *clock);

/* The steppers take it themselves, since it has no earlier step to draw on. */
void lockstep_take_first(Lockstep *lockstep, double step);

static inline void lockstep_take(const Lockstep *lockstep, uint64_t step_count) {
  native_loop_run(&lockstep->step, step_count);
}

/* Of a model that has them. */
static inline void lockstep_find_energies(const Lockstep *lockstep) {
  native_loop_run(&lockstep->energy, 1);
}

/* Gives a run's stepper its present state. */
void lockstep_update_stepper(const Lockstep *lockstep, size_t lane);

/* Whether a run has stayed finite so far. */
bool lockstep_is_finite(const Lockstep *lockstep, size_t lane);
