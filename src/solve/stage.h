/* The one solver of every implicit scheme, on every kind of equation. */
#pragma once

#include "solve/solver.h"

typedef struct StageSolver StageSolver;

/* For one stage at a time. The model and `work` must outlive the solver. */
StageSolver *stage_solver_create(Arena *arena, const Model *model, SolverSettings settings,
                                 size_t series_count, Work *work);

/* For `count` stages at a time that have the same weights and depend on each other through a
   Runge-Kutta matrix A: the velocities move by velocity_weight A a, and the positions by
   position_weight A^2 a. A first-order state moves by position_weight A a. */
StageSolver *stage_solver_create_coupled(Arena *arena, const Model *model, SolverSettings settings,
                                         size_t count, const double *matrix, Work *work);

/* Writes the stages' accelerations, one after another. False if the solver gave up. A stage that
   overflows, or falls into a pit of V, is solved by an acceleration that is not finite: that is a
   blow-up, not a failure. */
bool stage_solve(StageSolver *solver, const Stage *stages, double *accelerations);

/* Where a guess lands outside the equation's domain, the solver starts from the last solution. This
   names another start, with its time. */
void stage_fall_back_on(StageSolver *solver, double time, const double *position);

/* V at the last stage solved, where that costs no evaluation; else NaN. */
double stage_potential(const StageSolver *solver);

/* Solves (M - position_weight df/dq - velocity_weight df/dv) x = M b, with the derivatives at the
   stage's own position and velocity. Calls with the same stage share one factor. */
bool stage_solve_linear(StageSolver *solver, const Stage *stage, const double *b, double *x);
