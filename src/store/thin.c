#include "store/thin.h"

#include "base/disk.h"
#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

#define LENDER_SUFFIX ".h5"

/* The stream has a descriptor of its own to close. */
static gzFile open_stream(int file, const char *mode) {
  enum { BUFFER_BYTES = 128 << 10 };
  gzFile stream = gzdopen(fcntl(file, F_DUPFD_CLOEXEC, 0), mode);
  gzbuffer(stream, BUFFER_BYTES);
  return stream;
}

bool thin_write(SegmentWriter *writer, const Thin *thin) {
  if (!segment_start(writer)) {
    return false;
  }
  gzFile stream = open_stream(fileno(writer->file), "wb1");
  bool is_written = gzfwrite(&thin->checksum, sizeof thin->checksum, 1, stream) == 1;
  for (size_t i = 0; i < thin->entries.count && is_written; i++) {
    const JournalEntry *const entry = thin->entries.items[i];
    is_written = gzfwrite(entry, entry->head.size, 1, stream) == 1;
  }
  return gzclose(stream) == Z_OK && is_written && segment_sync(writer);
}

static const JournalEntry *read_entry(Arena *arena, gzFile stream) {
  JournalHead head;
  if (gzfread(&head, sizeof head, 1, stream) != 1 || head.size <= sizeof(JournalEntry) ||
      head.size > MOST_THIN_BYTES) {
    return NULL;
  }
  JournalEntry *const entry = arena_allocate(arena, head.size, 1);
  entry->head = head;
  const bool is_read =
      gzfread((char *)entry + sizeof head, head.size - sizeof head, 1, stream) == 1;
  return is_read && journal_entry_is_sound(entry) ? entry : NULL;
}

Thin thin_read(Arena *arena, int file) {
  gzFile stream = open_stream(file, "rb");
  Thin thin = {0};
  gzfread(&thin.checksum, sizeof thin.checksum, 1, stream);
  for (const JournalEntry *entry; (entry = read_entry(arena, stream));) {
    LIST_PUSH(arena, thin.entries, entry);
  }
  gzclose(stream);
  return thin;
}

const char *thin_lender_path(Arena *arena, const char *thin_path) {
  return text_format(arena, "%s" LENDER_SUFFIX, thin_path);
}

bool thin_is_lender_path(const char *path) {
  return text_ends_with(path, LENDER_SUFFIX);
}

/* A thin file that has its link already keeps it. */
void thin_spare_lender(Arena *arena, const char *journal_folder, const char *results_path) {
  const TextList names = disk_list(arena, journal_folder);
  for (size_t i = 0; i < names.count; i++) {
    const char *const path = path_from(arena, journal_folder, names.items[i]);
    if (text_ends_with(path, THIN_STATE)) {
      (void)!link(results_path, thin_lender_path(arena, path));
    }
  }
}
