#include "report/layout.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double POINTS_IN_A_CENTIMETRE = 72 / 2.54;

/* 8.5 and 17.5 cm, which one and two columns of most journals hold. */
static const double ONE_COLUMN = 240, TWO_COLUMNS = 495;

/* In sizes of the type. */
static const double LINE = 1.3, EDGE = 0.4, SWATCH = 2.6, SWATCH_GAP = 0.5, ENTRY_GAP = 1;

enum { MOST_LINES = 12, ALARM_COLOUR = 0xB00020, NOTE_COLOUR = 0x404040 };

/* Helvetica's widths, roughly, and a little over for the fonts that stand in for it. */
static double byte_width(char byte) {
  const unsigned char code = (unsigned char)byte;
  if (code >= 0x80) {
    return code < 0xC0 ? 0 : code < 0xE3 ? 0.7 : 1.05;
  }
  return strchr(" !'(),./:;I[\\]`fijlrt{|}-", byte) ? 0.33
         : strchr("%@MWmw", byte)                   ? 0.95
         : isupper(code)                            ? 0.75
                                                    : 0.6;
}

static double text_width(const char *text) {
  double width = 0;
  for (; *text; text++) {
    width += byte_width(*text);
  }
  return width;
}

/* Lines of at most `room` sizes of the type, broken at spaces where there are any. */
static TextList wrap(Arena *arena, const char *text, double room) {
  TextList lines = {0};
  while (text && *text && lines.count < MOST_LINES) {
    size_t length = 0, words_length = 0;
    for (double width = 0; text[length]; length++) {
      words_length = text[length] == ' ' ? length : words_length;
      width += byte_width(text[length]);
      if (width > fmax(room, 2) + 1e-9) {
        length = words_length ? words_length : length;
        break;
      }
    }
    LIST_PUSH(arena, lines, text_copy(arena, text, length));
    text += length + strspn(text + length, " ");
  }
  return lines;
}

typedef struct {
  Arena *arena;
  const Figure *figure;
  const Chart *chart;
  double size; /* of the type */
  size_t columns;
  Page page;
} Typesetter;

/* Sets text from `label.y` downwards, and gives the height that it takes. */
static double add_text(Typesetter *setter, Label label, double room) {
  const TextList lines = wrap(setter->arena, label.text, room / label.size);
  label.y += LINE * label.size / 2;
  for (size_t i = 0; i < lines.count; i++) {
    label.text = lines.items[i];
    label.tight_room = label.size * text_width(label.text) > 0.75 * room ? room : 0;
    LIST_PUSH(setter->arena, setter->page.labels, label);
    label.y += LINE * label.size;
  }
  return LINE * label.size * (double)lines.count;
}

/* A title or an axis label shrinks a little rather than break. */
static double size_to_fit(const Typesetter *setter, const char *text, double size, double room) {
  const double fitting = floor(10 * room / fmax(1, text_width(text))) / 10;
  return fitting >= 0.7 * setter->size ? fmin(size, fitting) : 0.9 * size;
}

static double add_legend(Typesetter *setter, const Panel *panel, double left, double right,
                         double indent, double top) {
  const double size = setter->size * (setter->columns > 2 ? 0.875 : 1);
  const double lead = (SWATCH + SWATCH_GAP) * size;
  const size_t count = panel->legend.count;
  double widest = 0;
  for (size_t i = 0; i < count; i++) {
    widest = fmax(widest, lead + size * text_width(panel->legend.items[i].text));
  }
  const double pitch = widest + ENTRY_GAP * size;
  const size_t fitting = (size_t)fmax(1, (right - left + ENTRY_GAP * size) / pitch);
  const size_t rows = (count + fitting - 1) / fitting;
  double bottom = top, y = top;
  for (size_t i = 0; i < count; i++) {
    const size_t columns = (count + rows - 1) / rows, column = i / rows;
    const double start =
        fmax(left, fmin(indent, right + ENTRY_GAP * size - pitch * (double)columns));
    const double x = start + pitch * (double)column;
    y = i % rows == 0 ? top : y;
    LIST_PUSH(setter->arena, setter->page.swatches,
              (Swatch){&panel->legend.items[i], x, x + SWATCH * size, y + LINE * size / 2});
    y += add_text(setter,
                  (Label){panel->legend.items[i].text, x + lead, y, size, .alignment = ALIGN_LEFT},
                  right - x - lead);
    bottom = fmax(bottom, y);
  }
  return bottom - top;
}

static double widest_tick(Ticks ticks) {
  double widest = 0;
  for (size_t i = 0; i < ticks.count; i++) {
    const Tick *const tick = &ticks.items[i];
    const double power =
        tick->power ? 1.8 + 0.5 * (tick->power < 0) + 0.5 * (abs(tick->power) > 9) : 0;
    const double sign = tick->digits[0] == '-' ? 0.3 : 0;
    const double times = tick->power && tick->digits[0] ? 0.6 : 0;
    widest =
        tick->is_minor ? widest : fmax(widest, sign + text_width(tick->digits) + times + power);
  }
  return widest;
}

static void widen(Axis *axis, double span) {
  const double extra = fmax(0, span - (axis->high - axis->low)) / 2;
  axis->low -= extra;
  axis->high += extra;
}

static Box fill_box(const Typesetter *setter, const Panel *panel, Box box) {
  const double width = box.right - box.left, height = box.bottom - box.top;
  box.x = panel->x;
  box.y = panel->y;
  if (setter->chart->keeps_shape) {
    widen(&box.x, (box.y.high - box.y.low) * width / height);
    widen(&box.y, (box.x.high - box.x.low) * height / width);
  }
  if (!setter->chart->hides_axes) {
    box.y_ticks =
        axis_ticks(setter->arena, &box.y, (size_t)fmax(3, fmin(8, height / setter->size / 1.8)));
    const double pitch = setter->size * (1 + widest_tick(axis_ticks(setter->arena, &box.x, 7)));
    box.x_ticks = axis_ticks(setter->arena, &box.x, (size_t)fmax(2, fmin(7, width / pitch)));
  }
  return box;
}

/* Sets what belongs to a panel around its box, and gives the lowest point that it reaches. */
static double add_panel(Typesetter *setter, const Panel *panel, Box box, double cell_left) {
  const double size = setter->size, width = box.right - box.left, height = box.bottom - box.top;
  const double middle = (box.left + box.right) / 2;
  double y = box.bottom + EDGE * size;
  if (!setter->chart->hides_axes) {
    const double upright = size_to_fit(setter, panel->y.label, size, height + 4 * size);
    LIST_PUSH(setter->arena, setter->page.labels,
              (Label){panel->y.label, cell_left + (LINE + EDGE) * size / 2,
                      (box.top + box.bottom) / 2, upright, .alignment = ALIGN_UPRIGHT});
    y += LINE * size;
    y += add_text(setter, (Label){panel->x.label, middle, y, size, .alignment = ALIGN_CENTRE},
                  width);
  }
  const double alarm = add_text(
      setter, (Label){panel->alarm, middle, y, size, ALIGN_CENTRE, .colour = ALARM_COLOUR}, width);
  /* The frames of an animation must agree in their layout, with an alarm or without. */
  y += setter->figure->kind == FIGURE_ANIMATION ? LINE * size : alarm;
  for (size_t i = 0; i < panel->notes.count; i++) {
    const Note *const note = &panel->notes.items[i];
    LIST_PUSH(setter->arena, setter->page.labels,
              (Label){note->text, box.left + width * axis_share(&box.x, note->at.x),
                      box.bottom - height * axis_share(&box.y, note->at.y), 0.875 * size,
                      ALIGN_LEFT, .colour = NOTE_COLOUR});
  }
  LIST_PUSH(setter->arena, setter->page.boxes, box);
  y += panel->legend.count ? EDGE * size : 0;
  return y + add_legend(setter, panel, cell_left + EDGE * size, box.right + size, box.left, y);
}

/* What stands left and right of every box. */
typedef struct {
  double left, right;
} Margins;

static double add_row(Typesetter *setter, size_t first, Margins margins, double top,
                      double height) {
  const Chart *const chart = setter->chart;
  const double cell = setter->page.width / (double)setter->columns;
  const double width = fmax(cell - margins.left - margins.right, cell / 4);
  const size_t end = (size_t)fmin((double)(first + setter->columns), (double)chart->panels.count);
  double box_top = top + EDGE * setter->size, bottom = top;
  for (size_t i = first; i < end; i++) {
    const double middle = cell * (double)(i - first + 1) - margins.right - width / 2;
    const Label title = {chart->panels.items[i].title, middle, top, setter->size,
                         .alignment = ALIGN_CENTRE};
    box_top = fmax(box_top, top + 0.2 * setter->size + add_text(setter, title, width));
  }
  for (size_t i = first; i < end; i++) {
    const double right = cell * (double)(i - first + 1) - margins.right;
    const Box box = {
        .left = right - width, .right = right, .top = box_top, .bottom = box_top + height};
    const Panel *const panel = &chart->panels.items[i];
    bottom = fmax(
        bottom, add_panel(setter, panel, fill_box(setter, panel, box), cell * (double)(i - first)));
  }
  return bottom + EDGE * setter->size / 2;
}

static void set_page(Typesetter *setter, Margins margins, double box_height) {
  const double size = setter->size, width = setter->page.width, room = width - 2 * EDGE * size;
  const char *const title = setter->figure->title;
  setter->page = (Page){.width = width};
  double y = EDGE * size;
  y += add_text(setter,
                (Label){title, width / 2, y, size_to_fit(setter, title, 1.125 * size, room),
                        .alignment = ALIGN_CENTRE},
                room);
  for (size_t first = 0; first < setter->chart->panels.count; first += setter->columns) {
    y = add_row(setter, first, margins, y + (first > 0 ? 2 : 0.5) * EDGE * size, box_height);
  }
  const double caption_size = setter->figure->kind == FIGURE_ANIMATION ? size : 0.875 * size;
  y += add_text(setter,
                (Label){setter->chart->caption, width / 2, y, caption_size, ALIGN_CENTRE,
                        .colour = NOTE_COLOUR},
                room);
  setter->page.height = ceil(y + EDGE * size);
}

static Margins margins_for_ticks(const Typesetter *setter) {
  Margins margins = {1, 1};
  for (size_t i = 0; !setter->chart->hides_axes && i < setter->page.boxes.count; i++) {
    const Box *const box = &setter->page.boxes.items[i];
    margins.left = fmax(margins.left, LINE + 1 + widest_tick(box->y_ticks));
    margins.right = fmax(margins.right, 0.2 + widest_tick(box->x_ticks) / 2);
  }
  return (Margins){margins.left * setter->size, margins.right * setter->size};
}

static size_t count_columns(const Figure *figure, const Chart *chart) {
  const size_t count = chart->panels.count;
  if (chart->columns) {
    return chart->columns;
  }
  if (figure->size) {
    const double even = sqrt((double)count * figure->size[0] / figure->size[1]);
    return (size_t)fmax(1, fmin(round(even), (double)count));
  }
  return count <= 3 ? 1 : count == 4 ? 2 : 3;
}

static double natural_box_height(const Typesetter *setter, Margins margins) {
  const Chart *const chart = setter->chart;
  const double width = setter->page.width / (double)setter->columns - margins.left - margins.right;
  if (chart->keeps_shape) {
    const Panel *const panel = chart->panels.items;
    const double ratio = (panel->y.high - panel->y.low) / (panel->x.high - panel->x.low);
    return width * fmax(0.25, fmin(ratio, 1.1));
  }
  const bool is_stack = setter->columns == 1 && chart->panels.count > 1;
  return width * (is_stack ? 0.55 : setter->columns > 2 ? 0.9 : 0.75);
}

/* Ticks set the margins, and text the height that is left; so the page is set more than once. */
Page layout_page(Arena *arena, const Figure *figure, const Chart *chart) {
  Typesetter setter = {arena, figure, chart, figure->font_size,
                       .columns = count_columns(figure, chart)};
  setter.page.width = figure->size         ? round(figure->size[0] * POINTS_IN_A_CENTIMETRE)
                      : setter.columns > 1 ? TWO_COLUMNS
                                           : ONE_COLUMN;
  Margins margins = {4 * setter.size, setter.size};
  set_page(&setter, margins, fmax(setter.size, natural_box_height(&setter, margins)));
  margins = margins_for_ticks(&setter);
  const double box_height = fmax(setter.size, natural_box_height(&setter, margins));
  set_page(&setter, margins, box_height);
  if (figure->size) {
    const double rows = ceil((double)chart->panels.count / (double)setter.columns);
    const double spare = round(figure->size[1] * POINTS_IN_A_CENTIMETRE) - setter.page.height;
    set_page(&setter, margins, fmax(3 * setter.size, box_height + spare / rows));
  }
  return setter.page;
}
