#include "report/guide.h"

#include "report/axis.h"

#include <math.h>

/* In shares of the axes. The gap has room for a marker on the line. */
static const double GAP = 0.04, NUMBER_GAP = 0.012, NUMBER_WIDTH = 0.035, PROBE_PITCH = 0.02;

static const double MOST_WIDTH = 0.14, MOST_HEIGHT = 0.2;

/* Of a step away from the curve, of the panel's width towards coarse steps, and of standing over
   the curve. A curve whose slope is off by a factor of e costs 1. */
static const double AWAY_COST = 0.15, COARSE_COST = 0.2, OVER_COST = 0.1;

/* A flatter triangle is a mere line. */
static const double LEAST_SLOPE = 0.05;

/* A slope triangle, in shares of the axes. Under a curve, its right angle is at the bottom right
   and its number to the right; over a curve, they are at the top left and to the left. */
typedef struct {
  Point middle; /* of the sloping side */
  double side;  /* 1 under a curve, and -1 over it */
  double cost;  /* of standing there */
} Guide;

typedef struct {
  double width, height; /* of the triangle */
  Points taken;         /* places all along the panel's lines */
  Guide best;
} Search;

static Points find_taken(Arena *arena, const Panel *panel) {
  enum { MOST_PIECES = 60, MOST_PROBES = 100 };
  Points taken = {0};
  for (size_t c = 0; c < panel->curves.count; c++) {
    const Curve *const curve = &panel->curves.items[c];
    const size_t count = curve->points.count, stride = 1 + count / MOST_PIECES;
    for (size_t i = 0; curve->drawing == DRAW_LINE && i < count; i += stride) {
      const Point from = axis_place(panel, curve->points.items[i]);
      const Point to = axis_place(panel, curve->points.items[i + stride < count ? i + stride : i]);
      const int probes = (int)fmin(MOST_PROBES, hypot(to.x - from.x, to.y - from.y) / PROBE_PITCH);
      LIST_PUSH(arena, taken, from);
      for (int probe = 1; probe <= probes; probe++) {
        const double share = probe / (probes + 1.);
        LIST_PUSH(
            arena, taken,
            (Point){.x = from.x + share * (to.x - from.x), .y = from.y + share * (to.y - from.y)});
      }
    }
  }
  for (size_t i = 0; i < panel->notes.count; i++) {
    LIST_PUSH(arena, taken, axis_place(panel, panel->notes.items[i].at));
  }
  return taken;
}

static bool is_free(const Search *search, Guide guide) {
  const double across = search->width / 2, up = search->height / 2, length = hypot(across, up);
  const double number_end = across + NUMBER_GAP + NUMBER_WIDTH;
  bool is_clear = fabs(guide.middle.x + guide.side * number_end - 0.5) < 0.48 &&
                  fabs(guide.middle.x - guide.side * across - 0.5) < 0.47 &&
                  fabs(guide.middle.y - 0.5) + up < 0.465;
  for (size_t i = 0; is_clear && i < search->taken.count; i++) {
    const double x = guide.side * (search->taken.items[i].x - guide.middle.x);
    const double y = guide.side * (search->taken.items[i].y - guide.middle.y);
    is_clear = !(x > -across - GAP && x < number_end + GAP && fabs(y) < up + GAP &&
                 y * across - x * up < GAP * length);
  }
  return is_clear;
}

static void try_place(Search *search, Guide guide) {
  if (guide.cost < search->best.cost && is_free(search, guide)) {
    search->best = guide;
  }
}

/* The cheapest place is near the curve, under it, and at fine steps, where its slope shows. */
static void try_places_along(Search *search, const Panel *panel, Points line) {
  const double length = hypot(search->width, search->height);
  for (size_t i = 1; i < line.count; i += 1 + line.count / 12) {
    const Point coarse = axis_place(panel, line.items[i - 1]);
    const Point fine = axis_place(panel, line.items[i]);
    const double slope = (coarse.y - fine.y) / (coarse.x - fine.x);
    const double misfit = fmin(1, fabs(log(slope * search->width / search->height)));
    for (int place = 0; place < 32; place++) {
      const int away = place / 4;
      const double side = place & 1 ? -1 : 1, along = place & 2 ? 0.25 : 0.75;
      const double reach = side * GAP * (1.15 + 0.5 * away) / length;
      const Point middle = {.x = fine.x + along * (coarse.x - fine.x) + reach * search->height,
                            .y = fine.y + along * (coarse.y - fine.y) - reach * search->width};
      const double cost = AWAY_COST * away + COARSE_COST * middle.x + OVER_COST * (side < 0);
      try_place(search, (Guide){middle, side, cost + misfit});
    }
  }
}

/* The last resort: the free place nearest to the line's finest point in view. */
static void try_all_places(Search *search, const Panel *panel, Points line) {
  enum { PLACES = 20 };
  Point end = {NAN, NAN, POINT_ASIDE};
  for (size_t i = 0; i < line.count; i++) {
    const Point place = axis_place(panel, line.items[i]);
    end = axis_is_in_view(place) ? place : end;
  }
  for (int column = 1; column < PLACES; column++) {
    for (int row = 1; row < PLACES; row++) {
      const Point middle = {.x = (double)column / PLACES, .y = (double)row / PLACES};
      try_place(search, (Guide){middle, 1, hypot(middle.x - end.x, middle.y - end.y)});
    }
  }
}

/* So far from the middle of the best guide, were it under its curve. */
static Point point_at(const Panel *panel, Guide guide, double across, double up) {
  return (Point){axis_value(&panel->x, guide.middle.x + guide.side * across),
                 axis_value(&panel->y, guide.middle.y + guide.side * up), POINT_ASIDE};
}

void guide_add(Arena *arena, Panel *panel, double order, const Points *lines, size_t count) {
  const double slope =
      order * log(panel->x.high / panel->x.low) / log(panel->y.high / panel->y.low);
  if (count == 0 || slope < LEAST_SLOPE) {
    return;
  }
  const double width = fmin(MOST_WIDTH, MOST_HEIGHT / slope);
  Search search = {width, slope * width, find_taken(arena, panel), {.cost = INFINITY}};
  for (size_t i = 0; i < count; i++) {
    try_places_along(&search, panel, lines[i]);
  }
  if (isinf(search.best.cost)) {
    try_all_places(&search, panel, lines[0]);
  }
  const Guide guide = search.best;
  if (isinf(guide.cost)) {
    return;
  }
  const double across = search.width / 2, up = search.height / 2;
  Curve triangle = {DRAW_LINE, GUIDE_PEN, {0}};
  LIST_PUSH(arena, triangle.points, point_at(panel, guide, -across, -up));
  LIST_PUSH(arena, triangle.points, point_at(panel, guide, across, -up));
  LIST_PUSH(arena, triangle.points, point_at(panel, guide, across, up));
  LIST_PUSH(arena, triangle.points, point_at(panel, guide, -across, -up));
  panel_add(arena, panel, triangle, NULL);
  LIST_PUSH(arena, panel->notes,
            (Note){point_at(panel, guide, across + NUMBER_GAP, 0), text_format(arena, "%g", order),
                   .ends_there = guide.side < 0});
}
