/* Slope triangles for a log-log panel. */
#pragma once

#include "report/chart.h"

/* Adds one with the slope `order`, beside one of these lines, which run from coarse to fine. It is
   left out where the panel has no free place. */
void guide_add(Arena *arena, Panel *panel, double order, const Points *lines, size_t count);
