/* Whole files in and out. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

/* A zero byte follows the `size` bytes, so text can be read as a string. */
typedef struct {
  const char *data;
  size_t size;
} Bytes;

/* Reads an input file. One that is missing or over `limit` bytes is refused at `named_at`. */
bool file_read(Arena *arena, const char *path, uint64_t limit, Place named_at, Bytes *bytes,
               Error *error);

/* Opens `folder/name` for writing, or gives NULL. file_finish closes it and reports any failed
   write, so the writes in between need no checks. */
FILE *file_create(const char *folder, const char *name, Error *error);
bool file_finish(FILE *file, const char *name, Error *error);

/* The folder that holds `path`, and `path` as seen from `folder`. */
const char *path_folder(Arena *arena, const char *path);
const char *path_from(Arena *arena, const char *folder, const char *path);
