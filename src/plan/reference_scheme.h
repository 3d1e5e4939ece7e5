/* Which scheme an automatic reference uses. */
#pragma once

#include "plan/survey.h"

/* Whether BDF2 at so many steps would damp away modes that show in the study's errors. */
bool bdf2_hides_modes(const Case *subject, double steps);

/* A scheme of high order. An explicit one raises `steps` until a quarter of them is stable; where
   the fastest modes show in the errors, it is chosen whenever that work is within the budget. */
const Scheme *reference_scheme_for(Case *subject, double budget, double *steps);
