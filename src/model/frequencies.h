#pragma once

#include "model/model.h"

typedef struct {
  double lowest, highest;
} Frequencies;

/* The extreme angular frequencies of a mechanical model, linearised at its initial position and
   without damping. A mode that is free or unstable counts as 0. NaN if they cannot be found. */
Frequencies model_frequencies(const Model *model);
