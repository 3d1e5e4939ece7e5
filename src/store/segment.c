#include "store/segment.h"

#include "base/disk.h"
#include "base/stopwatch.h"
#include "store/owner.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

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
  writer->descriptor =
      open(segment_path(writer, "open"), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  writer->stem = writer->descriptor >= 0 ? writer->stem : NULL;
  return writer->stem;
}

bool segment_append(SegmentWriter *writer, const JournalEntry *entry) {
  if (!segment_start(writer)) {
    return false;
  }
  for (size_t done = 0; done < entry->head.size;) {
    const ssize_t written =
        write(writer->descriptor, (const char *)entry + done, entry->head.size - done);
    if (written < 0) {
      return false;
    }
    done += (size_t)written;
  }
  return true;
}

bool segment_sync(SegmentWriter *writer) {
  const bool is_synced = !writer->stem || fdatasync(writer->descriptor) == 0;
  writer->synced_at = seconds_on(CLOCK_MONOTONIC);
  return is_synced;
}

void segment_stop(SegmentWriter *writer, const char *state) {
  if (!writer->stem) {
    return;
  }
  close(writer->descriptor);
  if (state) {
    rename(segment_path(writer, "open"), segment_path(writer, state));
  } else {
    unlink(segment_path(writer, "open"));
  }
  writer->stem = NULL;
}
