/* An adaptive Rosenbrock scheme, in the variables of Hairer and Wanner, Solving Ordinary
   Differential Equations II, section IV.7. With J = df/dy at the start of the step,

     (I - h gamma J) u_i = h gamma f(t + c_i h, y + sum of a_ij u_j) + h^2 gamma d_i df/dt
                           + gamma sum of c_ij u_j.

   The step ends at its last stage plus the last u, which is thus the estimate of its error. The
   tolerance is both absolute and relative. */
#include "model/branch.h"
#include "scheme/family.h"
#include "scheme/motion.h"
#include "solve/tangent.h"

#include <float.h>

static const double FIRST_STEP = 1e-6; /* of the whole time */
static const double SAFETY = 0.9, MOST_SHRINKING = 0.2, MOST_GROWTH = 6;

/* Errors below this share of the tolerance tell nothing of their trend. */
static const double NEGLIGIBLE = 1e-2;

/* Branches that a step of this share of the time cannot tell apart do cross. */
static const double CROSSING = 1e-8;

typedef struct {
  Motion *motion;
  Tangent *tangent;
  double step; /* the next to try; 0 before the first */
  double last_step, last_error;
  double *rate, *slope, *state, *sum, *changes[ROSENBROCK_STAGES];
  double *algebraic; /* 0 in the rows of algebraic equations, and 1 in others; or NULL */
  Branch *branch;    /* likewise */
  Hash signs;
} Loop;

static void start(Arena *arena, Stepper *stepper) {
  const Model *const model = stepper->model;
  const size_t size = stepper->state_size;
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  *loop = (Loop){.motion = motion_create(arena, stepper),
                 .tangent = tangent_create(arena, model, &stepper->work),
                 .rate = NEW(arena, double, size),
                 .slope = NEW(arena, double, size),
                 .state = NEW(arena, double, size),
                 .sum = NEW(arena, double, size)};
  for (size_t i = 0; i < ROSENBROCK_STAGES; i++) {
    loop->changes[i] = NEW(arena, double, size);
  }
  if (model->features & FEATURE_ALGEBRAIC) {
    loop->algebraic = NEW(arena, double, size);
    for (size_t i = 0; i < size; i++) {
      loop->algebraic[i] = !residual_is_algebraic(model, i);
    }
    loop->branch = branch_create(arena, model);
    loop->signs = branch_signs(loop->branch, 0, stepper->position);
  }
}

/* Leaves the stage's own state in `state`. */
static void solve_stage(const Stepper *stepper, size_t i, double time, double step) {
  const Rosenbrock *const scheme = stepper->scheme->coefficients;
  const Loop *const loop = stepper->private;
  const size_t size = stepper->state_size;
  double *const change = loop->changes[i];
  double weights[ROSENBROCK_STAGES + 2];
  const double *terms[ROSENBROCK_STAGES + 2];
  for (size_t j = 0; j < i; j++) {
    weights[j] = scheme->a[i][j];
    terms[j] = loop->changes[j];
  }
  weights[i] = 1;
  terms[i] = stepper->position;
  if (i > 0) {
    vector_combine(size, i + 1, weights, terms, loop->state);
    motion_rate(loop->motion, time + scheme->nodes[i] * step, loop->state, change, NULL);
  }
  size_t count = i;
  for (size_t j = 0; j < i; j++) {
    weights[j] = scheme->gamma * scheme->c[i][j];
  }
  /* That sum stands for a product with the mass. */
  if (loop->algebraic && i > 0) {
    vector_combine(size, i, weights, terms, loop->sum);
    vector_multiply(size, loop->algebraic, loop->sum, loop->sum);
    weights[0] = 1;
    terms[0] = loop->sum;
    count = 1;
  }
  weights[count] = step * scheme->gamma;
  terms[count++] = i > 0 ? change : loop->rate;
  if (stepper->model->depends_on_time) {
    weights[count] = step * step * scheme->gamma * scheme->d[i];
    terms[count++] = loop->slope;
  }
  vector_combine(size, count, weights, terms, change);
  tangent_solve_state(loop->tangent, step * scheme->gamma, change, change);
}

/* The error as a share of the tolerance; NaN if there is no result. Leaves that in `state`. */
static double try_step(const Stepper *stepper, double time, double step) {
  const Rosenbrock *const scheme = stepper->scheme->coefficients;
  const Loop *const loop = stepper->private;
  const double weight = step * scheme->gamma;
  if (!tangent_factor(loop->tangent, weight * weight, weight)) {
    return NAN;
  }
  if (stepper->model->depends_on_time) {
    motion_time_slope(loop->motion, time, step, stepper->position, loop->slope);
  }
  for (size_t i = 0; i < ROSENBROCK_STAGES; i++) {
    solve_stage(stepper, i, time, step);
  }
  const double *const error = loop->changes[ROSENBROCK_STAGES - 1];
  double sum = 0;
  for (size_t i = 0; i < stepper->state_size; i++) {
    loop->state[i] += error[i];
    const double share = error[i] / (1 + fabs(stepper->position[i]));
    sum += share * share;
  }
  return sqrt(sum / (double)stepper->state_size) / stepper->step_tolerance;
}

/* Gustafsson's controller also follows the trend of the error, which saves rejected steps. */
static double growth_after(const Stepper *stepper, double step, double error) {
  const Loop *const loop = stepper->private;
  const double exponent = -1.0 / stepper->scheme->order;
  double growth = SAFETY * pow(error, exponent);
  if (error <= 1 && loop->last_step > 0) {
    growth *= fmin(1, step / loop->last_step * pow(error / loop->last_error, exponent));
  }
  return fmin(MOST_GROWTH, fmax(MOST_SHRINKING, growth));
}

/* A step to another branch may have no error at all. */
static bool keeps_branch(Loop *loop, double time, double step) {
  const Hash signs = branch_signs(loop->branch, time + step, loop->state);
  const bool keeps = hash_equal(signs, loop->signs) || step <= CROSSING * time;
  loop->signs = keeps ? signs : loop->signs;
  return keeps;
}

static bool take_step(Stepper *stepper, double *time, double end_time) {
  Loop *const loop = stepper->private;
  double *const state = stepper->position;
  loop->step = loop->step > 0 ? loop->step : FIRST_STEP * (end_time - *time);
  motion_rate(loop->motion, *time, state, loop->rate, NULL);
  tangent_evaluate(loop->tangent, *time, state, state + residual_position_count(stepper->model));
  for (double most_growth = MOST_GROWTH;; most_growth = 1) {
    const bool is_last = *time + loop->step >= end_time;
    const double step = is_last ? end_time - *time : (*time + loop->step) - *time;
    const double error = try_step(stepper, *time, step);
    loop->step = fmin(step, loop->step) * fmin(most_growth, growth_after(stepper, step, error));
    if (error <= 1 && loop->branch && !keeps_branch(loop, *time, step)) {
      loop->step = step / 2;
    } else if (error <= 1) {
      loop->last_step = step;
      loop->last_error = fmax(error, NEGLIGIBLE);
      memcpy(state, loop->state, stepper->state_size * sizeof *state);
      *time = is_last ? end_time : *time + step;
      return true;
    }
    if (!(loop->step > DBL_EPSILON * *time + DBL_MIN)) {
      stepper_stall(stepper, *time, loop->rate, !isfinite(error));
      return false;
    }
  }
}

static size_t stage_count(const Scheme *scheme) {
  (void)scheme;
  return ROSENBROCK_STAGES;
}

const Family ROSENBROCK = {.name = "adaptive",
                           .handles = FEATURES_OF_ANY_ODE | FEATURE_ALGEBRAIC,
                           .start = start,
                           .step_adaptively = take_step,
                           .stage_count = stage_count};
