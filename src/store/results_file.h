/* Results as an HDF5 file. docs/storage.md gives the layout. */
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "base/table.h"

enum { RESULTS_FORMAT_VERSION = 1 };

/* Optional: starts HDF5, which takes a tenth of a small study's time. */
void results_file_prepare(void);

/* Writes a new file and syncs it. Each table has a checksum. Equal results give equal bytes. */
bool results_file_write(const Results *results, const uint64_t *checksums, const char *path,
                        Error *error);

/* Refuses a file that is damaged, of a newer format, or not from this program. */
bool results_file_read(Arena *arena, const char *path, Results *results, Error *error);

/* That table, if the file has it undamaged and with that checksum; else NULL. */
const Table *results_file_read_table(Arena *arena, const char *path, const char *name,
                                     uint64_t checksum);

/* 0 if the file has no such table. */
uint64_t results_file_checksum(const char *path, const char *table_name);

/* Whether the file's checksums are those. It reads no cell. */
bool results_file_holds(const char *path, const Results *results, const uint64_t *checksums);

/* A large table is worth the time that it takes to store it tightly. */
bool results_table_is_large(const Table *table);

/* Of a table's names and cells. HDF5 checks its own structure, but not the data. */
uint64_t results_table_checksum(const Table *table);

/* Adds a column's name and cells to several fingerprints in one pass. A table's checksum is the low
   half of one that has had all of its columns. */
void results_hash_column(Hash *hashes, size_t count, const Column *column, size_t row_count);

/* Reads only the path of the study, which is "" if unknown. Refuses only a newer format. */
bool results_file_read_study_path(Arena *arena, const char *path, const char **study_path,
                                  Error *error);
