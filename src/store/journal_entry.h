/* A record as bytes, and back. Only the build that wrote them reads them, so they are laid out as
   in memory. */
#pragma once

#include "base/hash.h"
#include "base/slab.h"
#include "run/record.h"

/* All that is read of an entry until it is needed. */
typedef struct {
  Hash checksum; /* of the rest of the entry */
  Hash key;
  uint64_t size;          /* of the whole entry */
  uint64_t borrowed_size; /* of the arrays that it leaves to a table */
  double seconds;         /* that the run was waited for */
} JournalHead;

/* The quantities follow, then the numbers of the arrays and of the quantities' samples, the
   message, the quantities' names, and zeros up to a multiple of 8 bytes. An array that the
   record or a table has already is left out, and a code for its place stands for its count. */
typedef struct {
  JournalHead head;
  Outcome outcome;
  uint64_t counts[ARRAY_COUNT], quantity_count;
} JournalEntry;

/* From an array, by its address, to the cell of a table that holds it. {0} lends nothing. */
typedef HashIndex Loans;
Loans journal_entry_loans(Arena *arena, const Table *lender);

/* Fills in the sizes that the entry would have. */
JournalHead journal_entry_measure(JournalHead head, const Record *record, const Loans *loans);

/* Takes the key and the seconds from `head`. */
JournalEntry *journal_entry_pack(Slab *slab, JournalHead head, const Record *record,
                                 const Loans *loans);

Hash journal_entry_checksum(const JournalEntry *entry);

/* For `head.size` bytes of unknown origin, which are more than a JournalEntry. */
bool journal_entry_is_sound(const JournalEntry *entry);

/* False where no whole entry can start. */
bool journal_head_read(int file, uint64_t offset, uint64_t file_size, JournalHead *head);

/* The entry that has that head, or NULL if it is damaged. */
const JournalEntry *journal_entry_read(Slab *slab, int file, uint64_t offset,
                                       const JournalHead *head);

/* The record points into the entry and the lender. NULL if it needs a cell that is not there. */
const Record *journal_entry_unpack(Arena *arena, const JournalEntry *entry, const Table *lender);
