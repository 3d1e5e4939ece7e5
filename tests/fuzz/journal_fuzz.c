/* Reads any bytes as a journal file, and uses every record that it accepts. */
#include "store/journal_entry.h"

#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* No fuzzer guesses a checksum, so the entries get right ones and the checks behind are reached. */
static void mend_checksums(Arena *arena, char *bytes, size_t size) {
  JournalHead head;
  for (size_t at = 0; size - at >= sizeof head; at += head.size) {
    memcpy(&head, bytes + at, sizeof head);
    if (head.size < sizeof head || head.size > size - at) {
      return;
    }
    const Hash checksum = journal_entry_checksum(arena_copy(arena, bytes + at, head.size, 1));
    memcpy(bytes + at, &checksum, sizeof checksum);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0) {
    return 0;
  }
  Arena arena = {0};
  Slab slab = {.arena = &arena};
  char *const bytes = arena_copy(&arena, data, size, 1);
  mend_checksums(&arena, bytes, size);
  const int file = memfd_create("journal", 0);
  size = (size_t)write(file, bytes, size);
  JournalHead head;
  for (uint64_t offset = 0; journal_head_read(file, offset, size, &head); offset += head.size) {
    const JournalEntry *const entry = journal_entry_read(&slab, file, offset, &head);
    const Record *const record = entry ? journal_entry_unpack(&arena, entry, NULL) : NULL;
    if (!record) {
      continue;
    }
    const JournalEntry *const again = journal_entry_pack(&slab, head, record, &(Loans){0});
    const Record *const same = journal_entry_unpack(&arena, again, NULL);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
      assert(same->arrays[i].count == record->arrays[i].count);
    }
    assert(strcmp(same->message, record->message) == 0);
    assert(strlen(STATUS_NAMES[record->outcome.status]) > 0);
  }
  close(file);
  arena_free(&arena);
  return 0;
}
