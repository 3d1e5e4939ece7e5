/* Only the heads of entries are read until a run is asked for, so unused runs cost a call little.
 */
#include "store/journal_state.h"

#include "base/disk.h"
#include "base/file.h"
#include "base/stopwatch.h"
#include "store/owner.h"
#include "store/results_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SECONDS_BETWEEN_SYNCS = 2, MOST_LISTINGS = 8 };

static Hash key_of(const Journal *journal, const Run *run) {
  return hash_bytes(run_hash(run), &journal->build, sizeof(Hash));
}

static Known *known_as(const Journal *journal, Hash key) {
  const size_t position = hash_index_find(&journal->index, key);
  return position == HASH_ABSENT ? NULL : &journal->known.items[position];
}

static void note_entry(Journal *journal, Segment *segment, Known found) {
  segment->size += whole_size(&found.head);
  if (hash_index_append(journal->arena, &journal->index, found.head.key)) {
    LIST_PUSH(journal->arena, journal->known, found);
    return;
  }
  Known *const known = known_as(journal, found.head.key);
  if (known->segment < found.segment && journal->segments.items[known->segment].has_gone) {
    found.record = known->record;
    found.is_superseded = known->is_superseded;
    *known = found;
  }
}

/* Whether its writer has ended is asked first, so that no entry comes after those listed. */
static void list_whole(Journal *journal, int file, Segment *segment) {
  segment->is_closed = text_ends_with(segment->path, "closed") ||
                       (text_ends_with(segment->path, "open") &&
                        owner_has_ended(journal->arena, basename(segment->path)));
  struct stat status = {0};
  fstat(file, &status);
  for (Known found = {.segment = journal->segments.count};
       journal_head_read(file, found.offset, (uint64_t)status.st_size, &found.head);
       found.offset += found.head.size) {
    note_entry(journal, segment, found);
  }
}

static void list_thin(Journal *journal, int file, Segment *segment) {
  const Thin thin = thin_read(journal->arena, file);
  segment->lender_checksum = thin.checksum;
  for (size_t i = 0; i < thin.entries.count; i++) {
    const JournalEntry *const entry = thin.entries.items[i];
    note_entry(journal, segment, (Known){entry->head, journal->segments.count, .thin = entry});
  }
}

/* False if the file has gone since it was listed. A damaged tail is passed over. */
static bool list_segment(Journal *journal, const char *path) {
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    return errno != ENOENT;
  }
  struct stat status = {0};
  fstat(file, &status);
  Segment segment = {.path = path, .age = time(NULL) - status.st_mtime};
  (text_ends_with(path, THIN_STATE) ? list_thin : list_whole)(journal, file, &segment);
  LIST_PUSH(journal->arena, journal->segments, segment);
  close(file);
  return true;
}

/* Newest first. A file that has gone was renamed or tidied away, and a new listing shows to where.
 */
static void list_segments(Journal *journal) {
  Arena *const arena = journal->arena;
  for (size_t i = 0; i < journal->segments.count; i++) {
    journal->segments.items[i].has_gone = !disk_has(journal->segments.items[i].path);
  }
  bool is_complete = false;
  for (int listing = 0; listing < MOST_LISTINGS && !is_complete; listing++) {
    const TextList names = disk_list(arena, journal->writer.folder);
    is_complete = true;
    for (size_t i = names.count; i-- > 0;) {
      if (!thin_is_lender_path(names.items[i]) &&
          hash_index_append(arena, &journal->listed_names, hash_text((Hash){0}, names.items[i]))) {
        is_complete &=
            list_segment(journal, path_from(arena, journal->writer.folder, names.items[i]));
      }
    }
  }
}

Journal *journal_open(Arena *arena, const char *folder, const char *results_path, Hash build) {
  Journal *const journal = NEW(arena, Journal, 1);
  *journal = (Journal){.arena = arena,
                       .entries = {.arena = arena},
                       .build = build,
                       .results_path = results_path,
                       .reader = -1,
                       .writer = {.arena = arena, .folder = folder}};
  list_segments(journal);
  return journal;
}

static void close_reader(Journal *journal) {
  if (journal->reader >= 0) {
    close(journal->reader);
  }
  journal->reader = -1;
}

void journal_close(Journal *journal) {
  segment_stop(&journal->writer, "closed");
  close_reader(journal);
}

static bool open_reader(Journal *journal, size_t segment) {
  if (journal->reader < 0 || journal->open_segment != segment) {
    close_reader(journal);
    journal->open_segment = segment;
    journal->reader = open(journal->segments.items[segment].path, O_RDONLY | O_CLOEXEC);
  }
  return journal->reader >= 0;
}

/* The link is made before the results file is replaced, so in this order one of them is found. */
static const Table *lender_of(Journal *journal, Segment *segment) {
  for (int place = 0; place < 2 && !segment->lender && !segment->is_lender_sought; place++) {
    segment->lender = results_file_read_table(
        journal->arena,
        place == 0 ? journal->results_path : thin_lender_path(journal->arena, segment->path),
        LENDER_TABLE, segment->lender_checksum);
  }
  segment->is_lender_sought = true;
  return segment->lender;
}

static bool reach(Journal *journal, const Known *known) {
  return known->thin ? lender_of(journal, &journal->segments.items[known->segment]) != NULL
                     : open_reader(journal, known->segment);
}

const Record *journal_read(Journal *journal, Slab *slab, const Known *known) {
  if (!reach(journal, known)) {
    return NULL;
  }
  const JournalEntry *const entry =
      known->thin ? known->thin
                  : journal_entry_read(slab, journal->reader, known->offset, &known->head);
  return entry ? journal_entry_unpack(slab->arena, entry,
                                      journal->segments.items[known->segment].lender)
               : NULL;
}

static bool has_just_gone(const Segment *segment) {
  return !segment->has_gone && !disk_has(segment->path);
}

const Record *journal_find(Journal *journal, const Run *run) {
  const Hash key = key_of(journal, run);
  Known *known = known_as(journal, key);
  if (!known || known->is_superseded) {
    return NULL;
  }
  if (!known->record) {
    if (!reach(journal, known) && has_just_gone(&journal->segments.items[known->segment])) {
      list_segments(journal);
      known = known_as(journal, key);
    }
    known->record = journal_read(journal, &journal->entries, known);
    journal->segments.items[known->segment].used_size +=
        known->record ? whole_size(&known->head) : 0;
  }
  return known->record;
}

static bool give_up(const Journal *journal, Error *error) {
  return GIVE_UP(error, "cannot keep runs in %s: %s", journal->writer.folder, strerror(errno));
}

bool journal_prepare(Journal *journal, Error *error) {
  return segment_start(&journal->writer) || give_up(journal, error);
}

const Record *journal_keep(Journal *journal, const Run *run, const Record *record, double seconds,
                           Error *error) {
  const JournalHead head = {.key = key_of(journal, run), .seconds = seconds};
  const JournalEntry *const entry =
      journal_entry_pack(&journal->entries, head, record, &(Loans){0});
  const Record *const kept = journal_entry_unpack(journal->arena, entry, NULL);
  if (record->outcome.is_reusable) {
    if (!segment_append(&journal->writer, entry)) {
      give_up(journal, error);
      return NULL;
    }
    Known *const older = known_as(journal, head.key);
    if (older) {
      older->is_superseded = true;
    }
    LIST_PUSH(journal->arena, journal->written, (Known){entry->head, .record = kept});
  }
  return kept;
}

/* A write outlives a killed process. A sync also outlives a power cut, but takes longer than
   many a run, so it is spared where little work is at stake. */
bool journal_flush(Journal *journal, double seconds, Error *error) {
  SegmentWriter *const writer = &journal->writer;
  const double at_stake = fmax(seconds_on(CLOCK_MONOTONIC) - writer->synced_at, seconds);
  return (at_stake < SECONDS_BETWEEN_SYNCS ? segment_flush(writer) : segment_sync(writer)) ||
         give_up(journal, error);
}
