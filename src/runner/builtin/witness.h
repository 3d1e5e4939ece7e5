/* Keeps what a run is judged by: its track, its scales and its energy's bands. None of it depends
   on what the study samples. It only watches its lanes. */
#pragma once

#include "run/track.h"
#include "runner/builtin/lanes.h"
#include "runner/builtin/witness_wide.h"

typedef struct {
  Arena *arena;
  Lanes *lanes;
  uint64_t step_count;
  bool has_equal_steps;
  Quantities quantities; /* with their components in the track */
  size_t *followed;      /* the position in the state of each of those */
  size_t followed_count;
  double *scales;     /* a row for each component of the state; for a mesh, for its two fields */
  Tracker tracker;    /* of the rows that are followed */
  size_t checkpoint;  /* that the rows are for */
  double row_due;     /* the step of the next row */
  size_t energy_mark; /* and of the next energy */
  double energy_due;
  double due;            /* the earlier of the two */
  EnergyBands *energies; /* of each lane */
} Witness;

/* Keeps the initial state. `step_count` is 0 for an adaptive scheme. */
Witness witness_create(Arena *arena, const Run *run, Lanes *lanes, uint64_t step_count);

/* Call it after every step that a stepper takes. False if the state is not finite. 0 x is 0 for a
   finite x and NaN otherwise, which tests a state without a branch. */
static inline bool witness_measure(Witness *witness) {
  const Stepper *const stepper = witness->lanes->gauges->stepper;
  double *restrict const scales = witness->scales;
  if (stepper->model->mesh) {
    const double sizes[] = {vector_largest(stepper->model->position_size, stepper->position),
                            vector_largest(stepper->model->size, stepper->velocity)};
    scales[0] = sizes[0] > scales[0] ? sizes[0] : scales[0];
    scales[1] = sizes[1] > scales[1] ? sizes[1] : scales[1];
    return 0 * sizes[0] + 0 * sizes[1] == 0;
  }
  if (stepper->state_size >= SHORT_VECTOR) {
    return CHOOSE_KERNELS(witness_kernels)->measure(stepper->state_size, stepper->position, scales);
  }
  double zero = 0;
  for (size_t i = 0; i < stepper->state_size; i++) {
    const double size = fabs(stepper->position[i]);
    scales[i] = size > scales[i] ? size : scales[i];
    zero += 0 * size;
  }
  return zero == 0;
}

/* Call it once `reached`, the steps taken or an adaptive scheme's time, is `due`. */
void witness_keep(Witness *witness, double reached, double time);

/* With a record for each lane. */
void witness_finish(Witness *witness, Record *records);
