#include "run/memory.h"

#include "base/text.h"

#include <libgen.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The number after `label` at the start of a line of the file; else NaN, which fmin passes over. */
static double read_number(const char *path, const char *label) {
  FILE *const file = fopen(path, "re");
  if (!file) {
    return NAN;
  }
  double number = NAN;
  char line[256];
  while (isnan(number) && fgets(line, sizeof line, file)) {
    if (strncmp(line, label, strlen(label)) == 0) {
      char *end = NULL;
      const double value = strtod(line + strlen(label), &end);
      number = end > line + strlen(label) ? value : NAN;
    }
  }
  fclose(file);
  return number;
}

/* A group is bound by the limits of all the groups above it. */
static double group_limit(Arena *arena, const char *root, char *group, const char *name) {
  const double limit = read_number(text_format(arena, "%s%s/%s", root, group, name), "");
  return strlen(group) > 1 ? fmin(limit, group_limit(arena, root, dirname(group), name)) : limit;
}

static double control_group_limit(void) {
  FILE *const groups = fopen("/proc/self/cgroup", "re");
  if (!groups) {
    return NAN;
  }
  Arena arena = {0};
  double limit = NAN;
  char line[4096];
  char group[sizeof line];
  while (fgets(line, sizeof line, groups)) {
    if (sscanf(line, "0::%4095[^\n]", group) == 1) {
      limit = fmin(limit, group_limit(&arena, "/sys/fs/cgroup", group, "memory.max"));
    } else if (sscanf(line, "%*[0-9]:memory:%4095[^\n]", group) == 1) {
      limit =
          fmin(limit, group_limit(&arena, "/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"));
    }
  }
  fclose(groups);
  arena_free(&arena);
  return limit;
}

size_t memory_available(void) {
  const double in_machine = 1024 * read_number("/proc/meminfo", "MemAvailable:");
  const double in_group = control_group_limit() - 1024 * read_number("/proc/self/status", "VmRSS:");
  const double in_addresses =
      arena_address_cap() - 1024 * read_number("/proc/self/status", "VmSize:");
  const double least = fmin(fmin(in_machine, in_group), fmin(in_addresses, (double)(SIZE_MAX / 2)));
  return (size_t)fmax(0, least);
}
