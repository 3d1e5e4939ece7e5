#pragma once

#include "plan/survey.h"

/* Why a judged ladder got its verdict, and what to change. */
const char *note_for(Arena *arena, const Case *subject, const Trial *trial);
