/* A gnuplot process that runs scripts as they are handed to it. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Starts as {0}. */
typedef struct {
  pid_t process;
  int commands, messages;
} Gnuplot;

bool gnuplot_start(Gnuplot *gnuplot, Error *error);

/* Has it run `name`.gp in a folder, whose path is absolute. Does not wait. */
void gnuplot_run(const Gnuplot *gnuplot, const char *folder, const char *name);

/* Waits for its end. That gnuplot did not complain does not prove that it wrote its files. */
bool gnuplot_finish(Gnuplot *gnuplot, Error *error);
