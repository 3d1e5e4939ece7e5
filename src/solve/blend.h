/* An approximate inverse of the Jacobian of coupled stages of M a + C v + grad V = 0, from
   symmetric factors of a single stage's size. */
#pragma once

#include "solve/solver.h"

typedef struct Blend Blend;

/* For `count` stages and their Runge-Kutta matrix. */
Blend *blend_create(Arena *arena, const Model *model, size_t count, const double *matrix,
                    Work *work);

/* At the stage's own position, for its weights. False if the stiffness is not finite. */
bool blend_build(Blend *blend, const Stage *stage);

void blend_apply(Blend *blend, const double *residuals, double *corrections);

/* sums = |K| sizes, entry by entry, with the stiffness of the last build. */
void blend_bound_forces(const Blend *blend, const double *sizes, double *sums);
