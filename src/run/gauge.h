/* Takes readings of a stepper's state. It changes neither a later step nor a count of work. */
#pragma once

#include "scheme/motion.h"
#include "study/sampling.h"

/* Some of a gauge's readings, in their order, with all that they are computed from. */
typedef struct {
  LIST(size_t) readings;
  unsigned sources; /* a bit for each Source */
} Dial;

typedef struct {
  Stepper *stepper;
  Readings readings;
  double *values; /* the latest of each reading */
  double observables[OBSERVABLE_COUNT], energies[ENERGY_PART_COUNT];
  double energy_time; /* of those energies */
  Motion *motion;
  double *rate, *measured;
} Gauge;

Gauge gauge_create(Arena *arena, Stepper *stepper, Readings readings);

/* `is_wanted` has a flag for each reading; NULL wants them all. */
Dial gauge_dial(Arena *arena, const Gauge *gauge, const bool *is_wanted);

/* Both take one time to mean one state. The first only fills in `energies`. */
void gauge_read_energies(Gauge *gauge, double time);
void gauge_read(Gauge *gauge, const Dial *dial, double time);
