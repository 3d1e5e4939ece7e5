#pragma once

#include "plan/survey.h"

/* Appends the tables that come straight from the survey. They borrow nothing from it. */
void tables_append(Arena *arena, Survey *survey, Results *results);

Table *spectrum_table(Arena *arena, const Study *study);
