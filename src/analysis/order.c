#include "analysis/order.h"

#include "analysis/window.h"
#include "base/arena.h"

#include <math.h>

const char *const LEFT_OUT_NAMES[LEFT_IN + 1] = {"limited by the reference",
                                                 "limited by the solver",
                                                 "limited by printed digits",
                                                 "limited by round-off",
                                                 "diverged",
                                                 "failed",
                                                 "no error measured",
                                                 "not yet asymptotic",
                                                 ""};

const char *const VERDICT_NAMES[VERDICT_COUNT] = {"",      "confirmed", "above",
                                                  "exact", "below",     "inconclusive"};

/* Where points near their floor blur the slopes, cleaner ones are tried. Where well-spaced points
   do not settle it, closer ones are. */
static const double FLOOR_SHARES[] = {0.1, 0.03, 0.01};
static const double ANCHOR_RATIOS[] = {1.7, 1.3, 1.05};

/* The motion itself can amplify rounding by this much beyond its estimate. */
static const double HIDDEN_ROUND_OFF = 3000;

double order_tolerance(double order) {
  return 0.1 + 0.05 * fmax(0, order - 4);
}

double order_fit(Point *points, size_t count) {
  for (size_t i = 0; i < count; i++) {
    points[i].slope = i > 0 ? slope_between(&points[i - 1], &points[i]) : NAN;
    points[i].left_out = isfinite(points[i].error) ? LEFT_IN : points[i].absence;
  }
  return line_through(&(Usable){points, points + count, INFINITY}).slope;
}

/* A run that is coarser than one that blew up has only survived by luck. */
static Point *after_last_blow_up(Point *points, size_t count) {
  while (count > 0 && points[count - 1].left_out != LEFT_DIVERGED) {
    count--;
  }
  return points + count;
}

/* The first point that is near round-off and breaks away from the slope so far. */
static Point *start_of_round_off(Point *first, Point *end, double nominal) {
  const Point *coarser = NULL;
  double earlier = NAN;
  for (Point *point = first; point < end; point++) {
    if (!isfinite(point->error) || (coarser && coarser->step < 1.3 * point->step)) {
      continue;
    }
    const double slope = coarser ? slope_between(coarser, point) : NAN;
    const bool strays = fabs(slope - earlier) > order_tolerance(nominal) / 2 &&
                        fabs(slope - nominal) > fabs(earlier - nominal);
    const bool is_near = point->error < HIDDEN_ROUND_OFF * point->floors[LEFT_BY_ROUND_OFF];
    if (is_near && (strays || slope < 0.5)) {
      return point;
    }
    coarser = point;
    earlier = slope;
  }
  return end;
}

static bool is_all_round_off(const Point *points, size_t count) {
  for (const Point *point = points; point < points + count; point++) {
    const double others = point->floors[LEFT_BY_REFERENCE] + point->floors[LEFT_BY_DIGITS];
    if (!(fmax(point->error, others) <= point->worst_round_off) || isnan(point->error)) {
      return false;
    }
  }
  return count >= 2;
}

/* What one window shows: the order, if the slopes have settled, and how many slopes agree. */
typedef struct {
  double order;
  size_t count;
} Finding;

static const Finding NOTHING = {NAN, 0};

/* The finest slope is near the order, is heading for it and is not drawing away from it. */
static bool approaches(const Window *window, double order, double tolerance) {
  const double gap = window->slopes[0] - order;
  const double final_gap = window_limit(window) - order;
  const double doubt = window->doubts[0];
  const bool recedes = fabs(gap) > 0.4 * tolerance + doubt && gap * final_gap > 0 &&
                       fabs(final_gap) > fabs(gap) + 0.1 * tolerance + doubt;
  return fabs(gap) <= tolerance && fabs(final_gap) <= 2 * tolerance && !recedes;
}

static Finding settled_at(const Window *window, double order, double tolerance) {
  size_t count = 1;
  while (count < window->count && fabs(window->slopes[count] - order) <= tolerance &&
         fabs(window->slopes[count] - window->slopes[0]) <= tolerance / 2 + window->doubts[0]) {
    count++;
  }
  return (Finding){order, count};
}

/* Two terms of opposite sign make the error pass through zero, and the slopes around that can be
   anything. Runs on either side of it are further from each other than from the truth. */
static bool keeps_direction(const Window *window) {
  for (const Point *point = window->anchors[0]; point > window->anchors[2]; point--) {
    if (!(point->change <= point[-1].error)) {
      return false;
    }
  }
  return true;
}

/* The runs close in on each other at a steady rate, whatever they are closing in on. */
static bool converges_elsewhere(const Window *window) {
  const Point *const finest = window->anchors[0];
  const Point *const next = window->anchors[1];
  const double rate = log(next->change / finest->change) / log(next->step / finest->step);
  return finest->change < 0.2 * finest->error && rate > 0.5 && rate < 10;
}

static bool is_resolved(const Point *point, Claim claim) {
  return point->step <= claim.resolved_step && !point->is_large;
}

static Finding find_stall(const Window *window, Claim claim) {
  const double *const slopes = window->slopes;
  const bool is_level = fabs(slopes[0]) <= 0.1 && fabs(slopes[1]) <= 0.25;
  const bool never_shrinks =
      window->count >= 3 && fmax(slopes[0], fmax(slopes[1], slopes[2])) < 0.2;
  const bool has_stalled =
      (never_shrinks && is_resolved(window->anchors[2], claim)) ||
      (is_level && converges_elsewhere(window) && window->anchors[0]->step <= claim.resolved_step);
  return has_stalled ? (Finding){slopes[0], 2} : NOTHING;
}

/* An order other than the claimed one needs more evidence than the claim, since slopes linger at
   other values before the asymptotic range: longest where the steps miss the fastest motion. */
static Finding find_other_order(const Window *window, Claim claim) {
  const double *const slopes = window->slopes;
  const double span = log2(window->anchors[2]->step / window->anchors[0]->step);
  const double whole = round(slopes[0]);
  const double tolerance = order_tolerance(whole) * fmin(1, span * span / 4);
  const bool is_sure = is_resolved(window->anchors[0], claim);
  if (whole >= 1 && whole != claim.nominal && window->doubts[0] <= 0.1 &&
      approaches(window, whole, is_sure ? tolerance : tolerance / 2)) {
    const bool has_third = window->count >= 3 && fabs(slopes[2] - whole) <= 4 * tolerance &&
                           fabs(slopes[1] - whole) <= fabs(slopes[2] - whole) + tolerance / 4;
    if (has_third || (is_sure && keeps_direction(window))) {
      return settled_at(window, whole, tolerance);
    }
  }
  if (span < 1.5) {
    return NOTHING;
  }
  const double gap =
      fmin(fabs(slopes[0] - claim.nominal), fabs(window_limit(window) - claim.nominal));
  if (window->count >= 3 && is_resolved(window->anchors[2], claim) &&
      gap > 0.3 + 2 * window->doubts[0] && fabs(slopes[0] - slopes[1]) <= 0.03 &&
      fabs(slopes[1] - slopes[2]) <= 0.05) {
    return (Finding){slopes[0], 3};
  }
  return find_stall(window, claim);
}

static Usable narrowed(Usable usable, const Window *window, size_t slope_count) {
  usable.first += window->anchors[slope_count] - usable.first;
  return usable;
}

/* Under jitter single slopes are noise, so the line through four or more points decides. */
static Finding find_scattered(const Usable *usable, const Window *window, Claim claim) {
  const double tolerance = order_tolerance(claim.nominal);
  for (size_t count = 3; count <= window->count; count++) {
    const Usable stretch = narrowed(*usable, window, count);
    const Line line = line_through(&stretch);
    const double gap = fabs(line.slope - claim.nominal);
    if (gap <= tolerance && line.standard_error <= tolerance) {
      return (Finding){claim.nominal, count};
    }
    if (gap > 0.25 + 3 * line.standard_error && is_resolved(window->anchors[2], claim) &&
        (line.slope < claim.nominal || line.standard_error <= tolerance / 2)) {
      return (Finding){line.slope, count};
    }
  }
  return NOTHING;
}

/* Finer points that are too near their floor to count must still not speak against the finding. */
static bool is_contradicted(const Usable *usable, const Window *window, double order) {
  const Point *const finest = window->anchors[0];
  for (const Point *point = finest + 1; point < usable->end; point++) {
    const double ratio = point->step / finest->step;
    const double predicted = finest->error * pow(ratio, order);
    const double slack =
        predicted * (pow(ratio, -order_tolerance(order)) - 1 + point_floor(finest) / finest->error);
    const bool is_rounded = point->error < HIDDEN_ROUND_OFF * point->floors[LEFT_BY_ROUND_OFF];
    if (!is_rounded && fabs(point->error - predicted) > slack + 2 * point_floor(point)) {
      return true;
    }
  }
  return false;
}

static Finding find_order(const Usable *usable, const Window *window, Claim claim) {
  if (window->count < 2) {
    return NOTHING;
  }
  if (claim.is_jittered && window->count >= 3) {
    return find_scattered(usable, window, claim);
  }
  const double tolerance = order_tolerance(claim.nominal);
  const Finding finding = claim.nominal > 0 && approaches(window, claim.nominal, tolerance)
                              ? settled_at(window, claim.nominal, tolerance)
                              : find_other_order(window, claim);
  return finding.count > 0 && is_contradicted(usable, window, finding.order) ? NOTHING : finding;
}

static LeftOut largest_floor(const Point *point) {
  LeftOut largest = LEFT_BY_ROUND_OFF;
  for (LeftOut kind = 0; kind < FLOOR_COUNT; kind++) {
    largest = point->floors[kind] <= point->floors[largest] ? largest : kind;
  }
  return largest;
}

/* `counted` is the first point that counts, or the end if none does. */
static void give_reasons(Point *points, size_t count, const Usable *usable, const Point *counted) {
  for (Point *point = points; point < points + count; point++) {
    if (!isfinite(point->error)) {
      continue;
    }
    if (is_usable(usable, point) || point < usable->first) {
      point->left_out = point < counted ? LEFT_TOO_COARSE : LEFT_IN;
    } else {
      point->left_out = largest_floor(point);
    }
  }
}

static void quote_slopes(Judgement *judgement, const Window *window) {
  judgement->slope_count = window->count < MOST_SLOPES ? window->count : MOST_SLOPES;
  for (size_t i = 0; i < judgement->slope_count; i++) {
    judgement->slopes[i] = window->slopes[i];
  }
}

static void accept(Judgement *judgement, const Usable *counted, const Window *window,
                   Finding finding, Claim claim) {
  const Line line = line_through(counted);
  const double unsettled = claim.is_jittered ? 0 : fabs(window_limit(window) - line.slope);
  judgement->order = line.slope;
  judgement->uncertainty = fmax(2 * line.standard_error, unsettled) + window->doubts[0];
  if (claim.nominal == 0) {
    judgement->verdict = VERDICT_NONE;
  } else if (finding.order == claim.nominal) {
    judgement->verdict = VERDICT_CONFIRMED;
  } else {
    judgement->verdict = finding.order > claim.nominal ? VERDICT_ABOVE : VERDICT_BELOW;
  }
  quote_slopes(judgement, window);
}

/* Gives the first point that counts, and leaves in `usable` the share that decided. */
static const Point *search(Judgement *judgement, Usable *usable, Claim claim) {
  for (size_t i = 0; i < COUNT(ANCHOR_RATIOS); i++) {
    for (size_t j = 0; j < COUNT(FLOOR_SHARES); j++) {
      const Usable trial = {usable->first, usable->end, FLOOR_SHARES[j]};
      const Window window = window_create(&trial, ANCHOR_RATIOS[i]);
      const Finding finding = find_order(&trial, &window, claim);
      if (finding.count > 0) {
        const Usable counted = narrowed(trial, &window, finding.count);
        accept(judgement, &counted, &window, finding, claim);
        *usable = trial;
        return counted.first;
      }
      if (j == 0 && judgement->slope_count < 2) {
        quote_slopes(judgement, &window);
      }
    }
  }
  return usable->end;
}

Judgement order_judge(Point *points, size_t count, Claim claim) {
  Judgement judgement = {.verdict = VERDICT_INCONCLUSIVE,
                         .fit = order_fit(points, count),
                         .order = NAN,
                         .uncertainty = NAN};
  Usable usable = {after_last_blow_up(points, count), points + count, FLOOR_SHARES[0]};
  usable.end = start_of_round_off(usable.first, usable.end, claim.nominal);
  const Point *counted = search(&judgement, &usable, claim);
  if (judgement.verdict != VERDICT_CONFIRMED && is_all_round_off(points, count)) {
    judgement = (Judgement){VERDICT_EXACT, judgement.fit, NAN, NAN, 0, {0}, LEFT_BY_ROUND_OFF};
    counted = usable.end = usable.first;
  }
  give_reasons(points, count, &usable, counted);
  judgement.obstacle = count > 0 ? points[count - 1].left_out : LEFT_UNMEASURED;
  return judgement;
}
