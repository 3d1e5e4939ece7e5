/* Arranges a chart on its page. Legends and titles get room of their own outside the panels, so
   they cover no data. */
#pragma once

#include "report/page.h"

Page layout_page(Arena *arena, const Figure *figure, const Chart *chart);
