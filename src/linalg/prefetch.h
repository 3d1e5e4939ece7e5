/* A processor's own prefetcher falls behind a loop that does much with each line, and halts at each
   page. */
#pragma once

#include "linalg/wide.h"

enum { PREFETCH_DISTANCE = 4096 };

/* Asks for the lines that lie `ahead` bytes from those about to be read. */
INLINE void prefetch_ahead(const void *start, size_t bytes, ptrdiff_t ahead) {
  enum { CACHE_LINE = 64 };
  UNROLLED (size_t at = 0; at < bytes; at += CACHE_LINE) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not leave its array */
    __builtin_prefetch((const void *)((uintptr_t)start + at + (uintptr_t)ahead));
  }
}
