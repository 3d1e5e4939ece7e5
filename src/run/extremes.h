/* What quantities reach between two samples, where that is above or below both. With these points,
   a curve shows each peak, and no slow wave that sampling made out of a fast one. */
#pragma once

#include "run/record.h"

#include <math.h>

/* ARRAY_EXTREMES holds these one after another, each quantity's in the order of time. */
typedef struct {
  double slot; /* of its quantity (study/sampling.h) */
  double time, value;
} Extreme;

typedef LIST(Extreme) Extremes;

/* Several quantities, or one of several runs, since their last sample. */
typedef struct {
  Arena *arena;
  size_t count;
  double *samples, *lows, *low_times, *highs, *high_times;
  bool has_notes;     /* else only `samples` is up to date */
  Extremes *extremes; /* of each so far, without their slots */
} Swings;

Swings swings_create(Arena *arena, size_t count);

/* Both take a value of each. The second ends the swings at a sample, and starts others there. */
void swings_note(Swings *swings, double time, const double *values);
void swings_end(Swings *swings, const double *samples);

/* Appends the extremes of one of them, under that slot. */
void swings_collect(Arena *arena, const Swings *swings, size_t swing, size_t slot,
                    Extremes *extremes);

/* Where that look falls, between itself and the next whole number. At the multiples of the golden
   ratio, looks that skip steps meet no period of the motion. */
static inline double look_place(uint64_t look) {
  const double turns = (double)look * 0.6180339887498949;
  return (double)look + turns - floor(turns);
}

static inline Array extremes_array(Extremes extremes) {
  return (Array){(const double *)extremes.items, extremes.count * sizeof(Extreme) / sizeof(double)};
}

/* A quantity's times and values, in turn. */
Array extremes_of(Arena *arena, const Record *record, size_t slot);
