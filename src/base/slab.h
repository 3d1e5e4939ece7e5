/* Memory for much data that lasts as long as its arena. Beyond the first few megabytes it lies in
   huge pages, since faulting small ones in takes longer than a small run does. */
#pragma once

#include "base/arena.h"

/* Starts as {arena}. */
typedef struct {
  Arena *arena;
  size_t total;
  char *next;
  size_t room;
} Slab;

/* Zeroed, and aligned for doubles. Never NULL. */
void *slab_allocate(Slab *slab, size_t size) __attribute__((returns_nonnull));
