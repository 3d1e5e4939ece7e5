/* A sampler and a witness on the same lanes. Between them they fill in all of a record but how its
   steps went. */
#pragma once

#include "runner/builtin/sampler.h"
#include "runner/builtin/witness.h"

typedef struct {
  Lanes lanes;
  Sampler sampler;
  Witness witness;
} Watch;

/* The arguments are those of lanes_create and sampler_create. The watch must stay where it is. */
static inline void watch_start(Arena *arena, Watch *watch, const Run *const *runs,
                               Stepper *const *steppers, const Lockstep *lockstep,
                               uint64_t step_count) {
  watch->lanes = lanes_create(arena, runs, steppers, lockstep);
  watch->sampler = sampler_create(arena, *runs, &watch->lanes, step_count);
  watch->witness = witness_create(arena, *runs, &watch->lanes, step_count);
}

/* No step before this needs to be seen. */
static inline double watch_due(const Watch *watch) {
  return watch->sampler.due < watch->witness.due ? watch->sampler.due : watch->witness.due;
}

/* `reached` is the steps taken, or an adaptive scheme's time. */
static inline void watch_step(Watch *watch, double reached, double time) {
  if (reached >= watch->sampler.due) {
    sampler_keep(&watch->sampler, reached, time);
  }
  if (reached >= watch->witness.due) {
    witness_keep(&watch->witness, reached, time);
  }
}

static inline void watch_finish(Watch *watch, double time, Record *records) {
  witness_finish(&watch->witness, records);
  sampler_finish(&watch->sampler, time, records);
}
