#include "run/track.h"

#include <math.h>
#include <string.h>

enum { RING = 2 * TRACK_REACH, FEWEST_ROWS = 3 };

/* Times that differ by this share of the whole differ only through rounding. */
static const double SAME_TIME = 1e-15;

Tracker tracker_create_at(Arena *arena, size_t width, double end_time, const double *shares,
                          size_t count) {
  const Tracker tracker = {width,
                           end_time,
                           shares,
                           count,
                           NEW(arena, double, count *width),
                           NEW(arena, double, count *width),
                           .rows = NEW(arena, double, RING *width)};
  for (size_t i = 0; i < count * width; i++) {
    tracker.values[i] = NAN;
  }
  return tracker;
}

Tracker tracker_create(Arena *arena, size_t width, double end_time) {
  return tracker_create_at(arena, width, end_time, CHECKPOINTS, CHECKPOINT_COUNT);
}

/* Lagrange's weights at `time`, through all the rows but `left_out`. */
static void find_weights(const double *times, size_t count, size_t left_out, double time,
                         double *weights) {
  for (size_t i = 0; i < count; i++) {
    double above = i != left_out, below = 1;
    for (size_t k = 0; k < count; k++) {
      if (k != i && k != left_out) {
        above *= time - times[k];
        below *= times[i] - times[k];
      }
    }
    weights[i] = above / below;
  }
}

/* The doubt is what the furthest row adds. Sums are taken about the nearest, to keep their digits.
 */
static void interpolate(Tracker *tracker, size_t checkpoint) {
  const size_t count = tracker->row_count < RING ? tracker->row_count : RING;
  const double share = tracker->shares[checkpoint];
  double shares[RING], weights[RING], lesser[RING];
  size_t nearest = 0, furthest = 0, earlier_count = 0;
  for (size_t i = 0; i < count; i++) {
    shares[i] = tracker->times[i] / tracker->end_time;
    nearest = fabs(shares[i] - share) < fabs(shares[nearest] - share) ? i : nearest;
    furthest = fabs(shares[i] - share) > fabs(shares[furthest] - share) ? i : furthest;
    earlier_count += shares[i] < share;
  }
  const bool is_met = count > 0 && fabs(shares[nearest] - share) <= SAME_TIME;
  if (!is_met && (count < FEWEST_ROWS || earlier_count == 0 || earlier_count == count)) {
    return;
  }
  const size_t width = tracker->width;
  const double *const base = tracker->rows + nearest * width;
  double *const values = tracker->values + checkpoint * width;
  double *const doubts = tracker->doubts + checkpoint * width;
  memset(values, 0, width * sizeof(double));
  if (!is_met) {
    find_weights(shares, count, count, share, weights);
    find_weights(shares, count, furthest, share, lesser);
  }
  for (size_t i = 0; !is_met && i < count; i++) {
    for (size_t k = 0; k < width; k++) {
      const double change = tracker->rows[i * width + k] - base[k];
      values[k] += weights[i] * change;
      doubts[k] += (weights[i] - lesser[i]) * change;
    }
  }
  for (size_t k = 0; k < width; k++) {
    values[k] += base[k];
    doubts[k] = fabs(doubts[k]);
  }
}

/* A checkpoint is ripe once half of the ring is at or past it. */
double *tracker_row(Tracker *tracker, double time) {
  while (tracker->row_count >= TRACK_REACH && tracker->next < tracker->count &&
         tracker->times[(tracker->row_count - TRACK_REACH) % RING] >=
             tracker->shares[tracker->next] * tracker->end_time) {
    interpolate(tracker, tracker->next++);
  }
  const size_t slot = tracker->row_count++ % RING;
  tracker->times[slot] = time;
  return tracker->rows + slot * tracker->width;
}

void tracker_end(Tracker *tracker) {
  while (tracker->next < tracker->count) {
    interpolate(tracker, tracker->next++);
  }
}
