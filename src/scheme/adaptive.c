/* GSL's adaptive steppers on the first-order form. The tolerance is both absolute and relative. */
#include "linalg/vector.h"
#include "scheme/family.h"
#include "scheme/motion.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <string.h>

enum { MOST_DENSE_UNKNOWNS = 300 };
static const double FIRST_STEP = 1e-6; /* of the whole time */
static const double DIFFERENCE = 6e-6; /* the cube root of the rounding unit */

typedef struct {
  Motion *motion;
  gsl_odeiv2_system system;
  gsl_odeiv2_driver *driver;
  double step; /* the next to try; 0 before the first */
  double *shifted, *ahead, *behind;
} Loop;

/* A failure makes GSL try again with half the step. */
static int find_rate(double time, const double *state, double *rate, void *context) {
  const Loop *const loop = context;
  motion_rate(loop->motion, time, state, rate, NULL);
  return isfinite(vector_dot(loop->system.dimension, rate, rate)) ? GSL_SUCCESS : GSL_FAILURE;
}

/* The slope of the rate along one variable, which is the time or a number of `shifted`. */
static void differentiate(const Loop *loop, const double *time, double *variable, double size,
                          double *slope, size_t stride) {
  const double value = *variable;
  const double ahead = value + DIFFERENCE * (size > 0 ? size : 1);
  const double behind = value - (ahead - value);
  *variable = ahead;
  motion_rate(loop->motion, *time, loop->shifted, loop->ahead, NULL);
  *variable = behind;
  motion_rate(loop->motion, *time, loop->shifted, loop->behind, NULL);
  *variable = value;
  for (size_t i = 0; i < loop->system.dimension; i++) {
    slope[i * stride] = (loop->ahead[i] - loop->behind[i]) / (ahead - behind);
  }
}

/* Differences serve the rigid body and loads too, and cost less than GSL's dense factor. */
static int find_jacobian(double time, const double *state, double *by_state, double *by_time,
                         void *context) {
  const Loop *const loop = context;
  const size_t size = loop->system.dimension;
  const size_t positions = loop->motion->stepper->model->position_size;
  memcpy(loop->shifted, state, size * sizeof(double));
  const double *const velocity = state + positions;
  const double speed = vector_length(size - positions, velocity);
  const double extent = vector_length(positions, state) + speed * loop->step;
  for (size_t j = 0; j < size; j++) {
    differentiate(loop, &time, &loop->shifted[j], j < positions ? extent : speed, by_state + j,
                  size);
  }
  differentiate(loop, &time, &time, loop->step + DIFFERENCE * time, by_time, 1);
  return GSL_SUCCESS;
}

static void free_driver(void *driver) {
  gsl_odeiv2_driver_free(driver);
}

static void start(Arena *arena, Stepper *stepper) {
  const Adaptive *const adaptive = stepper->scheme->coefficients;
  const size_t size = stepper->state_size;
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  *loop = (Loop){.motion = motion_create(arena, stepper),
                 .system = {find_rate, find_jacobian, size, loop},
                 .shifted = NEW(arena, double, size),
                 .ahead = NEW(arena, double, size),
                 .behind = NEW(arena, double, size)};

  loop->driver = gsl_odeiv2_driver_alloc_y_new(
      &loop->system, *(const gsl_odeiv2_step_type *const *)adaptive->gsl_type, FIRST_STEP,
      stepper->step_tolerance, stepper->step_tolerance);
  if (!loop->driver) {
    exit_out_of_memory();
  }
  arena_defer(arena, free_driver, loop->driver);
}

static bool take_step(Stepper *stepper, double *time, double end_time) {
  Loop *const loop = stepper->private;
  const gsl_odeiv2_driver *const driver = loop->driver;
  const double start_time = *time;
  if (loop->step == 0) {
    loop->step = FIRST_STEP * (end_time - start_time);
  }
  return gsl_odeiv2_evolve_apply(driver->e, driver->c, driver->s, &loop->system, time, end_time,
                                 &loop->step, stepper->position) == GSL_SUCCESS &&
         *time > start_time;
}

static const char *objection(const Scheme *scheme, const Model *model) {
  const Adaptive *const adaptive = scheme->coefficients;
  return adaptive->needs_jacobian && model->size > MOST_DENSE_UNKNOWNS
             ? "GSL's implicit schemes use dense matrices, so they take at most 300 unknowns; use "
               "radau5 or bdf2, or a coarser mesh"
             : NULL;
}

static size_t stage_count(const Scheme *scheme) {
  return scheme->order + 1;
}

const Family ADAPTIVE = {.name = "adaptive",
                         .start = start,
                         .step_adaptively = take_step,
                         .objection = objection,
                         .stage_count = stage_count};
