#include "base/team.h"

#include "base/stopwatch.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>

/* On a busy machine a helper can lose its processor in the middle of a share, and hold the run up.
   The run then goes on alone for many times as long as it lost, but no longer than a moment. */
static const double NOTICEABLE_DELAY = 5e-4, ALONE_FOR_DELAYS = 30, LONGEST_ALONE = 0.1;

static _Thread_local double alone_until, helped_seconds;

static atomic_size_t busy_count;

void team_begin_own_work(void) {
  busy_count++;
}

void team_end_own_work(void) {
  busy_count--;
}

/* The caller and the idle threads. */
static size_t free_threads(void) {
  const size_t threads = (size_t)omp_get_num_threads();
  const size_t busy = busy_count;
  return busy > 1 ? threads - (busy - 1) : threads;
}

static void do_share(size_t share, size_t share_count, size_t part_count, TeamJob *job,
                     void *context) {
  const size_t end = (share + 1) * part_count / share_count;
  for (size_t part = share * part_count / share_count; part < end; part++) {
    job(context, part);
  }
}

void team_share(size_t part_count, TeamJob *job, void *context) {
  const size_t threads = part_count > 1 ? free_threads() : 1;
  const size_t share_count = threads < part_count ? threads : part_count;
  const double start = share_count > 1 ? seconds_on(CLOCK_MONOTONIC) : 0;
  if (share_count <= 1 || start < alone_until) {
    do_share(0, 1, part_count, job, context);
    return;
  }
  const int owner = omp_get_thread_num();
  size_t helped_shares = 0;
  for (size_t share = 1; share < share_count; share++) {
#pragma omp task shared(helped_shares)
    {
      do_share(share, share_count, part_count, job, context);
#pragma omp atomic
      helped_shares += omp_get_thread_num() != owner;
    }
  }
  do_share(0, share_count, part_count, job, context);
  const double share_seconds = seconds_on(CLOCK_MONOTONIC) - start;
#pragma omp taskwait
  const double end = seconds_on(CLOCK_MONOTONIC);
  const double delay = end - start - (double)share_count * share_seconds;
  if (delay > NOTICEABLE_DELAY) {
    alone_until = end + fmin(ALONE_FOR_DELAYS * delay, LONGEST_ALONE);
  }
  helped_seconds += (double)helped_shares * share_seconds;
}

double team_cpu_seconds(void) {
  return seconds_on(CLOCK_THREAD_CPUTIME_ID) + helped_seconds;
}
