#include "report/pen.h"

#include "base/text.h"
#include "scheme/scheme.h"

#include <math.h>

/* Okabe and Ito's colours for colour-blind readers, with Tol's wine for their pale yellow. Dashes
   and markers tell curves apart in grey print. */
static const uint32_t COLOURS[] = {0x0072B2, 0xD55E00, 0x009E73, 0x000000,
                                   0xE69F00, 0xCC79A7, 0x56B4E9, 0x882255};

/* The schemes that most often share a figure get a colour each. */
static const char *const COMMON[] = {"backward_euler", "bdf2",   "symplectic_euler",  "rk4",
                                     "forward_euler",  "verlet", "implicit_midpoint", "newmark"};

/* So many styles differ in colour, dash or marker. The markers slip by one whenever they would
   repeat together with the colours. */
enum { STYLE_COUNT = 120 };

static size_t style_of(const char *scheme) {
  for (size_t i = 0; i < COUNT(COMMON); i++) {
    if (text_equal(COMMON[i], scheme)) {
      return i;
    }
  }
  size_t style = COUNT(COMMON);
  for (const Scheme *row = NULL; (row = scheme_at(style - COUNT(COMMON))); style++) {
    if (text_equal(row->name, scheme)) {
      return style;
    }
  }
  return scheme[0] ? style + hash_text((Hash){0}, scheme).low % STYLE_COUNT : 0;
}

uint32_t pen_shade(uint32_t colour, double amount) {
  uint32_t shaded = 0;
  for (unsigned shift = 0; shift < 24; shift += 8) {
    const double channel = colour >> shift & 0xFF;
    shaded |= (uint32_t)lround(channel + fabs(amount) * ((amount > 0) * 255 - channel)) << shift;
  }
  return shaded;
}

Pen pen_of_scheme(const char *scheme, size_t position, size_t count) {
  const size_t style = style_of(scheme);
  Pen pen = {.colour = COLOURS[style % COUNT(COLOURS)],
             .dash = (Dash)(style % DASH_COUNT),
             .marker = (unsigned)((style + style / 24) % MARKER_COUNT),
             .width = 1};
  if (count > 1) {
    pen.colour = pen_shade(pen.colour, 0.45 - 0.65 * (double)position / (double)(count - 1));
    pen.dash = (Dash)((count - 1 - position) % DASH_COUNT);
  }
  return pen;
}
