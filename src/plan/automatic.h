/* dt = auto: a ladder grows until its verdict is settled or its budget is spent. */
#pragma once

#include "plan/survey.h"

void automatic_start(Case *subject, Trial *trial);

/* Adds to a ladder that has just been judged. False once it is complete. */
bool automatic_extend(Case *subject, Trial *trial);
