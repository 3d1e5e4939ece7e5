/* One style for each scheme, the same in every figure. */
#pragma once

#include "base/text.h"

#include <stdint.h>

typedef enum { DASH_SOLID, DASH_LONG, DASH_DOT_DASH, DASH_SHORT, DASH_DOTTED, DASH_COUNT } Dash;

enum { MARKER_COUNT = 5 };

typedef struct {
  uint32_t colour, fill; /* 0xRRGGBB; only faces are filled */
  Dash dash;
  unsigned marker;
  double width; /* in points */
} Pen;

/* For what is not data: guides and floors. */
static const Pen GUIDE_PEN = {.colour = 0x606060, .width = 0.5};

/* A scheme with a seat in pen.c looks the same in every study. Any other takes the colour that
   the study's schemes, among which it is, use least. */
Pen pen_of_scheme(TextList study_schemes, const char *scheme);

/* Where a panel has `count` curves of one scheme, they differ in shade and dash. */
Pen pen_of_variant(Pen pen, size_t position, size_t count);

/* Towards white at 1, and towards black at -1. */
uint32_t pen_shade(uint32_t colour, double amount);
