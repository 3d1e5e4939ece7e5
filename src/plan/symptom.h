/* Faults that show in the numbers which a command prints, whatever its scheme. */
#pragma once

#include "plan/survey.h"

/* The likely reason that a command's ladder shows no order or a low one, and the cure; or NULL. */
const char *symptom_of_command(Arena *arena, const Trial *trial);

bool prints_single_precision(const Trial *trial);
