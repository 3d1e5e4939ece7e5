/* Algebraic equations can have several solutions, and a long step may go from one to another where
   they come close. Along one, neither the determinant of the equations nor a divisor in them
   changes its sign. */
#pragma once

#include "base/hash.h"
#include "model/model.h"

typedef struct Branch Branch;

/* For a model with FEATURE_ALGEBRAIC. */
Branch *branch_create(Arena *arena, const Model *model);

/* Of all those signs. */
Hash branch_signs(Branch *branch, double time, const double *state);
