/* One run, whose stepper takes each step and has it checked. */
#pragma once

#include "run/run.h"

/* It leaves the record's `seconds` to the caller. */
Record execute_by_stepper(Arena *arena, const Run *run, RunProgress *progress);

const char *timeout_message(Arena *arena, const Run *run, double time);
