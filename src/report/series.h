/* Which rows of a table become curves, in which panels, and what the legend calls them. */
#pragma once

#include "base/results.h"
#include "report/chart.h"

typedef struct {
  size_t row;
  const char *label;
  Pen pen;
  uint32_t scheme_colour; /* of which the pen may have a shade */
} Series;

typedef struct {
  const char *title; /* what its series have in common, or NULL */
  LIST(Series) series;
} Group;

typedef struct {
  LIST(Group) groups;
  size_t columns;      /* that keep like panels one under the other, or 0 */
  const char *caption; /* what was left out, or NULL */
} Grouping;

/* Each row is a single run, or stands for a whole ladder and so has no step. */
typedef enum { SERIES_OF_RUNS, SERIES_OF_LADDERS } SeriesOf;

/* Splits the rows into panels that stay readable. Of too many, an even spread is kept. `panels` is
   the figure's key of that name. */
Grouping series_group(Arena *arena, const Results *results, const Table *table, Rows rows,
                      SeriesOf of, const char *panels);
