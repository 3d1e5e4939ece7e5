/* Runs that go in lockstep where they can, and else one by one. Each has the same record either
 * way.
 */
#pragma once

#include "run/run.h"

/* A Runner's `kinship` and `execute_together`. */
size_t ensemble_kinship(const Run *run, Hash *kinship);
void ensemble_execute(Arena *arena, const Run *const *runs, size_t count, RunProgress *progress,
                      Record *records);
