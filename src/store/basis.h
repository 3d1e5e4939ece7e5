/* What the files of an output folder are made from. A file is current while that stays the same. */
#pragma once

#include "base/hash.h"

/* What else the files STEM.* and STEM-tex.* depend on. */
typedef struct {
  const char *stem;
  Hash settings;
  bool shows_times;
} Styling;

typedef struct {
  Hash common; /* the numbers, and the words that any file may show */
  Hash times;  /* that the runs took, which differ whenever they are done */
  LIST(Styling) stylings;
  uint64_t *checksums; /* of each table, for the results file */
} Basis;

/* What to note for a file of that name that is made now. */
Hash basis_stamp(const Basis *basis, const char *name);

bool basis_matches(const Basis *basis, const char *name, Hash stamp);
