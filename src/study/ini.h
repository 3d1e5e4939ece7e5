/* The syntax of a study file: sections of `key = value` entries that know their lines. */
#pragma once

#include "base/file.h"
#include "base/text.h"

typedef struct {
  const char *key; /* as typed */
  Place place;
  const char *text; /* the whole value, without its comment and its quotes */
  TextList items;   /* the same value cut at its commas, each item without its quotes */
} Entry;

typedef struct {
  const char *kind; /* `sweep` in [Sweep coarse], spelt one way */
  const char *name; /* `coarse` there, as typed; "" if there is none */
  Place place;
  LIST(Entry) entries;
} Section;

typedef struct {
  LIST(Section) sections;
} Ini;

/* `path` only names the text in messages. */
bool ini_parse(Arena *arena, const char *path, Bytes text, Ini *ini, Error *error);

/* Applies SECTION.KEY=VALUE, where a named section is `figure.NAME` or `figure NAME`. It replaces
   the entry or adds it, with its section if need be. `arena` is the one that parsed the text. */
bool ini_override(Arena *arena, Ini *ini, const char *assignment, Error *error);
