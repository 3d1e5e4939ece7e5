#include "store/segment.h"

#include "base/disk.h"
#include "base/stopwatch.h"
#include "store/owner.h"

#include <inttypes.h>
#include <sys/random.h>
#include <unistd.h>

enum { BUFFER_BYTES = 256 << 10 };

const char *segment_path(const SegmentWriter *writer, const char *state) {
  return text_format(writer->arena, "%s.%s", writer->stem, state);
}

bool segment_start(SegmentWriter *writer) {
  if (writer->stem) {
    return true;
  }
  uint64_t random = 0;
  if (!disk_make_folders(writer->folder) || getrandom(&random, sizeof random, 0) < 0) {
    return false;
  }
  writer->stem = text_format(writer->arena, "%s/%017.0f-%s-%016" PRIx64, writer->folder,
                             1e6 * seconds_on(CLOCK_REALTIME), owner_tag(writer->arena), random);
  writer->synced_at = seconds_on(CLOCK_MONOTONIC);
  writer->file = fopen(segment_path(writer, "open"), "wbxe");
  if (!writer->file) {
    writer->stem = NULL;
    return false;
  }
  return setvbuf(writer->file, NEW(writer->arena, char, BUFFER_BYTES), _IOFBF, BUFFER_BYTES) == 0;
}

bool segment_append(SegmentWriter *writer, const JournalEntry *entry) {
  return segment_start(writer) && fwrite(entry, entry->head.size, 1, writer->file) == 1;
}

bool segment_flush(SegmentWriter *writer) {
  return !writer->stem || (fflush(writer->file) == 0 && !ferror(writer->file));
}

bool segment_sync(SegmentWriter *writer) {
  const bool is_synced =
      !writer->stem || (segment_flush(writer) && fdatasync(fileno(writer->file)) == 0);
  writer->synced_at = seconds_on(CLOCK_MONOTONIC);
  return is_synced;
}

void segment_stop(SegmentWriter *writer, const char *state) {
  if (!writer->stem) {
    return;
  }
  fclose(writer->file);
  if (state) {
    rename(segment_path(writer, "open"), segment_path(writer, state));
  } else {
    unlink(segment_path(writer, "open"));
  }
  writer->stem = NULL;
}
