/* The energy, trace and phase figures: a curve for each run, through its samples. */
#include "report/axis.h"
#include "report/series.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More stretches of time than this are finer than a printed line. */
enum { MOST_STRETCHES = 500, MOST_PATH_POINTS = 4000, MOST_DEFAULT_RUNS = 30 };

/* NAME_error is the distance of NAME, a number or a vector, from its initial value. */
static Array samples_of(Arena *arena, const Table *runs, size_t row, const Quantity *quantity) {
  const char *const suffix = strstr(quantity->name, "_error");
  if (!suffix) {
    return table_array(runs, text_format(arena, "sample_%s", quantity->name), row);
  }
  static const char *const PARTS[] = {"", "_x", "_y", "_z"};
  const size_t count = table_array(runs, "sample_time", row).count;
  double *const distances = NEW(arena, double, count);
  Array samples = {distances, 0};
  for (size_t p = 0; p < COUNT(PARTS); p++) {
    const int length = (int)(suffix - quantity->name);
    const Array part = table_array(
        runs, text_format(arena, "sample_%.*s%s", length, quantity->name, PARTS[p]), row);
    for (size_t i = 0; part.count == count && i < count; i++) {
      distances[i] = hypot(distances[i], part.values[i] - part.values[0]);
      samples.count = count;
    }
  }
  return samples;
}

/* Keeps the lowest and the highest sample of each stretch, so that a band keeps its width. */
static Points thin_over_time(Arena *arena, const double *x, const double *y, size_t count) {
  Points points = {0};
  const size_t stride = count > 2 * MOST_STRETCHES ? count / MOST_STRETCHES : 1;
  for (size_t first = 0; first < count; first += stride) {
    const size_t end = first + stride < count ? first + stride : count;
    size_t lowest = first, highest = first;
    for (size_t i = first; i < end; i++) {
      lowest = y[i] < y[lowest] ? i : lowest;
      highest = y[i] > y[highest] ? i : highest;
    }
    for (size_t i = first; i < end; i++) {
      if (i == lowest || i == highest || i == 0 || i == count - 1) {
        LIST_PUSH(arena, points, (Point){x[i], y[i], POINT_TAME});
      }
    }
  }
  return points;
}

static Points thin_evenly(Arena *arena, const double *x, const double *y, size_t count) {
  Points points = {0};
  for (size_t i = 0; i < count; i += 1 + count / MOST_PATH_POINTS) {
    LIST_PUSH(arena, points, (Point){x[i], y[i], POINT_TAME});
  }
  return points;
}

static Points run_points(Arena *arena, const Figure *figure, const Table *runs, size_t row) {
  const Array x = samples_of(arena, runs, row, figure->x.quantity);
  const Array y = samples_of(arena, runs, row, figure->y.quantity);
  size_t first = 0, end = x.count == y.count ? x.count : 0;
  if (end == 0) {
    return (Points){0};
  }
  if (!text_equal(figure->x.quantity->name, "time")) {
    return thin_evenly(arena, x.values, y.values, end);
  }
  while (figure->x.range && first + 1 < end && x.values[first + 1] < figure->x.range[0]) {
    first++;
  }
  while (figure->x.range && first + 1 < end && x.values[end - 2] > figure->x.range[1]) {
    end--;
  }
  return thin_over_time(arena, x.values + first, y.values + first, end - first);
}

static void add_run(Arena *arena, const Figure *figure, const Table *runs, const Series *series,
                    Panel *panel) {
  const size_t row = series->row;
  const char *const status = table_text(runs, "status", row);
  const bool is_ok = text_equal(status, "ok");
  const Points points = run_points(arena, figure, runs, row);
  if (!is_ok || text_equal(table_text(runs, "energy_trend", row), "growing")) {
    for (size_t i = 0; i < points.count; i++) {
      points.items[i].weight = POINT_WILD;
    }
  }
  panel_add(arena, panel, (Curve){DRAW_MARKED_LINE, series->pen, points},
            is_ok ? series->label
                  : text_format(arena, "%s (%s at t = %.4g)", series->label, status,
                                table_number(runs, "time", row)));
}

/* The length of the curve's line within view, in sides of the panel. */
static double ink_of(const Panel *panel, const Curve *curve) {
  double ink = 0;
  for (size_t i = 1; i < curve->points.count; i++) {
    const Point from = curve->points.items[i - 1], to = curve->points.items[i];
    const double length = hypot(axis_share(&panel->x, to.x) - axis_share(&panel->x, from.x),
                                axis_share(&panel->y, to.y) - axis_share(&panel->y, from.y));
    ink += length < 1.5 ? length : 0;
  }
  return ink;
}

/* A curve that fills a band goes behind the others, in a thin line without dashes. Samples too far
   apart to follow an orbit are not joined. */
static void calm_busy_curves(Arena *arena, const Figure *figure, Panel *panel) {
  const bool is_orbit = !text_equal(figure->x.quantity->name, "time");
  Curve *const curves = panel->curves.items;
  double *const inks = NEW(arena, double, panel->curves.count);
  for (size_t i = 0; i < panel->curves.count; i++) {
    Curve curve = curves[i];
    const double ink = ink_of(panel, &curve);
    if (is_orbit && curve.points.count > 100 && ink > 0.15 * (double)curve.points.count) {
      curve.drawing = DRAW_DOTS;
    } else if (ink > 10) {
      curve.pen.dash = DASH_SOLID;
      curve.pen.width = 0.5;
    }
    panel->legend.items[i].pen = curve.pen;
    panel->legend.items[i].drawing = curve.drawing;
    size_t place = i;
    for (; place > 0 && inks[place - 1] < ink; place--) {
      curves[place] = curves[place - 1];
      inks[place] = inks[place - 1];
    }
    curves[place] = curve;
    inks[place] = ink;
  }
}

static Rows rows_to_show(Arena *arena, const Table *runs, const Figure *figure) {
  const Rows selected = series_runs(arena, runs, figure);
  Rows rows = {0};
  for (size_t i = 0; i < selected.count; i++) {
    const size_t row = selected.items[i];
    const bool is_finest =
        i + 1 == selected.count ||
        table_number(runs, "ladder", row) != table_number(runs, "ladder", selected.items[i + 1]);
    if (!figure->is_default || (table_array(runs, "sample_energy", row).count > 1 &&
                                (is_finest || selected.count <= MOST_DEFAULT_RUNS))) {
      LIST_PUSH(arena, rows, row);
    }
  }
  return rows;
}

static bool is_coordinate(const Quantity *quantity) {
  return strlen(quantity->name) == 1;
}

static const char *label_of(Arena *arena, const Results *results, const Quantity *quantity) {
  const Table *const setup = results_find(results, "setup");
  return is_coordinate(quantity) && setup && text_equal(table_text(setup, "model", 0), "solid")
             ? text_format(arena, "Displacement in %s", quantity->name)
             : quantity->label;
}

Frames chart_samples(Arena *arena, const Results *results, const Figure *figure) {
  const Table *const runs = results_find(results, "runs");
  if (!runs) {
    return (Frames){0};
  }
  const Grouping grouping = series_group(arena, results, runs, rows_to_show(arena, runs, figure),
                                         SERIES_OF_RUNS, figure->panels);
  const Quantity *const x = figure->x.quantity, *const y = figure->y.quantity;
  Chart chart = {.caption = grouping.caption,
                 .keeps_shape = is_coordinate(x) && is_coordinate(y) &&
                                figure->x.scale != SCALE_LOG && figure->y.scale != SCALE_LOG};
  for (size_t g = 0; g < grouping.groups.count; g++) {
    const Group *const group = &grouping.groups.items[g];
    /* The quantities that are also columns are errors, which differ by orders of magnitude. */
    Panel panel = {.title = group->title,
                   .x = axis_create(&figure->x, label_of(arena, results, x), x->is_column),
                   .y = axis_create(&figure->y, label_of(arena, results, y), y->is_column),
                   .alarm = "These runs have no such samples."};
    for (size_t i = 0; i < group->series.count; i++) {
      add_run(arena, figure, runs, &group->series.items[i], &panel);
      panel.alarm = panel.curves.items[i].points.count > 0 ? NULL : panel.alarm;
    }
    axis_fit(figure, &panel, 1);
    LIST_PUSH(arena, chart.panels, panel);
  }
  axis_fit(figure, chart.panels.items, grouping.are_alike ? chart.panels.count : 0);
  for (size_t g = 0; g < chart.panels.count; g++) {
    calm_busy_curves(arena, figure, &chart.panels.items[g]);
  }
  return chart_still(arena, chart);
}
