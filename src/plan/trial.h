/* A ladder on trial: its runs, their errors and floors, and its verdict. */
#pragma once

#include "plan/survey.h"

/* Asks for the run and puts it in its place, unless the ladder has that step already. */
void trial_add_rung(Case *subject, Trial *trial, Clock clock, bool is_automatic);

/* From here on, all of the case's runs have finished. */

/* The largest error of the reference that would leave every error of the ladder clear. INFINITY if
   no run has finished. */
double trial_wanted_error(Case *subject, Trial *trial);

/* Asks for tighter runs where the solver's share of an error could matter; false if nowhere. */
bool trial_check_solver(Case *subject, Trial *trial);

void trial_judge(Case *subject, Trial *trial);

/* Whether a smaller error bar on the reference could change the verdict, or let dt = auto go on. */
bool trial_hangs_on_reference(Case *subject, Trial *trial);

bool trial_is_adaptive(const Trial *trial);
