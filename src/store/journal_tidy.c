/* Tidying replaces settled and thin files alone, so it never races with a writer. */
#include "store/journal_state.h"

#include "base/text.h"
#include "store/results_file.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  MOST_SETTLED_FILES = 32,
  MOST_IDLE_BYTES = 16 << 20, /* that are let be, however cheap */
  COSTLY_LAST_SECONDS = 7 * 24 * 3600,
  ABANDONED_AFTER_SECONDS = 30 * 24 * 3600,
};

/* Work is costly if it took much longer than reading it back does, and long enough to be missed. */
static const double COSTLY_SECONDS_PER_BYTE = 1e-8, NOTICEABLE_SECONDS = 0.1;

/* People move and delete results files, so a run that took longer than this borrows nothing. */
static const double PRECIOUS_SECONDS_PER_BYTE = 1e-6;

static double costly_seconds(const JournalHead *head) {
  return head->seconds > COSTLY_SECONDS_PER_BYTE * (double)whole_size(head) ? head->seconds : 0;
}

static void settle_own_file(Journal *journal) {
  if (journal->writer.stem) {
    Segment own = {.path = segment_path(&journal->writer, "settled")};
    for (size_t i = 0; i < journal->written.count; i++) {
      journal->written.items[i].segment = journal->segments.count;
      LIST_PUSH(journal->arena, journal->known, journal->written.items[i]);
      own.used_size = own.size += journal->written.items[i].head.size;
    }
    LIST_PUSH(journal->arena, journal->segments, own);
  }
  segment_stop(&journal->writer, "settled");
}

static bool is_used(const Known *known) {
  return known->record && !known->is_superseded;
}

static bool is_to_be_thin(const Journal *journal, const Known *known) {
  if (journal->loans.count == 0) {
    return false;
  }
  const JournalHead head = journal_entry_measure(known->head, known->record, &journal->loans);
  return head.borrowed_size > 0 && head.size <= MOST_THIN_BYTES &&
         head.seconds <= PRECIOUS_SECONDS_PER_BYTE * (double)whole_size(&head);
}

static bool borrows_from_published(const Journal *journal, const Segment *segment) {
  return journal->loans.count > 0 && text_ends_with(segment->path, THIN_STATE) &&
         segment->lender_checksum == journal->checksum;
}

static void offer_loans(Journal *journal, const Table *runs) {
  if (!runs || !results_table_is_large(runs)) {
    return;
  }
  journal->loans = journal_entry_loans(journal->arena, runs);
  journal->checksum = results_file_checksum(journal->results_path, LENDER_TABLE);
  for (size_t i = 0; i < journal->known.count; i++) {
    const Known *const known = &journal->known.items[i];
    Segment *const segment = &journal->segments.items[known->segment];
    segment->can_borrow =
        segment->can_borrow || (is_used(known) && !borrows_from_published(journal, segment) &&
                                is_to_be_thin(journal, known));
  }
}

/* A closed file is settled once published results hold all of its runs. */
void journal_settle(Journal *journal, const Results *published) {
  settle_own_file(journal);
  offer_loans(journal, results_find(published, LENDER_TABLE));
  for (size_t i = 0; i < journal->known.count; i++) {
    const Known *const known = &journal->known.items[i];
    journal->segments.items[known->segment].costly_seconds +=
        known->is_superseded ? 0 : costly_seconds(&known->head);
  }
  for (size_t i = 0; i < journal->segments.count; i++) {
    Segment *const segment = &journal->segments.items[i];
    if (segment->is_closed && segment->used_size == segment->size) {
      const int stem_length = (int)(strrchr(segment->path, '.') - segment->path);
      const char *const settled =
          text_format(journal->arena, "%.*s.settled", stem_length, segment->path);
      segment->path = rename(segment->path, settled) == 0 ? settled : segment->path;
    }
    if (borrows_from_published(journal, segment)) {
      unlink(thin_lender_path(journal->arena, segment->path));
    }
    if (segment->used_size > 0) {
      utimensat(AT_FDCWD, segment->path, NULL, 0);
      segment->age = 0;
    }
  }
}

/* A file of costly runs that are all unused is left as it is, to grow old. */
static bool is_replaceable(const Segment *segment) {
  const bool is_resting = segment->used_size == 0 && segment->age <= COSTLY_LAST_SECONDS &&
                          segment->costly_seconds >= NOTICEABLE_SECONDS;
  return !segment->has_gone && !is_resting &&
         (text_ends_with(segment->path, "settled") || text_ends_with(segment->path, THIN_STATE) ||
          segment->age > ABANDONED_AFTER_SECONDS);
}

bool journal_is_untidy(const Journal *journal) {
  uint64_t file_count = 0, used_size = 0, idle_size = 0;
  bool can_borrow = false;
  for (size_t i = 0; i < journal->segments.count; i++) {
    const Segment *const segment = &journal->segments.items[i];
    if (is_replaceable(segment)) {
      file_count++;
      used_size += segment->used_size;
      idle_size += segment->size - segment->used_size;
      can_borrow |= segment->can_borrow;
    }
  }
  return can_borrow || file_count > MOST_SETTLED_FILES || idle_size > MOST_IDLE_BYTES + used_size;
}

static bool copy_whole(SegmentWriter *writer, const Known *known, const Record *record) {
  Arena arena = {0};
  const bool is_copied = segment_append(
      writer, journal_entry_pack(&(Slab){.arena = &arena}, known->head, record, &(Loans){0}));
  arena_free(&arena);
  return is_copied;
}

static bool is_worth_resting(const Journal *journal, const Known *known) {
  const Segment *const segment = &journal->segments.items[known->segment];
  return !known->record && !known->is_superseded && is_replaceable(segment) &&
         segment->age <= COSTLY_LAST_SECONDS && costly_seconds(&known->head) > 0;
}

static bool copy_costly(Journal *journal, SegmentWriter *writer) {
  double seconds = 0;
  for (size_t i = 0; i < journal->known.count; i++) {
    const Known *const known = &journal->known.items[i];
    seconds += is_worth_resting(journal, known) ? known->head.seconds : 0;
  }
  bool is_copied = true;
  for (size_t i = 0; i < journal->known.count && is_copied && seconds >= NOTICEABLE_SECONDS; i++) {
    const Known *const known = &journal->known.items[i];
    Arena arena = {0};
    const Record *const record = is_worth_resting(journal, known)
                                     ? journal_read(journal, &(Slab){.arena = &arena}, known)
                                     : NULL;
    is_copied = !record || copy_whole(writer, known, record);
    arena_free(&arena);
  }
  return is_copied && segment_sync(writer);
}

static bool copy_used(const Journal *journal, SegmentWriter *whole, SegmentWriter *thinned) {
  Arena arena = {0};
  Slab entries = {.arena = &arena};
  Thin thin = {.checksum = journal->checksum};
  bool is_copied = true;
  for (size_t i = 0; i < journal->known.count && is_copied; i++) {
    const Known *const known = &journal->known.items[i];
    if (!is_used(known) || !is_replaceable(&journal->segments.items[known->segment])) {
      continue;
    }
    if (is_to_be_thin(journal, known)) {
      LIST_PUSH(&arena, thin.entries,
                journal_entry_pack(&entries, known->head, known->record, &journal->loans));
    } else {
      is_copied = copy_whole(whole, known, known->record);
    }
  }
  is_copied =
      is_copied && segment_sync(whole) && (thin.entries.count == 0 || thin_write(thinned, &thin));
  arena_free(&arena);
  return is_copied;
}

/* The old files go only once what is to stay is safe in new ones. */
void journal_tidy(Journal *journal) {
  if (!journal_is_untidy(journal)) {
    return;
  }
  SegmentWriter costly = journal->writer, whole = journal->writer, thin = journal->writer;
  const bool is_copied = copy_costly(journal, &costly) && copy_used(journal, &whole, &thin);
  segment_stop(&costly, is_copied ? "settled" : NULL);
  segment_stop(&whole, is_copied ? "settled" : NULL);
  segment_stop(&thin, is_copied ? THIN_STATE : NULL);
  for (size_t i = 0; i < journal->segments.count && is_copied; i++) {
    const Segment *const segment = &journal->segments.items[i];
    if (is_replaceable(segment)) {
      unlink(thin_lender_path(journal->arena, segment->path));
      unlink(segment->path);
    }
  }
}
