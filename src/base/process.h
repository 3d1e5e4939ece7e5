/* Starts another program, with no shell in between. */
#pragma once

#include "base/text.h"

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
  const char *const *words; /* the program, looked up on PATH, and its arguments; NULL ends them */
  const char *folder;       /* where it starts */
  int streams[3];           /* descriptors for its input, output and errors; -1 for /dev/null */
  bool has_own_group;       /* so that it can be ended together with its children */
} ProcessStart;

/* Gives 0, or the errno value that says why the program did not start. */
int process_start(const ProcessStart *start, pid_t *process);

/* Hold starts while writing a program. A child that starts meanwhile has that file open until its
   own exec, and Linux runs no file that is open for writing. */
void process_hold_starts(void);
void process_allow_starts(void);

/* Waits for its end, and tells whether it exited with 0. */
bool process_succeeds(pid_t process);

/* The paths at which PATH has a program looked for, in order. None for a name with a slash. */
TextList process_search_places(Arena *arena, const char *program);
