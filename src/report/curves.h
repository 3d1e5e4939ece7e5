/* Makes curves of many samples readable, and their files small. */
#pragma once

#include "report/chart.h"

/* Of a curve over time that swings too fast to be drawn, the highest and the lowest point in each
   of a few stretches. Empty for any other curve. */
typedef struct {
  Points upper, lower;
} Envelope;

Envelope curves_envelope(Arena *arena, Points points);

/* Once the panel has its ranges, this finishes the curves that its legend names, which must be its
   first. Each loses the points that make no visible difference, and gets a few markers where they
   stand clear of the others. */
void curves_finish(Arena *arena, Panel *panel);
