#pragma once

#include "plan/survey.h"

/* The scheme of high order that suits the case at about so many steps. It doubles them as often as
   the scheme needs to be stable, at a quarter of them too. */
const Scheme *reference_scheme_for(Case *subject, double *steps);
