#include "linalg/pass.h"

#include "base/team.h"

#include <assert.h>

enum { SMALLEST_PART = 4096, MOST_PARTS = 32, CACHE_LINE_ENTRIES = 8 };

typedef struct {
  PassKernel *kernel;
  const void *arguments;
  size_t size, part_size;
  double sums[MOST_PARTS][MOST_PASS_SUMS];
} Pass;

static void run_part(void *context, size_t part) {
  Pass *const pass = context;
  const size_t end = (part + 1) * pass->part_size;
  pass->kernel(pass->arguments, part * pass->part_size, end < pass->size ? end : pass->size,
               pass->sums[part]);
}

/* Gives the number of parts. */
static size_t run_parts(Pass *pass, PassKernel *kernel, const void *arguments, size_t size) {
  const size_t part_count = team_part_count(size, SMALLEST_PART, MOST_PARTS);
  pass->kernel = kernel;
  pass->arguments = arguments;
  pass->size = size;
  pass->part_size = (size / part_count / CACHE_LINE_ENTRIES + 1) * CACHE_LINE_ENTRIES;
  team_share(part_count, run_part, pass);
  return part_count;
}

void pass_run(PassKernel *kernel, const void *arguments, size_t size, size_t sum_count,
              double *sums) {
  assert(sum_count <= MOST_PASS_SUMS);
  if (team_part_count(size, SMALLEST_PART, MOST_PARTS) == 1) {
    kernel(arguments, 0, size, sums);
    return;
  }
  Pass pass;
  const size_t part_count = run_parts(&pass, kernel, arguments, size);
  for (size_t k = 0; k < sum_count; k++) {
    sums[k] = 0;
    for (size_t part = 0; part < part_count; part++) {
      sums[k] += pass.sums[part][k];
    }
  }
}

double pass_find_largest(PassKernel *kernel, const void *arguments, size_t size) {
  Pass pass;
  double largest = 0;
  for (size_t part = run_parts(&pass, kernel, arguments, size); part-- > 0;) {
    largest = larger_or_nan(largest, pass.sums[part][0]);
  }
  return largest;
}
