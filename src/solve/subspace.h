/* The directions in which the guesses for a linear model's earlier stages missed. Its motion keeps
   to a few dozen modes, so the best move along them takes out nearly all of the next miss (Fischer
   1998, Projection techniques for iterative solution of Ax = b with successive right-hand
   sides). */
#pragma once

#include "solve/descent.h"
#include "solve/preconditioner.h"

typedef struct Subspace Subspace;

/* Each takes two vectors. */
enum { MOST_DIRECTIONS = 64 };

/* K is taken from the preconditioner, which must outlive it. */
Subspace *subspace_create(Arena *arena, const Model *model, const Preconditioner *preconditioner);

/* Moves the current iterate to the minimum along them, without evaluating the forces again. Gives
   the move's square, weighted by the masses. */
double subspace_descend(Subspace *subspace, Descent *descent);

/* After a stage that took `iterations`, and would have taken `unaided` from the guess itself. False
   once the subspace costs more than it saves. */
bool subspace_learn(Subspace *subspace, const Descent *descent, double iterations, double unaided);
