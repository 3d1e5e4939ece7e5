/* What journal.c and journal_tidy.c share. */
#pragma once

#include "store/journal.h"
#include "store/thin.h"

#include <time.h>

typedef struct {
  const char *path;
  uint64_t size, used_size; /* with all that its entries borrow */
  double costly_seconds;    /* of its runs that no newer record has superseded */
  time_t age;               /* since it was written, or last used for results */
  bool is_closed;           /* or its process was killed */
  bool has_gone;
  bool can_borrow; /* more than it does, from the results that were just published */

  /* Of a thin file. The lender is read when the first run is asked for. */
  uint64_t lender_checksum;
  const Table *lender;
  bool is_lender_sought;
} Segment;

typedef struct {
  JournalHead head;
  size_t segment;
  uint64_t offset;
  const JournalEntry *thin; /* in place of an offset */
  const Record *record;     /* set while it is in use */
  bool is_superseded;
} Known;

struct Journal {
  Arena *arena;
  Slab entries;
  Hash build;
  const char *results_path;
  LIST(Segment) segments;
  HashIndex listed_names;
  LIST(Known) known;
  HashIndex index;
  size_t open_segment;
  int reader; /* of that segment, or -1 */
  SegmentWriter writer;
  LIST(Known) written; /* they join `known` when the writer's file is settled */

  /* What the published results can lend. */
  Loans loans;
  uint64_t checksum;
};

static inline uint64_t whole_size(const JournalHead *head) {
  return head->size + head->borrowed_size;
}

/* NULL if it is damaged or gone. */
const Record *journal_read(Journal *journal, Slab *slab, const Known *known);
