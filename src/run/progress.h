/* A bar with the time left, on standard error. It appears once the work has lasted a moment. */
#pragma once

#include "run/run.h"

typedef struct Progress Progress;

/* NULL where standard error is no terminal. The other functions accept NULL. */
Progress *progress_start(Arena *arena, const RunList *runs, size_t thread_count);

/* Gives where the run, which `thread` is about to do, should say how far it is. */
RunProgress *progress_begin_run(Progress *progress, size_t thread, const Run *run);
void progress_end_run(Progress *progress, size_t thread);

/* Wipes the bar. */
void progress_stop(Progress *progress);
