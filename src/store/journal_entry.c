#include "store/journal_entry.h"

#include <string.h>

Hash journal_entry_checksum(const JournalEntry *entry) {
  return hash_bytes((Hash){0}, (const char *)entry + sizeof entry->checksum,
                    entry->size - sizeof entry->checksum);
}

JournalEntry *journal_entry_pack(Arena *arena, Hash key, const Record *record) {
  const char *const names = record->column_names ? record->column_names : "";
  const size_t message_size = strlen(record->message) + 1;
  size_t number_count = (message_size + strlen(names)) / sizeof(double) + 1;
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    number_count += record->arrays[i].count;
  }
  const size_t size = sizeof(JournalEntry) + number_count * sizeof(double);
  JournalEntry *const entry = arena_allocate(arena, size, 1);
  entry->key = key;
  entry->size = size;
  entry->outcome = record->outcome;
  double *numbers = (double *)(entry + 1);
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    const Array array = record->arrays[i];
    entry->counts[i] = array.count;
    if (array.count > 0) {
      numbers = mempcpy(numbers, array.values, array.count * sizeof(double));
    }
  }
  memcpy(mempcpy(numbers, record->message, message_size), names, strlen(names) + 1);
  entry->checksum = journal_entry_checksum(entry);
  return entry;
}

static bool is_sound(const JournalEntry *entry) {
  uint64_t numbers_left = (entry->size - sizeof *entry) / sizeof(double);
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    if (entry->counts[i] >= numbers_left) {
      return false;
    }
    numbers_left -= entry->counts[i];
  }
  return ((const char *)entry)[entry->size - 1] == '\0' &&
         (unsigned)entry->outcome.status <= STATUS_FAILED &&
         hash_equal(entry->checksum, journal_entry_checksum(entry));
}

const JournalEntry *journal_entry_read(Arena *arena, FILE *file, uint64_t *bytes_left) {
  JournalEntry head;
  if (fread(&head, sizeof head, 1, file) != 1 || head.size <= sizeof head ||
      head.size > *bytes_left) {
    return NULL;
  }
  *bytes_left -= head.size;
  JournalEntry *const entry = arena_allocate(arena, head.size, 1);
  memcpy(entry, &head, sizeof head);
  return fread(entry + 1, head.size - sizeof head, 1, file) == 1 && is_sound(entry) ? entry : NULL;
}

Record journal_entry_unpack(const JournalEntry *entry) {
  Record record = {.outcome = entry->outcome};
  const double *numbers = (const double *)(entry + 1);
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    record.arrays[i] = (Array){entry->counts[i] > 0 ? numbers : NULL, entry->counts[i]};
    numbers += entry->counts[i];
  }
  record.message = (const char *)numbers;
  const char *const names = record.message + strlen(record.message) + 1;
  record.column_names = names < (const char *)entry + entry->size ? names : NULL;
  return record;
}
