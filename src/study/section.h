/* Reads a section's entries against the declarations of its keys. */
#pragma once

#include "base/key.h"
#include "base/selection.h"
#include "study/ini.h"

/* What reading any section may need from the rest of the study. */
typedef struct {
  Scope constants;
  const char *folder;
  double end_time;  /* to round a selected `dt` as runs round theirs; 0 if it varies */
  TextList schemes; /* the names that a selection may use */
  TextList swept;   /* the keys that have columns of their own */
} Context;

/* Checks one entry against its key. */
bool value_read(Arena *arena, const Key *key, const Entry *entry, const Context *context,
                Value *value, Error *error);

/* Gives every key its value or its fallback; refuses unknown, repeated and missing keys. Where
   `selection` is not NULL, entries for `scheme`, `mesh`, `dt`, `steps`, `tolerance` and swept keys
   become its filters. */
bool section_read(Arena *arena, const Section *section, const Key *keys, const Context *context,
                  Settings *settings, Selection *selection, Error *error);

/* The two halves of that, for a section whose other keys are not fixed. */
bool entry_is_filter(const Entry *entry, const Context *context);
bool filter_read(Arena *arena, const Entry *entry, const Context *context, Filter *filter,
                 Error *error);
