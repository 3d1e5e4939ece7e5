/* Implicit stages in first-order form: rate_i = f(time_i, base_i + weight sum of A_ij rate_j). */
#pragma once

#include "scheme/stepper.h"

typedef struct Implicit Implicit;

/* For one stage at a time, with A = 1 and a positive weight. */
Implicit *implicit_create(Arena *arena, Stepper *stepper, size_t series_count);

/* For `count` stages at a time, with that matrix A. */
Implicit *implicit_create_coupled(Arena *arena, Stepper *stepper, size_t count,
                                  const double *matrix);

/* Before a step's first stage. A first-order equation's solution is sought from that state, which
   need not be a stage; but only a stage keeps algebraic equations. */
void implicit_start_step(Implicit *implicit, const Stepper *stepper, double time);

/* `bases` and `rates` hold one state's worth for each stage. `series` is that of a Stage. False if
   the solver gave up. */
bool implicit_solve(Implicit *implicit, size_t series, const double *times, double weight,
                    const double *bases, double *rates);

/* V at the last stage solved, or NaN where it is not known. */
double implicit_potential(const Implicit *implicit);
