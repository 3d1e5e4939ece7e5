/* What stands on the page of a chart, in points from its top left corner, and how text gets
   there. */
#pragma once

#include "report/axis.h"

/* In sizes of the type: the height of a line, and the least space beside text. */
static const double LINE = 1.3, EDGE = 0.4;

/* Of captions and crowded legends, as a share of the usual size. */
static const double SMALL_TYPE = 0.875;

enum { POINTS_IN_AN_INCH = 72 };

enum { NOTE_COLOUR = 0x404040 };

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT, ALIGN_UPRIGHT } Alignment;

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
  double label_width; /* what the upright label takes */
} Box;

typedef struct {
  double width, height;
  LIST(Box) boxes; /* one for each panel */
  LIST(Label) labels;
  LIST(Swatch) swatches;
} Page;

/* In sizes of the type, and 0 for NULL. */
double page_text_width(const char *text);

/* Sets lines no wider than `room` from `label.y` downwards, or upright ones from `label.x` to the
   right, and gives the depth that they take. */
double page_add_text(Arena *arena, Page *page, Label label, double room);
