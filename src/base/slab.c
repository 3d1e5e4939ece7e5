#include "base/slab.h"

#include <sys/mman.h>
#include <sys/param.h>

enum { FROM_ARENA = 4 << 20, LEAST_MAPPED = 16 << 20 };

typedef struct {
  void *start;
  size_t size;
} Mapping;

static void unmap(void *object) {
  const Mapping *const mapping = object;
  munmap(mapping->start, mapping->size);
}

static void map_more(Slab *slab, size_t size) {
  Mapping *const mapping = NEW(slab->arena, Mapping, 1);
  *mapping =
      (Mapping){mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), size};
  if (mapping->start == MAP_FAILED) {
    exit_out_of_memory();
  }
  arena_defer(slab->arena, unmap, mapping);
  madvise(mapping->start, size, MADV_HUGEPAGE);
  slab->next = mapping->start;
  slab->room = size;
}

void *slab_allocate(Slab *slab, size_t size) {
  size = roundup(size, sizeof(double));
  slab->total += size;
  if (slab->total <= FROM_ARENA || size == 0) {
    return arena_allocate(slab->arena, size, 1);
  }
  if (size > slab->room) {
    map_more(slab, MAX(size, LEAST_MAPPED));
  }
  slab->room -= size;
  slab->next += size;
  return slab->next - size;
}
