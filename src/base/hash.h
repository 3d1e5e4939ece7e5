/* 128-bit fingerprints, and an index from them to positions in a list. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* Starts as {0}. */
typedef struct {
  uint64_t low, high;
} Hash;

/* Each gives the fingerprint of all that `hash` covered, followed by the new item. */
Hash hash_bytes(Hash hash, const void *bytes, size_t size);
Hash hash_text(Hash hash, const char *text);
Hash hash_number(Hash hash, double number);

/* The two halves of hash_bytes, for bytes that go into several fingerprints. */
Hash hash_digest(const void *bytes, size_t size);
Hash hash_join(Hash hash, Hash digest);

bool hash_equal(Hash first, Hash second);

/* Starts as {0}, and grows in one arena. */
typedef struct {
  struct HashSlot *slots;
  size_t count, capacity;
} HashIndex;

#define HASH_ABSENT SIZE_MAX

size_t hash_index_find(const HashIndex *index, Hash key);

/* The position filed under `key`, after filing `position` there if the key is new. */
size_t hash_index_add(Arena *arena, HashIndex *index, Hash key, size_t position);

/* Files a new key under the count of those before it. False if the key is there already. */
bool hash_index_append(Arena *arena, HashIndex *index, Hash key);
