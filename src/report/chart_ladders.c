/* The order and work figures: a curve for each ladder, and a point for each run. */
#include "report/axis.h"
#include "report/series.h"

#include <math.h>

enum { MOST_RUNGS = 60, MOST_GUIDES = 4 };

/* No scheme converges this steeply: the coarser run was unstable. */
static const double WILD_SLOPE = 16;

typedef struct {
  const Figure *figure;
  const Table *runs, *orders;
  Rows *rungs;       /* for each ladder, coarse to fine */
  bool shows_orders; /* error against step, which is what the fits and verdicts are about */
  bool has_open_markers, has_floor;
} Ladders;

static size_t ladder_of(const Ladders *ladders, size_t row) {
  return (size_t)table_number(ladders->runs, "ladder", row);
}

static Point point_of(const Ladders *ladders, size_t row) {
  const bool is_ok = text_equal(table_text(ladders->runs, "status", row), "ok");
  return (Point){table_number(ladders->runs, ladders->figure->x.quantity->name, row),
                 is_ok ? table_number(ladders->runs, ladders->figure->y.quantity->name, row) : NAN,
                 POINT_TAME};
}

static const char *legend_text(Arena *arena, const Ladders *ladders, const Series *series) {
  const size_t ladder = ladder_of(ladders, series->row);
  const char *text = series->label;
  const double fit = table_number(ladders->orders, "fit", ladder);
  const double order = table_number(ladders->orders, "order", ladder);
  if (ladders->shows_orders &&
      text_equal(table_text(ladders->orders, "verdict", ladder), "exact")) {
    text = text_format(arena, "%s: exact", text);
  } else if (ladders->shows_orders && !isnan(fit)) {
    text = text_format(arena, "%s: fit %.3f", text, fit);
    text = isnan(order) ? text : text_format(arena, "%s, order %.2f", text, order);
  }
  const Rows rungs = ladders->rungs[ladder];
  size_t lost = 0;
  for (size_t i = 0; i < rungs.count; i++) {
    lost += !text_equal(table_text(ladders->runs, "status", rungs.items[i]), "ok");
  }
  return lost ? text_format(arena, "%s (%zu unfinished)", text, lost) : text;
}

static Points ladder_line(Arena *arena, const Ladders *ladders, Rows rungs) {
  Points line = {0};
  for (size_t i = 0; i < rungs.count; i++) {
    LIST_PUSH(arena, line, point_of(ladders, rungs.items[i]));
  }
  for (size_t i = line.count; i-- > 1;) {
    const Point finer = line.items[i];
    Point *const point = &line.items[i - 1];
    const double fall = point->y / finer.y;
    if (finer.weight == POINT_WILD ||
        (finer.y > 0 && fall > 1e4 && log(fall) > WILD_SLOPE * fabs(log(point->x / finer.x)))) {
      point->weight = POINT_WILD;
    }
  }
  return line;
}

/* A floor far below the errors is of no interest, and would only take their room. */
static void add_floor(Arena *arena, Ladders *ladders, Rows rungs, Points line, Panel *panel) {
  Curve floor = {DRAW_LINE, GUIDE_PEN, {0}};
  floor.pen.dash = DASH_DOTTED;
  floor.pen.width = 0.8;
  bool is_near = false;
  for (size_t i = 0; i < rungs.count; i++) {
    const double level = table_number(ladders->runs, "floor", rungs.items[i]);
    const bool is_close = level > line.items[i].y / 100 && line.items[i].weight == POINT_TAME;
    is_near |= is_close;
    LIST_PUSH(arena, floor.points,
              (Point){line.items[i].x, level, is_close ? POINT_TAME : POINT_ASIDE});
  }
  if (is_near) {
    panel_add(arena, panel, floor, NULL);
    ladders->has_floor = true;
  }
}

static void add_ladder(Arena *arena, Ladders *ladders, const Series *series, Panel *panel) {
  const Rows rungs = ladders->rungs[ladder_of(ladders, series->row)];
  const Points line = ladder_line(arena, ladders, rungs);
  Curve counted = {DRAW_MARKERS, series->pen, {0}};
  Curve left_out = {DRAW_OPEN_MARKERS, series->pen, {0}};
  for (size_t i = 0; i < rungs.count; i += 1 + rungs.count / MOST_RUNGS) {
    if (ladders->shows_orders && table_text(ladders->runs, "left_out", rungs.items[i])[0]) {
      LIST_PUSH(arena, left_out.points, line.items[i]);
      ladders->has_open_markers |= line.items[i].y > 0;
    } else {
      LIST_PUSH(arena, counted.points, line.items[i]);
    }
  }
  if (ladders->shows_orders) {
    add_floor(arena, ladders, rungs, line, panel);
  }
  panel_add(arena, panel, (Curve){DRAW_LINE, series->pen, line}, NULL);
  panel_add(arena, panel, counted, NULL);
  panel_add(arena, panel, left_out, NULL);
  LIST_PUSH(arena, panel->legend,
            (LegendEntry){DRAW_MARKED_LINE, series->pen, legend_text(arena, ladders, series)});
}

/* A slope triangle, in shares of the axes. Its right angle is at (right, bottom). */
typedef struct {
  double left, right, bottom, top;
} Guide;

static Point shares_of(const Panel *panel, Point point) {
  return (Point){axis_share(&panel->x, point.x), axis_share(&panel->y, point.y), point.weight};
}

/* How much of the panel's lines runs through the triangle or the number beside it. */
static size_t count_clashes(const Panel *panel, Guide guide) {
  enum { PROBES = 24 };
  const double gap = 0.025, number_width = 0.05;
  size_t clashes = 0;
  for (size_t c = 0; c < panel->curves.count; c++) {
    const Curve *const curve = &panel->curves.items[c];
    const size_t stride = 1 + curve->points.count / MOST_RUNGS;
    for (size_t i = stride; curve->drawing == DRAW_LINE && i < curve->points.count; i += stride) {
      const Point from = shares_of(panel, curve->points.items[i - stride]);
      const Point to = shares_of(panel, curve->points.items[i]);
      for (int probe = 0; probe <= PROBES; probe++) {
        const double x = from.x + (to.x - from.x) * probe / PROBES;
        const double y = from.y + (to.y - from.y) * probe / PROBES;
        const double rise = fmin(1, (x - guide.left) / (guide.right - guide.left));
        clashes += x > guide.left - gap && x < guide.right + number_width &&
                   y > guide.bottom - gap &&
                   y < guide.bottom + rise * (guide.top - guide.bottom) + gap;
      }
    }
  }
  return clashes;
}

/* Tries places along a curve, and keeps the cheapest: clear of lines, near the curve, and at fine
   steps, where its slope should show. */
static void find_guide(const Panel *panel, Points line, double order, Guide *best, double *least) {
  const double slope =
      order * log(panel->x.high / panel->x.low) / log(panel->y.high / panel->y.low);
  const double width = fmin(0.14, 0.2 / slope), height = slope * width;
  for (size_t i = 1; i < line.count; i += 1 + line.count / 12) {
    const Point coarse = shares_of(panel, line.items[i - 1]),
                fine = shares_of(panel, line.items[i]);
    const double x = (coarse.x + fine.x) / 2, y = (coarse.y + fine.y) / 2;
    const double misfit = fabs(log((coarse.y - fine.y) / (coarse.x - fine.x) / slope));
    for (int away = 0; away < 6 && isfinite(x + y); away++) {
      const double middle = away < 4 ? y - 0.05 - 0.03 * away : y + height + 0.05 * (away - 3);
      const Guide guide = {x - width / 2, x + width / 2, middle - height / 2, middle + height / 2};
      if (guide.left > 0.02 && guide.right < 0.94 && guide.bottom > 0.03 && guide.top < 0.98) {
        const double cost =
            (double)count_clashes(panel, guide) + 0.15 * away + 0.2 * x + fmin(misfit, 1);
        if (cost < *least) {
          *least = cost;
          *best = guide;
        }
      }
    }
  }
}

static void add_guide(Arena *arena, const Ladders *ladders, const Group *group, double order,
                      Panel *panel) {
  Guide guide = {0};
  double cost = INFINITY;
  for (size_t i = 0; i < group->series.count; i++) {
    const size_t ladder = ladder_of(ladders, group->series.items[i].row);
    if (table_number(ladders->orders, "nominal", ladder) == order) {
      find_guide(panel, ladder_line(arena, ladders, ladders->rungs[ladder]), order, &guide, &cost);
    }
  }
  if (isinf(cost)) {
    return;
  }
  const double corners[][2] = {{guide.left, guide.bottom},
                               {guide.right, guide.bottom},
                               {guide.right, guide.top},
                               {guide.left, guide.bottom}};
  Curve triangle = {DRAW_LINE, GUIDE_PEN, {0}};
  for (size_t i = 0; i < COUNT(corners); i++) {
    LIST_PUSH(arena, triangle.points,
              (Point){axis_value(&panel->x, corners[i][0]), axis_value(&panel->y, corners[i][1]),
                      POINT_ASIDE});
  }
  panel_add(arena, panel, triangle, NULL);
  const Point beside = {axis_value(&panel->x, guide.right + 0.012),
                        axis_value(&panel->y, (guide.bottom + guide.top) / 2), POINT_ASIDE};
  LIST_PUSH(arena, panel->notes, (Note){beside, text_format(arena, "%g", order)});
}

/* One for each nominal order; a scheme that claims none has no guide. */
static void add_guides(Arena *arena, const Ladders *ladders, const Group *group, Panel *panel) {
  for (double done = 0; panel->notes.count < MOST_GUIDES && isfinite(done);) {
    double next = INFINITY;
    for (size_t i = 0; i < group->series.count; i++) {
      const size_t ladder = ladder_of(ladders, group->series.items[i].row);
      const double order = table_number(ladders->orders, "nominal", ladder);
      next = order > done ? fmin(next, order) : next;
    }
    add_guide(arena, ladders, group, next, panel);
    done = next;
  }
}

/* Fills in the rungs, and gives a run of each ladder that has something to show. */
static Rows find_ladders(Arena *arena, Ladders *ladders) {
  const Figure *const figure = ladders->figure;
  const Rows rows = series_runs(arena, ladders->runs, figure);
  bool has_point = false;
  bool has_adaptive_run = false;
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = rows.items[i];
    if (table_number(ladders->runs, "ladder", row) < (double)ladders->orders->row_count) {
      LIST_PUSH(arena, ladders->rungs[ladder_of(ladders, row)], row);
      has_point |= !isnan(point_of(ladders, row).y);
      has_adaptive_run |= !isnan(table_number(ladders->runs, "tolerance", row));
    }
  }
  Rows firsts = {0};
  const bool is_worth_drawing =
      !figure->is_default || (has_point && (figure->kind == FIGURE_ORDER || has_adaptive_run));
  for (size_t ladder = 0; is_worth_drawing && ladder < ladders->orders->row_count; ladder++) {
    if (ladders->rungs[ladder].count > 0) {
      LIST_PUSH(arena, firsts, ladders->rungs[ladder].items[0]);
    }
  }
  return firsts;
}

Frames chart_ladders(Arena *arena, const Results *results, const Figure *figure) {
  const Table *const setup = results_find(results, "setup");
  const Quantity *const x = figure->x.quantity, *const y = figure->y.quantity;
  const bool is_error = text_equal(y->name, "error");
  Ladders ladders = {figure, results_find(results, "runs"), results_find(results, "orders"),
                     .shows_orders = is_error && text_equal(x->name, "dt")};
  if (!ladders.runs || !ladders.orders || !setup) {
    return (Frames){0};
  }
  ladders.rungs = NEW(arena, Rows, ladders.orders->row_count);
  const Grouping grouping =
      series_group(arena, results, ladders.runs, find_ladders(arena, &ladders), SERIES_OF_LADDERS,
                   figure->panels);
  Chart chart = {0};
  for (size_t g = 0; g < grouping.groups.count; g++) {
    const Group *const group = &grouping.groups.items[g];
    Panel panel = {.title = group->title,
                   .x = axis_create(&figure->x, x->label, true),
                   .y = axis_create(&figure->y,
                                    is_error ? table_text(setup, "error_label", 0) : y->label,
                                    true)};
    for (size_t i = 0; i < group->series.count; i++) {
      add_ladder(arena, &ladders, &group->series.items[i], &panel);
    }
    axis_fit(figure, &panel, 1);
    LIST_PUSH(arena, chart.panels, panel);
  }
  axis_fit(figure, chart.panels.items, grouping.are_alike ? chart.panels.count : 0);
  for (size_t g = 0; g < chart.panels.count; g++) {
    Panel *const panel = &chart.panels.items[g];
    if (ladders.shows_orders && panel->x.is_log && panel->y.is_log) {
      add_guides(arena, &ladders, &grouping.groups.items[g], panel);
    }
  }
  chart.caption = text_format(
      arena, "%s%s%s", ladders.has_open_markers ? "Open markers do not count for the order. " : "",
      ladders.has_floor ? "Grey dots: the floor. " : "", grouping.caption ? grouping.caption : "");
  return chart_still(arena, chart);
}
