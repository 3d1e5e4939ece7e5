/* The general form of a model's equation. With the state split into positions q and the rest, w,

     q' = the first numbers of w,   residual(t, q, w, w') = M(t, q, w) w' - f(t, q, w) = 0.

   A first-order equation has no q. Of a second-order one, w is the velocities and then the
   multipliers. A row in which M is zero is an algebraic equation or a constraint. */
#pragma once

#include "linalg/sparsity.h"

typedef struct Model Model;

/* What sets an equation apart from M q'' + C q' + grad V(q, t) = 0 with constant M and C. A scheme
   runs on it only if its family handles every one. */
typedef enum {
  FEATURE_CONSTRAINTS = 1 << 0,
  FEATURE_ALGEBRAIC = 1 << 1,
  FEATURE_ATTITUDE = 1 << 2,
  FEATURE_FIRST_ORDER = 1 << 3,
  FEATURE_VARYING_MASS = 1 << 4,
  FEATURE_VELOCITY_FORCE = 1 << 5,
  FEATURE_FORCE = 1 << 6, /* one that has no potential */
} Feature;

enum {
  FEATURES_OF_SECOND_ORDER = FEATURE_VARYING_MASS | FEATURE_VELOCITY_FORCE | FEATURE_FORCE,
  FEATURES_OF_ANY_ODE = FEATURES_OF_SECOND_ORDER | FEATURE_FIRST_ORDER | FEATURE_ATTITUDE,
};

/* What `evaluate` is asked for: the residual, and its derivatives up to the first that is NULL. A
   derivative has a value for each entry of the sparsity, and column j stands for q_j, w_j and
   w'_j alike. */
typedef struct {
  double *residual;
  double *by_rate, *by_rest, *by_position; /* its derivatives by w', w and q */
  double *scratch;                         /* the caller's `scratch_size` numbers */
} Residual;

typedef struct {
  size_t position_count; /* of q */
  Sparsity sparsity;     /* its size is that of w */
  const double *masses;  /* the diagonal of M; NULL where M varies */

  /* None of these allocates. A NULL `rate` stands for w' = 0. */
  void (*evaluate)(const Model *model, double time, const double *position, const double *rest,
                   const double *rate, const Residual *out);

  /* The whole energy and its kinetic part, or NaN. */
  double (*energy)(const Model *model, double time, const double *position, const double *rest,
                   double *scratch, double *kinetic_energy);

  /* For constraints g(t, q): the first or second derivative of g along q' = v, q'' = 0. */
  void (*drift)(const Model *model, double time, const double *position, const double *velocity,
                unsigned derivative, double *scratch, double *values);

  /* Of a typed equation, the tapes behind `evaluate` and `energy`. Their variables are the state,
     then any that may be 0, and t. */
  const struct Tape *residual_tape, *energy_tape;

  /* The same for all that its algebraic equations divide by. */
  const struct Tape *divisor_tape;
  size_t divisor_count;
} Equation;
