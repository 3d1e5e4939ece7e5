#include "report/layout.h"

#include "report/legend.h"

#include <math.h>
#include <stdlib.h>

static const double POINTS_IN_A_CENTIMETRE = POINTS_IN_AN_INCH / 2.54;

/* 8.5 and 17.5 cm, which one and two columns of most journals hold. */
static const double ONE_COLUMN = 240, TWO_COLUMNS = 495;

enum { ALARM_COLOUR = 0xB00020 };

typedef struct {
  Arena *arena;
  const Figure *figure;
  const Chart *chart;
  double size; /* of the type */
  size_t columns;
  Page page;
} Typesetter;

static double add_text(Typesetter *setter, Label label, double room) {
  return page_add_text(setter->arena, &setter->page, label, room);
}

/* A title or an axis label shrinks a little rather than break. */
static double size_to_fit(const Typesetter *setter, const char *text, double size, double room) {
  const double fitting = floor(10 * room / fmax(1, page_text_width(text))) / 10;
  return fitting >= 0.7 * setter->size ? fmin(size, fitting) : 0.9 * size;
}

static double widest_tick(Ticks ticks) {
  double widest = 0;
  for (size_t i = 0; i < ticks.count; i++) {
    const Tick *const tick = &ticks.items[i];
    const double raised =
        tick->power ? 0.84 * (tick->power < 0) + 0.635 * (1 + floor(log10(abs(tick->power)))) : 0;
    const double power = tick->power ? page_text_width(tick->digits[0] ? "+10" : "10") : 0;
    const bool is_negative = tick->digits[0] == '-'; /* a minus is as wide as a plus */
    const double digits =
        page_text_width(tick->digits + is_negative) + page_text_width(is_negative ? "+" : "");
    widest = tick->is_minor ? widest : fmax(widest, digits + power + 0.8 * raised);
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
    const char *const upright = axis_label(setter->arena, &box.y, box.y_ticks);
    const double room = height + 2 * size, type = size_to_fit(setter, upright, size, room);
    box.label_width =
        add_text(setter,
                 (Label){upright, cell_left + EDGE * size / 2,
                         (box.top + box.bottom) / 2 + size / 4, type, .alignment = ALIGN_UPRIGHT},
                 room);
    y += LINE * size;
    y += add_text(setter,
                  (Label){axis_label(setter->arena, &box.x, box.x_ticks), middle, y, size,
                          .alignment = ALIGN_CENTRE},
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
                      box.bottom - height * axis_share(&box.y, note->at.y), SMALL_TYPE * size,
                      note->ends_there ? ALIGN_RIGHT : ALIGN_LEFT, .colour = NOTE_COLOUR});
  }
  LIST_PUSH(setter->arena, setter->page.boxes, box);
  return y;
}

/* Under the boxes from `first` to `last`; gives the lowest point that it reaches. */
static double add_legend(Typesetter *setter, size_t first, size_t last, double top) {
  const Panel *const panel = &setter->chart->panels.items[first];
  const Box *const boxes = setter->page.boxes.items;
  const double cell = setter->page.width / (double)setter->columns, edge = EDGE * setter->size;
  const double left = cell * floor(boxes[first].right / cell);
  const LegendRoom room = {left + edge, (boxes[first].left + boxes[last].right) / 2,
                           left + cell * (double)(last + 1 - first) - edge,
                           top + (panel->legend.count ? edge : 0)};
  const double size = setter->size * (setter->columns > 2 && first == last ? SMALL_TYPE : 1);
  return room.top + legend_add(setter->arena, &setter->page, panel, room, size);
}

static bool share_a_legend(const Chart *chart, size_t first, size_t end) {
  bool agree = true;
  for (size_t i = first + 1; agree && i < end; i++) {
    agree = legends_agree(&chart->panels.items[first], &chart->panels.items[i]);
  }
  return agree;
}

/* A legend is said once for a row of panels that share it, and not at all if the last row will. */
static double add_legends(Typesetter *setter, size_t first, size_t end, double top) {
  const Chart *const chart = setter->chart;
  if (end < chart->panels.count && share_a_legend(chart, 0, chart->panels.count)) {
    return top;
  }
  if (share_a_legend(chart, first, end)) {
    return add_legend(setter, first, end - 1, top);
  }
  double bottom = top;
  for (size_t i = first; i < end; i++) {
    bottom = fmax(bottom, add_legend(setter, i, i, top));
  }
  return bottom;
}

/* With a letter such as (b), for a paper's text to point to. */
static const char *panel_title(const Typesetter *setter, size_t position) {
  const size_t count = setter->chart->panels.count;
  const char *const title = setter->chart->panels.items[position].title;
  return count > 1 && count <= 26 && setter->figure->kind != FIGURE_ANIMATION
             ? text_format(setter->arena, "(%c) %s", (int)('a' + position), title ? title : "")
             : title;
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
    const Label title = {panel_title(setter, i), middle, top, setter->size,
                         .alignment = ALIGN_CENTRE};
    box_top =
        fmax(box_top, top + 0.2 * setter->size + add_text(setter, title, width + margins.right));
  }
  for (size_t i = first; i < end; i++) {
    const double right = cell * (double)(i - first + 1) - margins.right;
    const Box box = {
        .left = right - width, .right = right, .top = box_top, .bottom = box_top + height};
    const Panel *const panel = &chart->panels.items[i];
    bottom = fmax(
        bottom, add_panel(setter, panel, fill_box(setter, panel, box), cell * (double)(i - first)));
  }
  return add_legends(setter, first, end, bottom) + EDGE * setter->size / 2;
}

/* Over or under all panels: in line with them, as far as the page lets it. */
static double add_centred(Typesetter *setter, Label label, Margins margins) {
  const double width = setter->page.width, room = width - 2 * EDGE * setter->size;
  const double spare = fmax(0, room - label.size * page_text_width(label.text));
  label.x = (width + fmin(margins.left - margins.right, spare)) / 2;
  label.alignment = ALIGN_CENTRE;
  return add_text(setter, label, room);
}

static void set_page(Typesetter *setter, Margins margins, double box_height) {
  const double size = setter->size, width = setter->page.width;
  const char *const title = setter->figure->title;
  const double title_size = size_to_fit(setter, title, 1.125 * size, width - 2 * EDGE * size);
  setter->page = (Page){.width = width};
  double y = EDGE * size;
  y += add_centred(setter, (Label){title, .y = y, .size = title_size}, margins);
  for (size_t first = 0; first < setter->chart->panels.count; first += setter->columns) {
    y = add_row(setter, first, margins, y + (first > 0 ? 2 : 0.5) * EDGE * size, box_height);
  }
  const double caption_size = setter->figure->kind == FIGURE_ANIMATION ? size : SMALL_TYPE * size;
  y += add_centred(
      setter, (Label){setter->chart->caption, .y = y, .size = caption_size, .colour = NOTE_COLOUR},
      margins);
  setter->page.height = ceil(y + EDGE * size);
}

static Margins margins_for_ticks(const Typesetter *setter) {
  Margins margins = {1, 1};
  for (size_t i = 0; !setter->chart->hides_axes && i < setter->page.boxes.count; i++) {
    const Box *const box = &setter->page.boxes.items[i];
    margins.left =
        fmax(margins.left, box->label_width / setter->size + 1.1 + widest_tick(box->y_ticks));
    margins.right = fmax(margins.right, 0.2 + widest_tick(box->x_ticks) / 2);
  }
  return (Margins){margins.left * setter->size, margins.right * setter->size};
}

static size_t count_columns(const Figure *figure, const Chart *chart) {
  const size_t count = chart->panels.count;
  if (chart->columns) {
    return chart->columns;
  }
  double widest = 0;
  for (size_t i = 0; i < count; i++) {
    widest = fmax(widest, legend_width(&chart->panels.items[i]));
  }
  const bool is_narrow = SMALL_TYPE * figure->font_size * widest < TWO_COLUMNS / 3;
  if (figure->size) {
    const double even = sqrt((double)count * figure->size[0] / figure->size[1]);
    return (size_t)fmax(1, fmin(round(even), (double)count));
  }
  return count <= 3 ? 1 : count == 4 || !is_narrow ? 2 : 3;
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
  return width * (is_stack ? 0.55 : setter->columns > 2 ? 0.9 : setter->columns > 1 ? 0.65 : 0.75);
}

/* Where the figure has a size, the boxes get the height that the text leaves. */
static void set_sized_page(Typesetter *setter, Margins margins) {
  const double box_height = fmax(setter->size, natural_box_height(setter, margins));
  set_page(setter, margins, box_height);
  const double *const size = setter->figure->size;
  if (size) {
    const double rows = ceil((double)setter->chart->panels.count / (double)setter->columns);
    const double spare = round(size[1] * POINTS_IN_A_CENTIMETRE) - setter->page.height;
    set_page(setter, margins, fmax(3 * setter->size, box_height + spare / rows));
  }
}

/* Ticks set the margins, and margins the room for ticks; so the page is set until they agree. */
Page layout_page(Arena *arena, const Figure *figure, const Chart *chart) {
  Typesetter setter = {arena, figure, chart, figure->font_size,
                       .columns = count_columns(figure, chart)};
  setter.page.width = figure->size         ? round(figure->size[0] * POINTS_IN_A_CENTIMETRE)
                      : setter.columns > 1 ? TWO_COLUMNS
                                           : ONE_COLUMN;
  set_sized_page(&setter, (Margins){4 * setter.size, setter.size});
  Margins margins = {0}, needed = margins_for_ticks(&setter);
  while (needed.left > margins.left || needed.right > margins.right) {
    margins = (Margins){fmax(margins.left, needed.left), fmax(margins.right, needed.right)};
    set_sized_page(&setter, margins);
    needed = margins_for_ticks(&setter);
  }
  return setter.page;
}
