/* Sets a panel's legend: a table where its entries have cells, and else as many columns as fit. */
#pragma once

#include "report/page.h"

/* Where a legend may stand. It is centred on `middle` as far as that room allows. */
typedef struct {
  double left, middle, right, top;
} LegendRoom;

/* Gives the height that it takes. */
double legend_add(Arena *arena, Page *page, const Panel *panel, LegendRoom room, double size);

/* Of its widest entry, in sizes of the type. */
double legend_width(const Panel *panel);

/* Whether one of them can stand for both. */
bool legends_agree(const Panel *first, const Panel *second);
