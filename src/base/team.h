/* Lets idle threads help with one large run. The caller fixes the parts from the problem's size,
   never from the thread count, so that no bit depends on who helps. */
#pragma once

#include <stddef.h>

typedef void TeamJob(void *context, size_t part);

/* Calls job(context, part) for every part, in any order. The helpers are the threads that wait
   at the end of the enclosing OpenMP parallel region. */
void team_share(size_t part_count, TeamJob *job, void *context);

/* Between these calls the thread is offered no shares, since offering takes time too. */
void team_begin_own_work(void);
void team_end_own_work(void);

/* The calling thread's CPU time so far, with that of its helpers, whose shares count as long as its
   own. */
double team_cpu_seconds(void);

/* A power of two, which most thread counts share out evenly. */
static inline size_t team_part_count(size_t size, size_t smallest_part, size_t most_parts) {
  size_t count = 1;
  while (2 * count * smallest_part <= size && 2 * count <= most_parts) {
    count *= 2;
  }
  return count;
}
