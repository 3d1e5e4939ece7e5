/* Finished runs, kept at once, so that a later call goes on where this one stopped. Each process
   appends to a file of its own, so calls and shards share a folder without locks. */
#pragma once

#include "run/run.h"

typedef struct Journal Journal;

/* Lists what earlier calls kept in `folder`, which need not exist. Only runs that were kept under
   the same `build` are found. Runs of a large study keep their samples in the results file alone.
   The arena owns the journal and its records. */
Journal *journal_open(Arena *arena, const char *folder, const char *results_path, Hash build);

/* Optional, before runs start: finds out at once if they could not be kept. */
bool journal_prepare(Journal *journal, Error *error);

/* The newest record of that run, or NULL. From then on it is in use. */
const Record *journal_find(Journal *journal, const Run *run);

/* Gives a lasting copy of the record, and stores it if it is reusable. NULL if that failed.
   `seconds` is how long it was waited for. */
const Record *journal_keep(Journal *journal, const Run *run, const Record *record, double seconds,
                           Error *error);

/* Call it after each run or ensemble, with the seconds of all of it. Only then are its runs safe.
 */
bool journal_flush(Journal *journal, double seconds, Error *error);

/* Call it once results have been published from the records found and kept, and before any other
   call can replace them. */
void journal_settle(Journal *journal, const Results *published);

/* After that: whether enough has piled up for journal_tidy to act. */
bool journal_is_untidy(const Journal *journal);

/* Drops runs that are not in use: the cheap ones, and those unused for a week. Never those of a
   call or shard that is unfinished. Drops the arrays that large results hold too. */
void journal_tidy(Journal *journal);

/* Always call it last. */
void journal_close(Journal *journal);
