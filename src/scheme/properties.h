#pragma once

#include "scheme/scheme.h"

/* The SchemeProperty flags that follow from a fixed-step scheme's coefficients and its measured
   spectrum. Coefficients count as equal if they differ by no more than `doubt`, or by rounding. */
unsigned properties_find(const Scheme *scheme, double doubt);
