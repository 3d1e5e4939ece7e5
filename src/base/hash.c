#include "base/hash.h"

#include <string.h>

/* Most of what is hashed is a few bytes long. */
#define XXH_INLINE_ALL
#include <xxhash.h>

Hash hash_digest(const void *bytes, size_t size) {
  const XXH128_hash_t digest = XXH3_128bits(bytes, size);
  return (Hash){digest.low64, digest.high64};
}

Hash hash_join(Hash hash, Hash digest) {
  const Hash parts[] = {hash, digest};
  const XXH128_hash_t joined = XXH3_128bits(parts, sizeof parts);
  return (Hash){joined.low64, joined.high64};
}

Hash hash_bytes(Hash hash, const void *bytes, size_t size) {
  return hash_join(hash, hash_digest(bytes, size));
}

Hash hash_text(Hash hash, const char *text) {
  return hash_bytes(hash, text, strlen(text));
}

Hash hash_number(Hash hash, double number) {
  return hash_bytes(hash, &number, sizeof number);
}

bool hash_equal(Hash first, Hash second) {
  return first.low == second.low && first.high == second.high;
}

typedef struct HashSlot {
  Hash key;
  size_t position_plus_one; /* so that zeroed memory is empty */
} HashSlot;

static HashSlot *slot_for(const HashIndex *index, Hash key) {
  size_t at = key.low & (index->capacity - 1);
  while (index->slots[at].position_plus_one && !hash_equal(index->slots[at].key, key)) {
    at = (at + 1) & (index->capacity - 1);
  }
  return &index->slots[at];
}

size_t hash_index_find(const HashIndex *index, Hash key) {
  return index->capacity ? slot_for(index, key)->position_plus_one - 1 : HASH_ABSENT;
}

size_t hash_index_add(Arena *arena, HashIndex *index, Hash key, size_t position) {
  if (2 * index->count >= index->capacity) {
    const HashIndex outgrown = *index;
    index->capacity = outgrown.capacity ? 2 * outgrown.capacity : 16;
    index->slots = NEW(arena, HashSlot, index->capacity);
    for (size_t i = 0; i < outgrown.capacity; i++) {
      if (outgrown.slots[i].position_plus_one) {
        *slot_for(index, outgrown.slots[i].key) = outgrown.slots[i];
      }
    }
  }
  HashSlot *const slot = slot_for(index, key);
  if (!slot->position_plus_one) {
    *slot = (HashSlot){key, position + 1};
    index->count++;
  }
  return slot->position_plus_one - 1;
}

bool hash_index_append(Arena *arena, HashIndex *index, Hash key) {
  const size_t next = index->count;
  return hash_index_add(arena, index, key, next) == next;
}
