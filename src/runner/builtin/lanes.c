#include "runner/builtin/lanes.h"

#include <assert.h>

/* The study has been checked, so [observe] holds no fault. */
Readings run_readings(Arena *arena, const Run *run) {
  const Scope *const constants = &run->problem->settings.scope;
  const Sampling sampling = run_sampling(run);
  Readings readings = readings_of_model(arena, &run->problem->model, constants);
  Error error;
  const bool is_sound = readings_add_observed(arena, &sampling, constants, &readings, &error);
  assert(is_sound);
  (void)is_sound;
  return readings;
}

Lanes lanes_create(Arena *arena, const Run *const *runs, Stepper *const *steppers,
                   const Lockstep *lockstep) {
  const size_t count = lockstep ? lockstep->count : 1;
  Gauge *const gauges = NEW(arena, Gauge, count);
  /* Only the lines of [observe] hold a run's own constants. */
  const bool are_alike = run_sampling(*runs).observed.count == 0;
  for (size_t lane = 0; lane < count; lane++) {
    gauges[lane] =
        gauge_create(arena, steppers[lane],
                     lane > 0 && are_alike ? gauges->readings : run_readings(arena, runs[lane]));
  }
  return (Lanes){count,
                 lockstep ? lockstep->width : 1,
                 (*steppers)->model,
                 gauges,
                 lockstep,
                 lockstep ? lockstep->state : (*steppers)->position,
                 lockstep ? lockstep->energies : gauges->energies,
                 NAN};
}
