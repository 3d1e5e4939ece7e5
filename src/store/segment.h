/* One file of the journal. It is named TIME-OWNER-RANDOM.STATE, and is renamed as its state moves
   on: open     its process may still append to it, or was killed; closed   its process has ended,
   but no results hold its runs yet: a shard's, for example; settled  results were published from
   it; thin     likewise, and they hold its arrays (store/thin.h). */
#pragma once

#include "store/journal_entry.h"

#include <stdio.h>

/* Starts as {arena, folder}. The file is created when it is first needed. What fails sets errno. */
typedef struct {
  Arena *arena;
  const char *folder;
  const char *stem; /* its path without the state; NULL until then */
  FILE *file;
  double synced_at;
} SegmentWriter;

bool segment_start(SegmentWriter *writer);
bool segment_append(SegmentWriter *writer, const JournalEntry *entry);
bool segment_flush(SegmentWriter *writer);
bool segment_sync(SegmentWriter *writer);

/* Of a file that has been started. */
const char *segment_path(const SegmentWriter *writer, const char *state);

/* Closes any file, and gives it that state; NULL removes it. */
void segment_stop(SegmentWriter *writer, const char *state);
