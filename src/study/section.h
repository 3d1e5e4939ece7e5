/* Reads a section's entries against the declarations of its keys. */
#pragma once

#include "base/hash.h"
#include "base/key.h"
#include "base/selection.h"
#include "study/ini.h"
#include "study/names.h"

/* Completes the scheme of a [scheme NAME] section (study/user_scheme_kinds.h). */
typedef struct SchemeSection SchemeSection;
typedef bool SchemeReader(const SchemeSection *from);

/* What reading any section may need from the rest of the study. */
typedef struct {
  Scope constants;
  const char *folder;
  double end_time;              /* to round a selected `dt` as runs round theirs; 0 if it varies */
  TextList schemes;             /* the names that a selection may use */
  TextList swept;               /* the keys that have columns of their own */
  LIST(const Key *) swept_keys; /* their declarations */
  const Key *mesh_key;          /* the model's, since a command takes any text; may be NULL */
  const Key *model_keys;
  const Section *columns; /* [columns], which may be empty */
  SchemeReader *read_command;
} Context;

typedef LIST(Value) ValueList;

/* Reads each item of the entry as one value of the key, as a sweep does. */
bool value_read_each(Arena *arena, const Key *key, const Entry *entry, const Context *context,
                     ValueList *values, Error *error);

/* The value of a key that its section leaves out. */
bool value_read_fallback(Arena *arena, const Key *key, const Section *section,
                         const Context *context, Value *value, Error *error);

/* Checks one entry against its key. */
bool value_read(Arena *arena, const Key *key, const Entry *entry, const Context *context,
                Value *value, Error *error);

/* Gives every key its value or its fallback; refuses unknown, repeated and missing keys. Where
   `selection` is not NULL, entries for `scheme`, `mesh`, `dt`, `steps`, `tolerance` and swept keys
   become its filters. */
bool section_read(Arena *arena, const Section *section, const Key *keys, const Context *context,
                  Settings *settings, Selection *selection, Error *error);

/* The first step of that: the entry of each key, or NULL. */
bool section_match(Arena *arena, const Section *section, const Key *keys, const Context *context,
                   const Entry ***entries, Selection *selection, Error *error);

/* Refuses the second entry of one key. */
bool entry_refuse_repeat(const Entry *entry, const Entry *first, Error *error);

/* Files each entry's position under its key as typed, and refuses a key that stands twice. */
bool section_index_keys(Arena *arena, const Section *section, HashIndex *index, Error *error);

/* The two halves of reading a selection, for a section whose other keys are not fixed. */
bool entry_is_filter(const Entry *entry, const Context *context);
bool filter_read(Arena *arena, const Entry *entry, const Context *context, Filter *filter,
                 Error *error);
