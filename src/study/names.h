/* Names from a fixed list, as people type them. */
#pragma once

#include "base/error.h"
#include "base/text.h"

/* Finds `typed` among the names, or refuses it as an unknown `what` and offers the likeliest. */
bool name_find(const char *what, const char *typed, const TextList *names, Place place,
               size_t *position, Error *error);
