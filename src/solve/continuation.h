/* Two ways to reach the solution of hard stages through a series of easier ones. */
#pragma once

#include "solve/stage_equations.h"

typedef struct Continuation Continuation;

/* For `count` stages at a time, whose equations that Newton solves. All must outlive it. */
Continuation *continuation_create(Arena *arena, const Model *model, size_t count,
                                  StageEquations *equations, Newton *newton, Work *work);

/* The stages follow one that was solved at that time and position. */
typedef struct {
  const Stage *stages;
  double last_time;
  const double *last_position;
} Passage;

/* Both write x, and leave the equations posed for the stages. False if they found no solution.

   The first follows the solution from a short step up to the whole. It cannot pass a fold, as where
   a chain buckles, and leaves x there. The second lets the stages creep from x through a thick
   fluid that thins out, and so snaps through to a stable solution. */
bool continuation_follow(Continuation *continuation, Passage passage, double *x);
bool continuation_relax(Continuation *continuation, Passage passage, double *x);
