/* The extreme angular frequencies of a model, linearised at its initial position and without
   damping. A mode that is free or unstable counts as 0. NaN if they cannot be found, or if the
   model is not of the mechanical kind. */
#pragma once

#include "model/model.h"

/* Those of one model, each found when it is first asked for. Starts as {0}. */
typedef struct {
  double lowest, highest;
  bool knows_lowest, knows_highest;
} Frequencies;

double frequency_highest(const Model *model, Frequencies *known);

/* This one costs a factorisation. */
double frequency_lowest(const Model *model, Frequencies *known);
