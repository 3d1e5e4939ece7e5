/* What a sampler and a witness watch: runs that keep the same time, with a lane each in every row.
   They are those of a lockstep, or else one run, whose rows are its stepper's own numbers. */
#pragma once

#include "run/gauge.h"
#include "run/run.h"
#include "runner/builtin/lockstep.h"

typedef struct {
  size_t count, width; /* of the runs, and of a row */
  const Model *model;  /* the first run's */
  Gauge *gauges;       /* of each run, on its stepper */
  const Lockstep *lockstep;
  const double *state;
  const double *energies; /* the whole one and the kinetic one, after lanes_find_energies */
  double energy_time;
} Lanes;

/* The readings that a run's gauge has. */
Readings run_readings(Arena *arena, const Run *run);

/* `lockstep` is NULL for one run that its stepper takes. */
Lanes lanes_create(Arena *arena, const Run *const *runs, Stepper *const *steppers,
                   const Lockstep *lockstep);

/* Of a model that has them. */
static inline void lanes_find_energies(Lanes *lanes, double time) {
  if (!lanes->lockstep) {
    gauge_read_energies(lanes->gauges, time);
  } else if (lanes->energy_time != time) {
    lanes->energy_time = time;
    lockstep_find_energies(lanes->lockstep);
  }
}

/* False if the latest is no longer a number. A lockstep goes on, and has such a run done again. */
static inline bool lanes_have_energy(const Lanes *lanes) {
  return lanes->lockstep || isfinite(*lanes->energies);
}

/* With its stepper at the present state. */
static inline Gauge *lanes_gauge(const Lanes *lanes, size_t lane) {
  if (lanes->lockstep) {
    lockstep_update_stepper(lanes->lockstep, lane);
  }
  return &lanes->gauges[lane];
}
