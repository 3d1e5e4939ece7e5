#pragma once

#include <time.h>

/* Seconds on one of the system's clocks, such as CLOCK_MONOTONIC. */
static inline double seconds_on(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
