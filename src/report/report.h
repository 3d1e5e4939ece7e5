/* Everything that people read, made from stored results alone. */
#pragma once

#include "study/presentation.h"

#include <stdio.h>

#define PAGE_NAME "report.html"

/* Around the figures of the page, also where it has none. */
#define PAGE_FIGURES_START "<!-- figures -->\n"
#define PAGE_FIGURES_END "<!-- end of figures -->\n"

/* Optional, before the runs of a study that will be drawn: starts gnuplot, so that it has loaded by
   the time that report_write needs it. Left unused, it ends with this program. */
void report_prepare(void);

/* Writes the tables, `report.html` and, if asked, the figures into an empty folder.
   When only the figures fail, all else has still been written, and no broken figure is left. */
bool report_write(const Results *results, const Presentation *presentation, const char *folder,
                  bool draws_figures, Error *error);

/* The summary for a terminal: runs, orders, verdicts and expectations. Short however many runs. */
void report_print(FILE *stream, const Results *results, const Presentation *presentation);

/* Only the failed expectations and runs, for --quiet. */
void report_print_failures(FILE *stream, const Results *results);
