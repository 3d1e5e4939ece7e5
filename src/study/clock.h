/* How a run cuts its time into steps. */
#pragma once

#include <math.h>
#include <stdint.h>

/* Two spellings of one step differ by less, relatively. */
static const double SAME_STEP = 1e-12;

typedef enum {
  CLOCK_FIXED,
  CLOCK_RAW,
  CLOCK_CLAMPED,
  CLOCK_ACCUMULATOR,
  CLOCK_ADAPTIVE, /* the scheme chooses */
} ClockPolicy;

static const char *const CLOCK_POLICY_NAMES[] = {[CLOCK_FIXED] = "fixed",
                                                 [CLOCK_RAW] = "raw",
                                                 [CLOCK_CLAMPED] = "clamped",
                                                 [CLOCK_ACCUMULATOR] = "accumulator",
                                                 [CLOCK_ADAPTIVE] = "adaptive"};

/* What the policy does not use is 0, so that equal clocks have equal members. */
typedef struct {
  ClockPolicy policy;
  double end_time;
  double dt;      /* end_time / steps where steps are equal; 1/fps if raw; the cap if clamped */
  uint64_t steps; /* where they are equal: fixed and accumulator */
  uint64_t substeps;
  double fps, jitter;
  uint64_t seed;
  double tolerance; /* if adaptive */
} Clock;

/* Steps in a unit of time, if no frame is late. Not for an adaptive clock. */
static inline double clock_rate(const Clock *clock) {
  return fmax(1 / clock->dt, clock->policy == CLOCK_CLAMPED ? clock->fps : 0);
}

/* The same clock, at the step nearest to `dt` that its policy can take. */
static inline Clock clock_with_step(Clock clock, double dt) {
  clock.dt = dt;
  if (clock.policy == CLOCK_RAW) {
    clock.fps = 1 / dt;
  } else if (clock.policy != CLOCK_CLAMPED) {
    clock.steps = (uint64_t)fmax(1, round(clock.end_time / dt));
    clock.dt = clock.end_time / (double)clock.steps;
  }
  return clock;
}
