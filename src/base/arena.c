#include "base/arena.h"

#include "base/error.h"

#include <malloc.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { CACHE_LINE = 64, LONG_ARRAY = 512, NARROW_VECTOR = 32 };

/* Short allocations are cut from shared blocks, which double in size. Under a sanitizer none are,
   so that it sees every bound. */
#ifndef __has_feature
#define __has_feature(feature) 0 /* NOLINT: GCC before 14 */
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
static const bool SHARES_BLOCKS = false;
#else
static const bool SHARES_BLOCKS = true;
#endif
enum { FIRST_SHARED = 2 * LONG_ARRAY, LAST_SHARED = 1 << 15 };

/* The header stands just before the caller's bytes. */
typedef struct ArenaBlock {
  struct ArenaBlock *older, *newer;
  void *start;
  void (*release)(void *);
} ArenaBlock;

double arena_address_cap(void) {
  struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  return addresses.rlim_cur == RLIM_INFINITY ? INFINITY : (double)addresses.rlim_cur;
}

/* Page faults would take a fifth of a short study. So freed memory is kept for the next run, and
   the start of each heap is given huge pages. */
static void begin_with_huge_pages(size_t size) {
  enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };
  void *const start = aligned_alloc(PAGE, size);
  madvise(start, size, MADV_HUGEPAGE);
  /* What lies before the first whole huge page stays taken, and so untouched. */
  static _Thread_local void *volatile skipped;
  skipped = realloc(start, (-(uintptr_t)start & (HUGE_PAGE - 1)) + 1);
  (void)skipped;
}

static _Thread_local bool has_heap;

__attribute__((constructor)) static void prepare_heap(void) {
  enum { LARGEST_IN_HEAP = 32 << 20, IN_HUGE_PAGES = 24 << 20 };
  mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
  mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_IN_HEAP);
  /* A heap for each thread reserves 64 MiB of addresses, which a cap on memory counts. */
  if (isfinite(arena_address_cap())) {
    mallopt(M_ARENA_MAX, 1);
  }
  begin_with_huge_pages(IN_HUGE_PAGES);
  has_heap = true;
}

void arena_prepare_thread(void) {
  enum { IN_HUGE_PAGES = 8 << 20 };
  if (!has_heap && !isfinite(arena_address_cap())) {
    begin_with_huge_pages(IN_HUGE_PAGES);
  }
  has_heap = true;
}

void exit_out_of_memory(void) {
  fputs("sweep: out of memory. Finished runs are kept; try fewer --jobs.\n", stderr);
  _Exit(EXIT_UNFINISHED);
}

static size_t bytes_of(size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
    exit_out_of_memory();
  }
  return bytes;
}

/* One less than the alignment. */
static size_t slack_of(size_t bytes) {
  return (bytes >= LONG_ARRAY || bytes % NARROW_VECTOR == 0 ? CACHE_LINE : _Alignof(max_align_t)) -
         1;
}

static void *add_block(Arena *arena, size_t bytes, bool is_zeroed) {
  const size_t slack = slack_of(bytes) < CACHE_LINE - 1 ? 0 : CACHE_LINE - 1;
  const size_t whole = sizeof(ArenaBlock) + slack + bytes;
  char *const start = is_zeroed ? calloc(1, whole) : malloc(whole);
  if (!start) {
    exit_out_of_memory();
  }
  const size_t padding = -((uintptr_t)start + sizeof(ArenaBlock)) & slack;
  ArenaBlock *const block = (ArenaBlock *)(start + padding);
  *block = (ArenaBlock){.older = arena->newest, .start = start};
  if (arena->newest) {
    arena->newest->newer = block;
  }
  arena->newest = block;
  return block + 1;
}

static bool is_shared(size_t bytes) {
  return SHARES_BLOCKS && bytes < LONG_ARRAY;
}

static void *allocate(Arena *arena, size_t bytes, bool is_zeroed) {
  if (!is_shared(bytes)) {
    return add_block(arena, bytes, is_zeroed);
  }
  const size_t slack = slack_of(bytes);
  size_t start = (arena->used + slack) & ~slack;
  if (start + bytes >= arena->room) {
    arena->room =
        arena->room == 0 ? FIRST_SHARED : arena->room * (arena->room < LAST_SHARED ? 2 : 1);
    arena->shared = add_block(arena, arena->room, true);
    start = 0;
  }
  arena->used = start + bytes;
  return arena->shared + start;
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
  return allocate(arena, bytes_of(count, size), true);
}

void *arena_reserve(Arena *arena, size_t count, size_t size) {
  return allocate(arena, bytes_of(count, size), false);
}

void *arena_copy(Arena *arena, const void *source, size_t count, size_t size) {
  void *const copy = arena_reserve(arena, count, size);
  return count > 0 ? memcpy(copy, source, count * size) : copy;
}

void arena_defer(Arena *arena, void (*release)(void *), void *object) {
  *(void **)add_block(arena, sizeof object, false) = object;
  arena->newest->release = release;
}

void *arena_make_room(Arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
  if (items && count < *capacity) {
    return items;
  }
  const bool has_own_block = items && !is_shared(*capacity * size);
  *capacity = count < 2 ? 2 : 2 * count;
  void *const larger = arena_allocate(arena, *capacity, size);
  if (items) {
    memcpy(larger, items, count * size);
  }
  if (has_own_block) {
    const ArenaBlock *const outgrown = (ArenaBlock *)items - 1;
    outgrown->newer->older = outgrown->older;
    if (outgrown->older) {
      outgrown->older->newer = outgrown->newer;
    }
    free(outgrown->start);
  }
  return larger;
}

void arena_free(Arena *arena) {
  while (arena->newest) {
    ArenaBlock *const block = arena->newest;
    arena->newest = block->older;
    if (block->release) {
      block->release(*(void **)(block + 1));
    }
    free(block->start);
  }
  *arena = (Arena){0};
}
