/* What the expressions of a model's loads say about the steps that can follow them. */
#pragma once

#include "expression/expression.h"

/* An expression whose variables are those of `state`, and then the time. */
typedef struct {
  const Expression *expression;
  const double *state; /* any that the motion passes through, or a point that is loaded */
  size_t state_count;
} Load;

typedef LIST(Load) Loads;

typedef struct {
  double pulse; /* the width of the shortest peak or dip, at half its height; else INFINITY */
  double first_pulse, last_pulse; /* the times of the outermost ones after the start */
  double grid; /* the fewest equal steps that end at every kink in time; 1 if there are none */
  bool jumps;  /* a load has two values at one time */
} Timing;

Timing timing_find(const Loads *loads, double end_time);

/* The latest end of a step from `time` that passes over no pulse. */
double timing_horizon(const Timing *timing, double time);
