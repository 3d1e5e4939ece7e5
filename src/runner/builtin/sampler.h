/* Keeps samples and whole states at evenly spread step ends, and the extremes between the samples.
   It only watches its lanes. */
#pragma once

#include "run/extremes.h"
#include "runner/builtin/lanes.h"
#include "runner/builtin/strip.h"

/* Marks 0 to `intervals`, spread over the steps or, where their number is not known beforehand,
   over the time. The first step end at or past a mark is kept. */
typedef struct {
  uint64_t intervals, mark;
  double due; /* the step or time of that mark; INFINITY past the last */
  size_t kept;
  double *times;
} Marks;

/* What is kept of one reading. */
typedef struct {
  size_t reading;
  double *gauged; /* its row, if the gauges must fill that in; else NULL */
  size_t strip;
  Swings *swings; /* NULL unless it keeps its extremes */
} Channel;

/* What is read at a sample, or at a look, which is a reading between two samples. */
typedef struct {
  Dial dial; /* of the channels that the gauges fill in */
  bool needs_energies;
} Glance;

typedef struct {
  Arena *arena;
  Lanes *lanes;
  uint64_t step_count;
  double end_time;
  Marks samples, states;
  bool has_log_time; /* half the samples are spread evenly over the decades */
  LIST(Channel) channels;
  LIST(Strip) strips; /* channels of one row share theirs */
  Glance at_samples, at_looks;
  double look_spacing; /* the mean number of steps from one to the next */
  uint64_t look_count;
  double look_due;
  double due;                     /* the earliest of the three */
  double *positions, *velocities; /* all of one lane's, and then the next one's */
} Sampler;

/* Those of the run's record, with no values. */
Quantities sampler_quantities(Arena *arena, const Run *run);

/* Keeps the initial state. `step_count` is 0 for an adaptive scheme. */
Sampler sampler_create(Arena *arena, const Run *run, Lanes *lanes, uint64_t step_count);

/* Call it once `reached`, the steps taken or an adaptive scheme's time, is `due`. */
void sampler_keep(Sampler *sampler, double reached, double time);

/* Fills in each lane's arrays and end values from the state at which the runs stopped. A record
   has the model's quantities already, and gets the others. */
void sampler_finish(Sampler *sampler, double time, Record *records);
