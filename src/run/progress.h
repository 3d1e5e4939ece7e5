/* How far the work is: a bar on a terminal, and elsewhere a plain line now and then. Neither
   appears until the work has lasted a while. One Progress lasts through all the rounds of a study.
 */
#pragma once

#include "run/run.h"

#include <stdio.h>

typedef struct Progress Progress;

typedef struct {
  FILE *stream;
  bool is_bar;
  double interval; /* seconds */
} ProgressStyle;

ProgressStyle progress_style_for(FILE *stream);

/* NULL if it could not start. The other functions accept NULL. */
Progress *progress_start(Arena *arena, ProgressStyle style, size_t thread_count);

void progress_begin_round(Progress *progress, const RunList *runs);

/* Gives where the runs that `thread` is about to do, of that cost, should say how far they are. */
RunProgress *progress_begin_job(Progress *progress, size_t thread, double cost);
void progress_end_job(Progress *progress, size_t thread, size_t run_count);

/* Wipes the bar. */
void progress_stop(Progress *progress);
