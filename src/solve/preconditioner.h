/* An approximate inverse of M + velocity_weight C + position_weight K(q), the matrix of an
   implicit stage. It steers iterations and never decides an answer. */
#pragma once

#include "solve/solver.h"

typedef struct Preconditioner Preconditioner;

typedef enum {
  PRECONDITIONER_DIAGONAL, /* enough where inertia dominates */
  PRECONDITIONER_ROUGH,    /* a Cholesky factor, in single precision where that is good enough */
  PRECONDITIONER_PRECISE,
  PRECONDITIONER_CHEAPEST, /* diagonal or rough, whichever should solve a stage with less work */
} PreconditionerKind;

/* The model and `work` must outlive it. */
Preconditioner *preconditioner_create(Arena *arena, const Model *model, Work *work);

/* Evaluates K at the position. Where the matrix is not positive definite, more M is added until
   it is. False if K is not finite. */
bool preconditioner_build(Preconditioner *preconditioner, PreconditionerKind kind, double time,
                          const double *position, double position_weight, double velocity_weight);

/* The two may be one array. */
void preconditioner_apply(Preconditioner *preconditioner, const double *force,
                          double *acceleration);

/* The same for several forces, one after another. */
void preconditioner_apply_each(Preconditioner *preconditioner, size_t count, const double *forces,
                               double *accelerations);

/* Of the forces and a preconditioner of that kind, in the units of factor_cost. */
double preconditioner_iteration_cost(const Preconditioner *preconditioner, PreconditionerKind kind);

/* These tell of the last build: its exact K, the kind that it came to, whether M had to be added,
   whether single precision is too little, and about how many iterations take as long as building it
   did. */
const Matrix *preconditioner_stiffness(const Preconditioner *preconditioner);
PreconditionerKind preconditioner_kind(const Preconditioner *preconditioner);
bool preconditioner_is_shifted(const Preconditioner *preconditioner);
bool preconditioner_is_ill_conditioned(const Preconditioner *preconditioner);
double preconditioner_build_cost(const Preconditioner *preconditioner);
