/* The output folder. New files are written into a staging folder and then moved into place, so
   that a crash leaves none half written. No byte of anyone else's is ever replaced or removed. */
#pragma once

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "store/basis.h"
#include "store/manifest.h"

#define RESULTS_FILE_NAME "results.h5"

typedef struct {
  Arena *arena;
  const char *folder;
  const char *staging; /* empty at first: for the caller to fill */
  int lock;
  Manifest made;
  bool has_manifest;
  TextList removed; /* by output_publish: the outdated files that nothing has replaced */
} Output;

const char *output_journal_folder(Arena *arena, const char *folder);

/* The results file in `path` if that is an output folder, and else `path` itself. */
const char *output_results_file(Arena *arena, const char *path);

/* Writes nothing. Refuses a folder that could not be made, or that holds results of a newer
   format. With a `study_path`, also one that holds the results of another study that exists. */
bool output_check(const char *folder, const char *study_path, Error *error);

/* Waits for any other call that is writing there. After true, call output_close. */
bool output_open(Arena *arena, const char *folder, Output *output, Error *error);

/* For a folder without a manifest. The staged files are what its results give, so those that it has
   count as made from them, as do the `likely` ones. Empties the staging folder. */
void output_adopt(Output *output, const Basis *basis, const TextList *likely);

/* The path of that file if it is as this program made it from these numbers; else NULL. */
const char *output_current_file(const Output *output, const char *name, const Basis *basis);

/* Whether the folder's results file holds just these results already. Then it is given a new date,
   as for `make`, and need not be written. */
bool output_keep_results(const Output *output, const Results *results, const Basis *basis);

/* Whether another call has put results with other numbers there. */
bool output_has_other_results(const Output *output, const Basis *basis);

/* Moves the staged files into the folder. If they are the folder's `own` results or made from them,
   outdated files are removed. */
bool output_publish(Output *output, const Basis *basis, bool are_own, Error *error);

void output_close(const Output *output);

/* Renames any file at `path` to PATH.~N~, and says so. */
bool output_set_aside(Arena *arena, const char *path, Error *error);
