/* How a fixed-step scheme treats x'' = -omega^2 x, measured by stepping it. */
#pragma once

#include "scheme/scheme.h"

typedef struct {
  double spectral_radius;
  double damping_ratio, period_error; /* NaN where the principal roots are real */
} SpectrumPoint;

SpectrumPoint spectrum_measure(const Scheme *scheme, double omega_dt);

/* The largest omega dt up to which every step is stable: 0 if none is, INFINITY if all are. */
double spectrum_stability_limit(const Scheme *scheme);

/* The same for x'' + 2 damping_ratio omega x' + omega^2 x = 0. */
double spectrum_damped_limit(const Scheme *scheme, double damping_ratio);
