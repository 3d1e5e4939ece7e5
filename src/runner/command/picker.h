/* Thins the frames of a run to those at the ends of so many evenly spread stretches of it. */
#pragma once

#include "run/extremes.h"
#include "run/track.h"
#include "study/clock.h"

/* A row's time may miss a step's end by this share of a step. */
static const double TIME_SLACK = 0.01;

typedef struct {
  Arena *arena;
  double end_time, steps;
  uint64_t intervals, next;
  size_t width; /* it keeps so many of a frame's first values */
  LIST(double) times, values;

  Swings swings; /* of the first few values of a frame */

  Tracker between; /* the frames at the stretches' ends, for a program that prints none there */
} Picker;

Picker picker_create(Arena *arena, const Clock *clock, uint64_t intervals, size_t width);

/* Either may be called before the first frame. */
void picker_keep_extremes(Picker *picker);
void picker_prepare_to_interpolate(Picker *picker);

/* Times rise from call to call. */
void picker_offer(Picker *picker, double time, const double *frame);

/* Replaces what it has kept by the frames at the stretches' very ends. Gives what that may have
   added to each value, as the root mean square over them. */
const double *picker_interpolate(Picker *picker);

/* Keeps the last frame, if it has not. */
void picker_end(Picker *picker, double time, const double *frame);
