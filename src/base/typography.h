/* Text pasted from a PDF or a word processor spells signs and spaces in many ways. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* The text with those signs as a keyboard has them. It may be `text` itself. */
const char *typography_plain(Arena *arena, const char *text);

/* How many bytes the space or the double quote at the start of `text` takes; 0 if there is none. */
size_t typography_space(const char *text);
size_t typography_quote(const char *text);

/* Whether a sign in the text only looks like a plain one, and is not taken for it. */
bool typography_has_look_alike(const char *text);
