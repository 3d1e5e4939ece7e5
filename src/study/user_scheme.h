/* A [scheme NAME] section becomes one more row of the catalogue. */
#pragma once

#include "scheme/scheme.h"
#include "study/section.h"

extern const Key SCHEME_KEYS[];

bool user_scheme_read(Arena *arena, const Section *section, const Context *context, Scheme *scheme,
                      Error *error);
