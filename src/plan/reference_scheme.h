/* Which scheme an automatic reference uses. */
#pragma once

#include "plan/survey.h"

/* What a case's runs ask of their reference, and allow it. */
typedef struct {
  double finest_steps;
  double work, budget;   /* of all the runs; for one run of the reference */
  const Scheme *highest; /* in order; an adaptive scheme beats all */
} Demand;

/* Whether BDF2 at so many steps would damp away modes that show in the study's errors. */
bool bdf2_hides_modes(const Case *subject, double steps);

/* Whether that reference looks at the forces less often than the finest
   run does. Its error bar cannot show a short load that only the runs have met. */
bool reference_is_sparse(const Demand *demand, const Run *run);

/* A scheme of high order. An explicit one raises `steps` until a quarter of them is stable; where
   the fastest modes show in the errors, it is chosen whenever that work is within the budget. */
const Scheme *reference_scheme_for(Case *subject, const Demand *demand, double *steps);
