/* `family = command`: the user's program solves one of the small models. Its coefficients are a
   Program. */
#pragma once

#include "scheme/family.h"
#include "study/section.h"

extern const Family COMMAND_FAMILY;

bool command_scheme_read(const SchemeSection *from);
