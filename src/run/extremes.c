#include "run/extremes_wide.h"

/* Of a value: less is round-off, which is no swing. */
static const double LEAST_SWING = 1e-13;

Swings swings_create(Arena *arena, size_t count) {
  const size_t room = (count + SWING_PADDING - 1) / SWING_PADDING * SWING_PADDING;
  double *const rows = NEW(arena, double, 5 * room);
  for (size_t i = 0; i < count; i++) {
    rows[i] = NAN;
  }
  return (Swings){arena,           count,           rows,
                  rows + room,     rows + 2 * room, rows + 3 * room,
                  rows + 4 * room, false,           NEW(arena, Extremes, count)};
}

void swings_note(Swings *swings, double time, const double *values) {
  CHOOSE_KERNELS(swing_kernels)->note(swings, time, values);
  swings->has_notes = true;
}

static void keep_extremes(Swings *swings, size_t swing, double sample) {
  const double before = swings->samples[swing];
  const double low = before < sample ? before : sample, high = before < sample ? sample : before;
  const Extreme lowest = {0, swings->low_times[swing], swings->lows[swing]};
  const Extreme highest = {0, swings->high_times[swing], swings->highs[swing]};
  const bool is_low_first = lowest.time < highest.time;
  const Extreme in_turn[] = {is_low_first ? lowest : highest, is_low_first ? highest : lowest};
  for (size_t i = 0; i < COUNT(in_turn); i++) {
    const double value = in_turn[i].value, least = LEAST_SWING * fabs(value);
    if (low - value > least || value - high > least) {
      LIST_PUSH(swings->arena, swings->extremes[swing], in_turn[i]);
    }
  }
}

void swings_end(Swings *swings, const double *samples) {
  CHOOSE_KERNELS(swing_kernels)->end(swings, samples, keep_extremes);
  swings->has_notes = false;
}

void swings_collect(Arena *arena, const Swings *swings, size_t swing, size_t slot,
                    Extremes *extremes) {
  const Extremes own = swings->extremes[swing];
  for (size_t i = 0; i < own.count; i++) {
    LIST_PUSH(arena, *extremes, (Extreme){(double)slot, own.items[i].time, own.items[i].value});
  }
}

Array extremes_of(Arena *arena, const Record *record, size_t slot) {
  const Array all = record->arrays[ARRAY_EXTREMES];
  LIST(double) pairs = {0};
  for (size_t i = 0; i < all.count * sizeof(double) / sizeof(Extreme); i++) {
    const Extreme extreme = ((const Extreme *)all.values)[i];
    if (extreme.slot == (double)slot) {
      LIST_PUSH(arena, pairs, extreme.time);
      LIST_PUSH(arena, pairs, extreme.value);
    }
  }
  return (Array){pairs.items, pairs.count};
}
