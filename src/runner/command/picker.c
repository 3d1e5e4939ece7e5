#include "runner/command/picker.h"

#include "runner/command/form.h"

#include <string.h>

enum { MOST_SWINGS = 16 };

/* Where the study gives no step, each stretch counts as one. */
Picker picker_create(Arena *arena, const Clock *clock, uint64_t intervals, size_t width) {
  const uint64_t steps = clock->dt > 0 ? command_steps(clock) : intervals;
  return (Picker){arena, clock->end_time, (double)steps, steps < intervals ? steps : intervals,
                  .width = width};
}

void picker_keep_extremes(Picker *picker) {
  picker->swings =
      swings_create(picker->arena, picker->width < MOST_SWINGS ? picker->width : MOST_SWINGS);
}

void picker_prepare_to_interpolate(Picker *picker) {
  double *const shares = NEW(picker->arena, double, picker->intervals);
  for (uint64_t i = 0; i < picker->intervals; i++) {
    shares[i] = round((double)i / (double)picker->intervals * picker->steps) / picker->steps;
  }
  picker->between =
      tracker_create_at(picker->arena, picker->width, picker->end_time, shares, picker->intervals);
}

static void keep(Picker *picker, double time, const double *frame) {
  LIST_PUSH(picker->arena, picker->times, time);
  for (size_t i = 0; i < picker->width; i++) {
    LIST_PUSH(picker->arena, picker->values, frame[i]);
  }
  swings_end(&picker->swings, frame);
}

/* Stretch i ends at step round(i steps / intervals). The last one is left to picker_end. */
void picker_offer(Picker *picker, double time, const double *frame) {
  if (picker->intervals == 0) {
    return;
  }
  if (picker->between.count > 0) {
    memcpy(tracker_row(&picker->between, time), frame, picker->width * sizeof(double));
  }
  const double step = floor(time / picker->end_time * picker->steps + TIME_SLACK);
  const double ended = ceil((step + 0.5) * (double)picker->intervals / picker->steps);
  if (ended > (double)picker->next && step < picker->steps && picker->next < picker->intervals) {
    picker->next = (uint64_t)ended;
    keep(picker, time, frame);
    return;
  }
  if (time <= picker->end_time) {
    swings_note(&picker->swings, time, frame);
  }
}

const double *picker_interpolate(Picker *picker) {
  Tracker *const between = &picker->between;
  double *const doubts = NEW(picker->arena, double, picker->width);
  tracker_end(between);
  picker->times.count = picker->values.count = 0;
  for (size_t at = 0; at < between->count; at++) {
    const size_t first = at * picker->width;
    if (isnan(between->values[first])) {
      continue;
    }
    keep(picker, between->shares[at] * picker->end_time, between->values + first);
    for (size_t i = 0; i < picker->width; i++) {
      doubts[i] = hypot(doubts[i], between->doubts[first + i] / sqrt((double)between->count));
    }
  }
  return doubts;
}

void picker_end(Picker *picker, double time, const double *frame) {
  const size_t count = picker->times.count;
  if (picker->intervals > 0 && (count == 0 || picker->times.items[count - 1] < time)) {
    keep(picker, time, frame);
  }
}
