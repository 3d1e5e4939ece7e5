/* Shares runs among threads and among machines. */
#pragma once

#include "run/progress.h"

typedef struct {
  size_t jobs;
  size_t memory;      /* bytes for the runs that go on at once; 0 asks the system */
  Progress *progress; /* may be NULL */

  /* Called as each run or ensemble finishes, by one thread at a time. The records last only for the
     call. `seconds` is how long they were waited for. After false, no further run starts. */
  bool (*keep)(void *context, const Run *const *runs, const Record *records, size_t count,
               double seconds);
  void *context;

  /* Called by the first thread that finds no run left. May be NULL. */
  void (*when_idle)(void);
} Schedule;

/* Does the runs, longest first. False if `keep` was. */
bool scheduler_execute(const RunList *runs, const Schedule *schedule);

/* One of `shard_count` fixed shares of about equal cost, which together hold each run once. */
RunList scheduler_shard(Arena *arena, const RunList *runs, size_t shard, size_t shard_count);
