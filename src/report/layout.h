/* Where everything of a chart stands on the page, in points from its top left corner. Legends and
   titles get room of their own outside the panels, so they cover no data. */
#pragma once

#include "report/axis.h"

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_UPRIGHT } Alignment;

/* One line of text; `y` is its middle. */
typedef struct {
  const char *text;
  double x, y, size;
  Alignment alignment;
  uint32_t colour;
  double tight_room; /* its room, if a wider font could overflow that; else 0 */
} Label;

/* The piece of line that stands before an entry of a legend. */
typedef struct {
  const LegendEntry *entry;
  double left, right, y;
} Swatch;

typedef struct {
  double left, right, top, bottom;
  Axis x, y; /* the panel's, widened where the chart keeps its shape */
  Ticks x_ticks, y_ticks;
} Box;

typedef struct {
  double width, height;
  LIST(Box) boxes; /* one for each panel */
  LIST(Label) labels;
  LIST(Swatch) swatches;
} Page;

Page layout_page(Arena *arena, const Figure *figure, const Chart *chart);
