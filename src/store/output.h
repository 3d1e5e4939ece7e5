/* The output folder. New files are written into a staging folder and then moved into place, so
   that a crash leaves none half written. A manifest says which files are this program's. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define RESULTS_FILE_NAME "results.h5"

typedef struct {
  Arena *arena;
  const char *folder;
  const char *staging; /* empty at first: for the caller to fill */
  int lock;
} Output;

const char *output_journal_folder(Arena *arena, const char *folder);

/* The results file in `path` if that is an output folder, and else `path` itself. */
const char *output_results_file(Arena *arena, const char *path);

/* Writes nothing. Refuses a folder that could not be made, or that holds results of a newer
   format. With a `study_path`, also one that holds the results of another study that exists. */
bool output_check(const char *folder, const char *study_path, Error *error);

/* Waits for any other call that is writing there. After true, call output_close. */
bool output_open(Arena *arena, const char *folder, Output *output, Error *error);

/* Moves the staged files into the folder. New results replace all that was made from the old. */
bool output_publish(const Output *output, Error *error);

void output_close(const Output *output);
