#include "base/team.h"

#include <omp.h>

static void do_share(size_t share, size_t share_count, size_t part_count, TeamJob *job,
                     void *context) {
  const size_t end = (share + 1) * part_count / share_count;
  for (size_t part = share * part_count / share_count; part < end; part++) {
    job(context, part);
  }
}

void team_share(size_t part_count, TeamJob *job, void *context) {
  const size_t threads = part_count > 1 ? (size_t)omp_get_num_threads() : 1;
  const size_t share_count = threads < part_count ? threads : part_count;
  if (share_count <= 1) {
    do_share(0, 1, part_count, job, context);
    return;
  }
  for (size_t share = 1; share < share_count; share++) {
#pragma omp task
    do_share(share, share_count, part_count, job, context);
  }
  do_share(0, share_count, part_count, job, context);
#pragma omp taskwait
}
