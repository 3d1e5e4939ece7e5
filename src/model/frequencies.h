/* The extreme modes of a model, linearised at its initial position. */
#pragma once

#include "model/model.h"

/* x'' + damping x' + omega^2 x = 0. Omega is 0 for a mode that is free or unstable, and NaN if it
   cannot be found, or if the model is not of the mechanical kind. The damping is exact where it is
   Rayleigh's, and otherwise errs on the high side. */
typedef struct {
  double omega, damping;
} Mode;

/* Those of one model, each found when it is first asked for. Starts as {0}. */
typedef struct {
  Mode lowest, highest;
  double of_one_unknown;
  bool knows_lowest, knows_highest, knows_one_unknown;
} Frequencies;

/* The highest frequency of one unknown with all others held. It is below the model's highest,
   seldom by more than a few times, and costs only one Hessian. */
double frequency_of_one_unknown(const Model *model, Frequencies *known);

Mode mode_highest(const Model *model, Frequencies *known);

/* This one costs a factorisation. */
Mode mode_lowest(const Model *model, Frequencies *known);
