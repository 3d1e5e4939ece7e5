/* The run that a case's errors are measured against, and its error bar. */
#pragma once

#include "plan/survey.h"

/* Asks for the first candidate. The case's ladders have their first rungs. */
void reference_start(Case *subject);

/* Sizes the latest candidate's error, and chooses the best so far. All its runs have finished. */
void reference_assess(Case *subject);

/* Asks for what should bring the error bar down to `wanted`. False if nothing more will be done. */
bool reference_improve(Case *subject, double wanted);

/* A named reference stays as it is. Where coarser runs could size its error only roughly, a finer
   run can still be asked for. */
bool reference_is_in_doubt(const Case *subject);
void reference_check_finer(Case *subject);

/* NULL where the reference is exact or there is none. */
const Attempt *reference_chosen(const Case *subject);

/* 0 for the exact solution; NaN if it is unknown. */
double reference_error(const Case *subject);

/* Whether the user fixed its step. */
bool reference_is_named(const Case *subject);
