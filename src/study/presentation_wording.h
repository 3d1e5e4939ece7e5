#pragma once

#include "study/presentation.h"
#include "study/section.h"

/* Checks the labels, and finds the coefficients and the coordinates. */
bool wording_settle(Arena *arena, const Ini *ini, const Context *context, Wording *wording,
                    Error *error);

/* Refuses mathematics that would not end where it seems to. `text` may be NULL. */
bool wording_check_math(const Wording *wording, const char *text, Place place, Error *error);

/* Refuses a label that names nothing of the study's, and none of `more`. */
bool wording_check_name(Arena *arena, const Wording *wording, const NamedText *label,
                        const TextList *more, Error *error);
