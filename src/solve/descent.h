/* With b and c a stage's position and velocity weights, its acceleration minimises

     objective(a) = V(q) + b (a' M a / 2 + a' C (velocity + c a / 2)),

   whose gradient is b times the residual r = M a + C v + grad V. This evaluates the objective, and
   searches along lines. */
#pragma once

#include "solve/iteration_wide.h"
#include "solve/solver.h"

typedef struct {
  double *acceleration, *position, *gradient, *residual;
  double potential, objective;
} Iterate;

typedef struct {
  const Model *model;
  const IterationKernels *kernels;
  Work *work;
  const Stage *stage; /* the one under way */
  Iterate current, trial;
  bool has_obstacles;
  double *masses; /* the diagonal of M */
  double *inertia, *damping_force, *scratch;
  double *aim; /* the acceleration that a line search halves its way back from */
} Descent;

Descent descent_create(Arena *arena, const Model *model, Work *work);

/* Fill in an iterate from its acceleration and position, or from its acceleration alone, confined
   on its way from `from`. False where it is not finite. */
bool descent_evaluate(const Descent *descent, Iterate *iterate);
bool descent_place_and_evaluate(const Descent *descent, const double *from, Iterate *iterate);

/* The same for one that has its gradient and potential too. */
bool descent_complete(const Descent *descent, Iterate *iterate);

/* Shortens the iterate's move from `from` where it would meet an obstacle. False if it need not. */
bool descent_confine_among_obstacles(const Descent *descent, const double *from, Iterate *iterate);

static inline bool descent_confine(const Descent *descent, const double *from, Iterate *iterate) {
  return descent->has_obstacles && descent_confine_among_obstacles(descent, from, iterate);
}

static inline void descent_accept_trial(Descent *descent) {
  const Iterate former = descent->current;
  descent->current = descent->trial;
  descent->trial = former;
}

/* Halves the step to the trial until the objective falls. False if it never does. */
bool descent_backtrack(Descent *descent);

/* Moves against the correction, by steps that double while the objective falls. False if it never
   does, or has no bottom. */
bool descent_stride(Descent *descent, const double *correction);
