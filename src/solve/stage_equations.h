/* The equations of one stage, or of coupled ones, as a problem for Newton's method. The unknowns
   are the stages' accelerations, one after another. */
#pragma once

#include "solve/newton.h"

typedef struct StageEquations StageEquations;

/* Whether plain Newton is cheap on so many stages of that model. */
bool stage_equations_are_small(const Model *model, size_t count);

/* `matrix` is as for stage_solver_create_coupled. */
StageEquations *stage_equations_create(Arena *arena, const Model *model, size_t count,
                                       const double *matrix, Work *work);

RootProblem stage_equations_problem(StageEquations *equations);

/* Makes them those of these stages, which follow one solved at `last_position`. Both must stay in
   place. False if the last factor cannot serve them, or only dearly. */
bool stage_equations_pose(StageEquations *equations, const Stage *stages,
                          const double *last_position);

/* Until the next call, stage i feels the force -drag M (the sum of A_ij (a_j - anchor_j)) too. */
void stage_equations_drag(StageEquations *equations, double drag, const double *anchor);

/* The position of that stage under these accelerations, until the next call. */
const double *stage_equations_position(StageEquations *equations, const double *x, size_t stage);

/* The accelerations that put every stage at the last position; zero if none do. */
void stage_equations_stay(StageEquations *equations, double *x);
