/* What a command's runs show together that no single one does. */
#pragma once

#include "plan/survey.h"

/* How finely that run of the ladder, or its reference, was printed. A shortest form such as -5.0
   looks coarse until another run shows that the program prints every digit that it needs. */
double output_resolution(const Trial *trial, const Record *record);

/* Whether a command's runs all equal their reference to the last digit. It then ignores its step,
   or is exact and had nothing to round, as at steps that are powers of two. */
bool output_is_constant(const Trial *trial);

/* Tells those two apart by runs at steps that do round. False if none is needed any more. */
bool output_probe(Trial *trial);

/* Whether those runs differ from the ladder's, and only by rounding. */
bool output_shows_rounding(const Trial *trial);

/* Another scheme of the same program that converges to something else, or NULL; and how far off. */
const Scheme *output_dissenter(const Case *subject, double *distance);
