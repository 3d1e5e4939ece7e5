/* An Equation from expressions, with exact and sparse derivatives. */
#pragma once

#include "model/typed.h"

/* The graph's variables are the state, then w' if M varies, and last t. */
typedef struct {
  Graph graph;
  Place place; /* for a refusal */

  /* Where `masses` is not NULL, the residuals leave out their product with w'. */
  NodeList residuals;
  const double *masses;

  NodeList energies;  /* the whole and the kinetic one; or none */
  NodeList drifts[2]; /* the constraints' first and second derivatives, at no acceleration */
  NodeList divisors;  /* in the algebraic equations */
} Terms;

/* For the draft's model, whose sizes and features must be settled. */
Terms terms_create(Draft *draft, Place place);

/* Gives the model its equation. */
bool terms_compile(Draft *draft, Terms *terms);

/* A ModelType's `measure`: it writes `constraint_error`. */
void typed_measure(const Model *model, double time, const double *position, const double *velocity,
                   const double *acceleration, const double *ledger, double *scratch,
                   double *values);
