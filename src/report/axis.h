/* The range and the ticks of an axis. */
#pragma once

#include "report/chart.h"

/* gnuplot's arithmetic overflows well before a double does. */
static const double AXIS_LARGEST = 1e150;

/* Has the figure's own label and scale where it gives them. */
Axis axis_create(const FigureAxis *wish, const char *label, bool is_log);

/* Gives these panels the same ranges: the figure's own, or else ones that fit their points. */
void axis_fit(const Figure *figure, Panel *panels, size_t count);

/* The same, but on an axis where that would flatten a panel or cut most of it off, each gets a
   range of its own. */
void axis_fit_panels(const Figure *figure, Panel *panels, size_t count);

/* 0 at the low end and 1 at the high end; not finite for a value that has no place. */
double axis_share(const Axis *axis, double value);
double axis_value(const Axis *axis, double share);

/* A point in such shares of the panel's axes. */
Point axis_place(const Panel *panel, Point point);

static inline bool axis_is_in_view(Point place) {
  return place.x >= 0 && place.x <= 1 && place.y >= 0 && place.y <= 1;
}

/* Its label is `digits`, times ten to `power` unless that is 0. Either part may be missing. */
typedef struct {
  double value;
  char digits[32];
  int power;
  bool is_minor;
} Tick;

/* What the labels of evenly spaced ticks have in common is said once: each stands for `offset` plus
   itself times ten to `power`. */
typedef struct {
  LIST(Tick);
  double offset;
  int power;
} Ticks;

/* With at most `most` labels. */
Ticks axis_ticks(Arena *arena, const Axis *axis, size_t most);

/* With what these ticks have in common, as in "(Energy − 2) / 10⁻⁹". */
const char *axis_label(Arena *arena, const Axis *axis, Ticks ticks);
