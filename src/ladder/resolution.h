/* Which steps can follow a problem's loads and its fastest motion. */
#pragma once

#include "ladder/survey.h"

/* Longer steps may pass over a load. INFINITY where none is known. */
double load_step(const Problem *problem);

/* The step from which on the ladder's error in the fastest motion no longer saturates. INFINITY
   where that motion is unknown. */
double resolved_step(const Trial *trial);

/* Whether it is a stepper of ours that can be run on a single mode. */
bool scheme_takes_given_steps(const Scheme *scheme);

/* The largest step that is stable on the fastest mode met so far, and on the slowest: 0 if none is,
   INFINITY if all are, and NaN where that cannot be told. */
double stable_step(const Problem *problem, const Scheme *scheme);

/* About the highest omega that a run met. */
double fastest_frequency(const Problem *problem, const Record *record);
