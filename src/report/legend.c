#include "report/legend.h"

#include <math.h>

/* In sizes of the type. */
static const double SWATCH = 2.6, LEAD = 3.1, GAP = 0.9;

/* The widths of an entry's parts, in sizes of the type. A cell's has the gap before it, and is 0
   where no entry fills that cell. */
typedef struct {
  double text, cells[LEGEND_CELLS], all_cells;
} Widths;

static Widths widths_of(const Panel *panel) {
  Widths widths = {0};
  for (size_t i = 0; i < panel->legend.count; i++) {
    widths.text = fmax(widths.text, page_text_width(panel->legend.items[i].text));
  }
  for (size_t c = 0; c < LEGEND_CELLS; c++) {
    double widest = 0;
    for (size_t i = 0; i < panel->legend.count; i++) {
      widest = fmax(widest, page_text_width(panel->legend.items[i].cells[c]));
    }
    widths.cells[c] = widest > 0 ? GAP + fmax(widest, page_text_width(panel->headings[c])) : 0;
    widths.all_cells += widths.cells[c];
  }
  return widths;
}

double legend_width(const Panel *panel) {
  const Widths widths = widths_of(panel);
  return LEAD + widths.text + widths.all_cells;
}

/* `place` is where the entry starts. */
static double add_cells(Arena *arena, Page *page, const char *const cells[LEGEND_CELLS],
                        const Widths *widths, Label place) {
  double height = 0;
  place.x += (LEAD + widths->text + GAP) * place.size;
  for (size_t c = 0; c < LEGEND_CELLS; c++) {
    place.text = widths->cells[c] > 0 ? cells[c] : NULL;
    height = fmax(height, page_add_text(arena, page, place, INFINITY));
    place.x += widths->cells[c] * place.size;
  }
  return height;
}

static double add_entry(Arena *arena, Page *page, const LegendEntry *entry, const Widths *widths,
                        Label place) {
  LIST_PUSH(
      arena, page->swatches,
      (Swatch){entry, place.x, place.x + SWATCH * place.size, place.y + LINE * place.size / 2});
  Label name = place;
  name.text = entry->text;
  name.x += LEAD * place.size;
  const double height = page_add_text(arena, page, name, widths->text * place.size);
  return fmax(height, add_cells(arena, page, entry->cells, widths, place));
}

/* A legend that is too wide shrinks a little, then loses its last cells, then breaks its lines. */
double legend_add(Arena *arena, Page *page, const Panel *panel, LegendRoom room, double size) {
  const size_t count = panel->legend.count;
  if (count == 0) {
    return 0;
  }
  const double width = room.right - room.left;
  size = fmax(0.8 * size, fmin(size, floor(10 * width / legend_width(panel)) / 10));
  Widths widths = widths_of(panel);
  const double left_over = width / size - LEAD;
  for (size_t c = LEGEND_CELLS; c-- > 1 && left_over - widths.all_cells < fmin(widths.text, 8);) {
    widths.all_cells -= widths.cells[c];
    widths.cells[c] = 0;
  }
  widths.text = fmin(widths.text, fmax(4, left_over - widths.all_cells));
  const double pitch = (LEAD + widths.text + widths.all_cells + GAP) * size;
  const size_t fitting = widths.all_cells > 0 ? 1 : (size_t)fmax(1, (width + GAP * size) / pitch);
  const size_t rows = (count + fitting - 1) / fitting, columns = (count + rows - 1) / rows;
  const double used = pitch * (double)columns - GAP * size;

  Label place = {.x = fmax(room.left, fmin(room.middle - used / 2, room.right - used)),
                 .y = room.top,
                 .size = size,
                 .colour = NOTE_COLOUR};
  const double top = room.top + add_cells(arena, page, panel->headings, &widths, place);
  double bottom = top;
  place.colour = 0;
  for (size_t first = 0; first < count; first += rows) {
    place.y = top;
    for (size_t i = first; i < first + rows && i < count; i++) {
      place.y += add_entry(arena, page, &panel->legend.items[i], &widths, place);
    }
    place.x += pitch;
    bottom = fmax(bottom, place.y);
  }
  return bottom - room.top;
}

bool legends_agree(const Panel *first, const Panel *second) {
  bool agree = first->legend.count == second->legend.count &&
               widths_of(first).all_cells + widths_of(second).all_cells == 0;
  for (size_t i = 0; agree && i < first->legend.count; i++) {
    const LegendEntry *const a = &first->legend.items[i], *const b = &second->legend.items[i];
    agree = text_equal(a->text, b->text) && a->drawing == b->drawing &&
            a->pen.colour == b->pen.colour && a->pen.dash == b->pen.dash &&
            a->pen.marker == b->pen.marker;
  }
  return agree;
}
