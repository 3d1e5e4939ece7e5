/* Newton's method for residual(x) = 0, which needs neither symmetry nor a minimum. */
#pragma once

#include "solve/solver.h"

typedef struct {
  size_t size;
  void *context;
  void (*residual)(void *context, const double *x, double *residual);

  /* Factors the Jacobian at x, or unless `exactly` something near it, and writes how much rounding
     may add to each residual. False if it is singular or not finite. */
  bool (*linearise)(void *context, const double *x, bool exactly, double *rounding);
  void (*solve)(void *context, const double *residual, double *correction);

  /* Shortens the move from `from` to x where it would meet an obstacle; false if it need not. A
     NULL `from` is the last solution. May be NULL. */
  bool (*confine)(void *context, const double *from, double *x);

  double linearise_cost; /* in iterations */
  double common_scale;   /* a larger unknown is taken to be in units of its own */
  bool is_large;         /* so that no plain search can tell noise from slow convergence */
  bool has_one_scale;    /* else the tolerance is relative to each unknown's own size */
} RootProblem;

typedef struct Newton Newton;

typedef enum {
  ATTEMPT_WAYSIDE,   /* as the next, but only to a few digits: for a root on the way to another */
  ATTEMPT_DIRECT,    /* past its first few corrections, it goes on only while they shrink */
  ATTEMPT_WANDERING, /* it goes on in the hope of coming upon a root */
  ATTEMPT_DAMPED,    /* as the last, but with steps cut short where they overshoot */
} Attempt;

Newton *newton_create(Arena *arena, RootProblem problem, SolverSettings settings, Work *work);

/* Both improve x in place, until the tolerance or the rounding of the residual stops them. The
   first keeps a factor from call to call, and gives up as soon as the root is not close. The second
   is the textbook's, with the exact Jacobian. */
bool newton_solve_nearby(Newton *newton, double *x);
bool newton_solve_plainly(Newton *newton, Attempt attempt, double *x);

/* Whether each correction of the last plain solve at least halved the one before. */
bool newton_went_straight(const Newton *newton);

/* Whether a correction from `start` by the kept factor leads most of the way to the root, as it
   does if the problem is nearly linear between them. The squares in a distance have those weights.
 */
bool newton_leads_to(Newton *newton, const double *start, const double *root,
                     const double *weights);

/* The kept factor no longer serves. */
void newton_forget(Newton *newton);

/* Makes x count among the roots that the tolerance is relative to. Gives the estimated error that
   the last solve left in it, until the next. */
const double *newton_accept(Newton *newton, const double *x);
