#pragma once

#include <stddef.h>

/* The position among `count` of the i-th of `kept` that are evenly spread, both ends included. */
static inline size_t spread_evenly(size_t i, size_t kept, size_t count) {
  return kept > 1 ? (i * (count - 1) + (kept - 1) / 2) / (kept - 1) : 0;
}
