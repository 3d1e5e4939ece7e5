/* One implicit stage in first-order form: rate = f(time, base + weight rate), with weight > 0. */
#pragma once

#include "scheme/stepper.h"

typedef struct Implicit Implicit;

Implicit *implicit_create(Arena *arena, Stepper *stepper, size_t series_count);

/* False if the solver gave up. `series` is that of a Stage. */
bool implicit_solve(Implicit *implicit, size_t series, double time, double weight,
                    const double *base, double *rate);

/* V at the last stage solved, or NaN where it is not known. */
double implicit_potential(const Implicit *implicit);
