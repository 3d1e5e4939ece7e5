/* Finished runs, kept at once, so that a later call goes on where this one stopped. Each process
   appends to a file of its own, so calls and shards share a folder without locks. */
#pragma once

#include "run/run.h"

typedef struct Journal Journal;

/* Reads what earlier calls kept in `folder`, which need not exist. Only runs that were kept under
   the same `build` are found, and none if `is_fresh`. The arena owns the journal and its records.
 */
Journal *journal_open(Arena *arena, const char *folder, Hash build, bool is_fresh);

/* Optional, before runs start: finds out at once if they could not be kept. */
bool journal_prepare(Journal *journal, Error *error);

/* The newest record of that run, or NULL. */
const Record *journal_find(Journal *journal, const Run *run);

/* Gives a lasting copy of the record, and stores it if it is reusable. NULL if that failed. */
const Record *journal_keep(Journal *journal, const Run *run, const Record *record, Error *error);

/* Call it once results have been published from the records found and kept. When enough has piled
   up, it drops the runs of older results; never those of a call or shard that is unfinished. */
void journal_settle(Journal *journal);

/* Always call it last. */
void journal_close(Journal *journal);
