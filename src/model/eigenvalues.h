/* The eigenvalues of the Jacobian of a model's Equation, on the states that keep its algebraic
   equations and constraints. */
#pragma once

#include "model/model.h"

/* Up to so many numbers in a state, all eigenvalues are found. */
enum { MOST_EIGENVALUES = 64 };

typedef struct {
  size_t count;  /* 0 if they cannot be found */
  bool is_whole; /* else they are estimates, good only at the rim of the spectrum */
  double values[MOST_EIGENVALUES][2]; /* real and imaginary parts */
} Eigenvalues;

/* The multipliers of the state need not be right. */
Eigenvalues eigenvalues_at(const Model *model, double time, const double *state);

/* The same for a second-order equation, as if no force changed with the velocities. */
Eigenvalues eigenvalues_undamped_at(const Model *model, double time, const double *state);
