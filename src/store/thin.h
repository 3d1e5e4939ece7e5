/* Thin files of the journal. Their entries borrow their arrays from the `runs` table of a results
   file, the lender. That is the folder's results.h5, and after new results have replaced it, a
   link beside the thin file. A thin file is gzip of that table's checksum and the entries. */
#pragma once

#include "store/segment.h"

#define THIN_STATE "thin"
#define LENDER_TABLE "runs"

/* Larger entries stay whole: they would be slow to deflate, and gain little. */
enum { MOST_THIN_BYTES = 16 << 10 };

typedef struct {
  uint64_t checksum; /* of the lender's table */
  LIST(const JournalEntry *) entries;
} Thin;

/* Fills the writer's file. */
bool thin_write(SegmentWriter *writer, const Thin *thin);

/* Takes the entries before any damage. */
Thin thin_read(Arena *arena, int file);

/* Where the lender of that thin file stays once it has been replaced. */
const char *thin_lender_path(Arena *arena, const char *thin_path);
bool thin_is_lender_path(const char *path);

/* Call it before the results file is replaced. On a disk without hard links, the runs that borrow
   from it are computed again when they are next needed. */
void thin_spare_lender(Arena *arena, const char *journal_folder, const char *results_path);
