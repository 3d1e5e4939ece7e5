/* Runs one of the user's programs, from its start to the end of its last child. */
#pragma once

#include "runner/command/printout.h"

typedef struct {
  const char *failure; /* NULL if it exited with 0, or was ended because the printout was full */
  const char *last_output, *last_errors; /* the end of each stream, on one line */
  double seconds;                        /* of processor time */
  bool could_not_start;
} Ending;

/* Feeds its standard output to the printout, unless that is NULL. NULL ends the words; the texts
   belong to `arena`. An interrupt, which the caller defers, ends the program. */
Ending command_process_run(Arena *arena, const char *const *words, const char *folder,
                           double timeout, Printout *printout);
