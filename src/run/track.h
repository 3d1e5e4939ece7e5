/* A run's track: its judged components at a few checkpoints, which are the same for every run. A
   checkpoint between two steps is interpolated, with an estimate of what that adds. */
#pragma once

#include "run/record.h"

enum {
  CHECKPOINT_COUNT = 7,
  LAST_CHECKPOINT = CHECKPOINT_COUNT - 1,
  TRACK_REACH = 6, /* rows on either side of a checkpoint that its value comes from */
};

/* As shares of the end time. Most runs have a step end at the round ones; the others meet no period
   of the motion. */
static const double CHECKPOINTS[CHECKPOINT_COUNT] = {0, 0.1, 0.237, 0.4, 0.613, 0.8, 1};

typedef struct {
  size_t width;
  double end_time;
  const double *shares; /* of the end time, rising: the checkpoints */
  size_t count;
  double *values, *doubts; /* `width` for each checkpoint; NaN until it is known */
  size_t next;             /* checkpoint */
  size_t row_count;
  double times[2 * TRACK_REACH], *rows; /* the latest, in a ring */
} Tracker;

Tracker tracker_create(Arena *arena, size_t width, double end_time);

/* With checkpoints of the caller's, which it borrows. */
Tracker tracker_create_at(Arena *arena, size_t width, double end_time, const double *shares,
                          size_t count);

/* Where the caller is to write the row of that time, which is later than the last one's. Rows that
   are over TRACK_REACH from every checkpoint may be left out. */
double *tracker_row(Tracker *tracker, double time);

/* After the last row. Checkpoints outside the rows stay NaN. */
void tracker_end(Tracker *tracker);

static inline size_t track_width(const Record *record) {
  return record->arrays[ARRAY_TRACK].count / CHECKPOINT_COUNT;
}

/* A quantity's components at a checkpoint, from ARRAY_TRACK or ARRAY_TRACK_DOUBT. */
static inline const double *track_at(const Record *record, RecordArray array, size_t checkpoint,
                                     const Quantity *quantity) {
  return record->arrays[array].values + checkpoint * track_width(record) + quantity->first;
}
