#include "report/guide.h"

#include "report/axis.h"

#include <math.h>

/* In shares of the axes. */
static const double GAP = 0.025, NUMBER_WIDTH = 0.05;

/* More than any place costs that is clear of lines. */
static const double CLASH_COST = 4;

/* A slope triangle, in shares of the axes. Its right angle is at (right, bottom). */
typedef struct {
  double left, right, bottom, top;
  double cost; /* of standing there */
} Guide;

/* How much of the panel's lines runs through the triangle or the number beside it. */
static size_t count_clashes(const Panel *panel, Guide guide) {
  enum { PROBES = 24, MOST_PIECES = 60 };
  const double rise_gap = GAP * hypot(1, (guide.top - guide.bottom) / (guide.right - guide.left));
  size_t clashes = 0;
  for (size_t c = 0; c < panel->curves.count; c++) {
    const Curve *const curve = &panel->curves.items[c];
    const size_t stride = 1 + curve->points.count / MOST_PIECES;
    for (size_t i = stride; curve->drawing == DRAW_LINE && i < curve->points.count; i += stride) {
      const Point from = axis_place(panel, curve->points.items[i - stride]);
      const Point to = axis_place(panel, curve->points.items[i]);
      for (int probe = 0; probe <= PROBES; probe++) {
        const double x = from.x + (to.x - from.x) * probe / PROBES;
        const double y = from.y + (to.y - from.y) * probe / PROBES;
        const double rise = fmin(1, (x - guide.left) / (guide.right - guide.left));
        clashes += x > guide.left - GAP && x < guide.right + NUMBER_WIDTH &&
                   y > guide.bottom - GAP &&
                   y < guide.bottom + rise * (guide.top - guide.bottom) + rise_gap;
      }
    }
  }
  return clashes;
}

static void try_place(const Panel *panel, Guide guide, Guide *best) {
  if (guide.cost < best->cost && guide.left > 0.02 && guide.right < 0.94 && guide.bottom > 0.03 &&
      guide.top < 0.98) {
    guide.cost += CLASH_COST * (double)count_clashes(panel, guide);
    *best = guide.cost < best->cost ? guide : *best;
  }
}

/* The cheapest place is near the curve, under it, and at fine steps, where its slope should show.
   The last resort is left of the curve's fine end. */
static void try_places_along(const Panel *panel, Points line, double slope, Guide *best) {
  const double width = fmin(0.14, 0.2 / slope), height = slope * width;
  for (size_t i = 1; i < line.count; i += 1 + line.count / 12) {
    const Point coarse = axis_place(panel, line.items[i - 1]);
    const Point fine = axis_place(panel, line.items[i]);
    const double x = (coarse.x + fine.x) / 2, y = (coarse.y + fine.y) / 2;
    const double misfit = fmin(1, fabs(log((coarse.y - fine.y) / (coarse.x - fine.x) / slope)));
    for (int away = 0; away < 6; away++) {
      const double middle = away < 4 ? y - 0.05 - 0.035 * away : y + height + 0.05 * (away - 3);
      try_place(panel,
                (Guide){x - width / 2, x + width / 2, middle - height / 2, middle + height / 2,
                        0.15 * away + 0.2 * x + misfit},
                best);
    }
  }
  const Point end = axis_place(panel, line.items[line.count - 1]);
  const double right = end.x - NUMBER_WIDTH - 0.02;
  try_place(panel, (Guide){right - width, right, end.y - height, end.y, 0.9}, best);
}

static Point point_at(const Panel *panel, double across, double up) {
  return (Point){axis_value(&panel->x, across), axis_value(&panel->y, up), POINT_ASIDE};
}

void guide_add(Arena *arena, Panel *panel, double order, const Points *lines, size_t count) {
  const double slope =
      order * log(panel->x.high / panel->x.low) / log(panel->y.high / panel->y.low);
  Guide guide = {.cost = INFINITY};
  for (size_t i = 0; i < count; i++) {
    try_places_along(panel, lines[i], slope, &guide);
  }
  if (guide.cost >= (panel->notes.count > 0 ? CLASH_COST : INFINITY)) {
    return;
  }
  Curve triangle = {DRAW_LINE, GUIDE_PEN, {0}};
  LIST_PUSH(arena, triangle.points, point_at(panel, guide.left, guide.bottom));
  LIST_PUSH(arena, triangle.points, point_at(panel, guide.right, guide.bottom));
  LIST_PUSH(arena, triangle.points, point_at(panel, guide.right, guide.top));
  LIST_PUSH(arena, triangle.points, point_at(panel, guide.left, guide.bottom));
  panel_add(arena, panel, triangle, NULL);
  const Point beside = point_at(panel, guide.right + 0.012, (guide.bottom + guide.top) / 2);
  LIST_PUSH(arena, panel->notes, (Note){beside, text_format(arena, "%g", order)});
}
