#include "store/thin.h"

#include "base/disk.h"
#include "base/file.h"
#include "store/deflater.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define LENDER_SUFFIX ".h5"

/* No bytes end the stream. */
static bool deflate_into(FILE *file, struct isal_zstream *stream, const void *bytes, size_t size) {
  /* ISA-L declares its input mutable, and does not change it. */
  memcpy(&stream->next_in, &bytes, sizeof bytes);
  stream->avail_in = (uint32_t)size;
  stream->end_of_stream = size == 0;
  bool is_fine = true;
  while (is_fine &&
         (size > 0 ? stream->avail_in > 0 : stream->internal_state.state != ZSTATE_END)) {
    uint8_t block[MOST_THIN_BYTES];
    stream->next_out = block;
    stream->avail_out = sizeof block;
    is_fine = isal_deflate(stream) == COMP_OK;
    fwrite(block, 1, sizeof block - stream->avail_out, file);
  }
  return is_fine;
}

bool thin_write(SegmentWriter *writer, const Thin *thin) {
  Arena arena = {0};
  struct isal_zstream *const stream = deflater_create(&arena, IGZIP_GZIP);
  bool is_written = segment_start(writer) &&
                    deflate_into(writer->file, stream, &thin->checksum, sizeof thin->checksum);
  for (size_t i = 0; i < thin->entries.count && is_written; i++) {
    const JournalEntry *const entry = thin->entries.items[i];
    is_written = deflate_into(writer->file, stream, entry, entry->head.size);
  }
  is_written = is_written && deflate_into(writer->file, stream, "", 0);
  arena_free(&arena);
  return is_written && segment_sync(writer);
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
  enum { BUFFER_BYTES = 128 << 10 };
  gzFile stream = gzdopen(fcntl(file, F_DUPFD_CLOEXEC, 0), "rb");
  gzbuffer(stream, BUFFER_BYTES);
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
