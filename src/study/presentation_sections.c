#include "study/presentation_sections.h"

#include "base/input_limits.h"
#include "study/presentation_figure.h"
#include "study/presentation_wording.h"

#include <math.h>
#include <string.h>

enum { MOST_FIGURES = 1000, MOST_LINES = 1000, MOST_SNAPSHOT_INTERVALS = 100 };

static const char *format_name(size_t position) {
  return (const char *const[]){"svg", "pdf", "png", "tex", NULL}[position];
}

const Key OUTPUT_KEYS[] = {
    {"formats", KEY_CHOICES, .choice = format_name, .fallback = "svg",
     .help = "File formats of the figures; tex writes NAME-tex.tex and NAME-tex.pdf"},
    {"samples", KEY_INTEGER, BETWEEN(2, LIMIT_SAMPLES), .fallback = "1000",
     .help = "At most so many step ends, evenly spread, are sampled"},
    {"math", KEY_FLAG, .fallback = "no",
     .help = "Take what stands between dollar signs in titles and labels as TeX's mathematics"},
    {"xdmf", KEY_FLAG, .fallback = "no", .help = "Export the motion of a solid for ParaView"},
    {"xdmf_frames", KEY_INTEGER, BETWEEN(1, 100000), .fallback = "50",
     .help = "At most so many exported states follow the initial one"},
    {0},
};

const Key OBSERVE_KEYS[] = {
    {"NAME", KEY_TEXT, .help = "An expression in t, constants, quantities and the lines above it"},
    {0},
};

const Key LABEL_KEYS[] = {
    {"NAME", KEY_TEXT, .help = "The text for a scheme, quantity or swept key of that name"},
    {0},
};

/* Whether `longer` is `name` or `name-tex`, also on a file system that ignores case. */
static bool takes_files_of(const char *longer, const char *name) {
  const size_t length = strlen(name);
  return strncasecmp(longer, name, length) == 0 &&
         (!longer[length] || strcasecmp(longer + length, "-tex") == 0);
}

static const Figure *find_rival(const Presentation *presentation, const char *name) {
  for (size_t i = 0; i < presentation->figures.count; i++) {
    const Figure *const other = &presentation->figures.items[i];
    if (takes_files_of(name, other->name) || takes_files_of(other->name, name)) {
      return other;
    }
  }
  return NULL;
}

/* The fewest even intervals that have every snapshot's time among their ends. */
static uint64_t snapshot_intervals(Array times, double end_time) {
  for (uint64_t intervals = times.count ? 1 : 4; intervals < MOST_SNAPSHOT_INTERVALS; intervals++) {
    bool meets_all = true;
    for (size_t i = 0; i < times.count; i++) {
      meets_all &= fabs(remainder(times.values[i] / end_time * (double)intervals, 1)) < 1e-6;
    }
    if (meets_all) {
      return intervals;
    }
  }
  return MOST_SNAPSHOT_INTERVALS;
}

static void add_once(Arena *arena, TextList *names, const char *name) {
  if (!text_is_among(name, names->items, names->count)) {
    LIST_PUSH(arena, *names, name);
  }
}

/* Restyling the default energy figure with --set must ask for no new runs. */
static void note_samples(Arena *arena, const Figure *figure, Sampling *sampling) {
  const bool is_traced = plotted_is(figure->x.quantity, "time") &&
                         (figure->kind != FIGURE_ENERGY || figure->place.line > 0);
  for (size_t i = 0; i <= figure->y.count; i++) {
    const Plotted *const plotted =
        i < figure->y.count ? &figure->y.quantity[i] : figure->x.quantity;
    const char *const name = plotted_is(plotted, "energy_error") ? "energy" : plotted->name;
    if (!plotted_is(plotted, "time") && !plotted_is(plotted, "momentum_error") &&
        !plotted_is(plotted, "angular_momentum_error")) {
      add_once(arena, &sampling->drawn, name);
    }
    if (is_traced && i < figure->y.count) {
      add_once(arena, &sampling->traced, name);
    }
  }
  sampling->has_log_time |= plotted_is(figure->x.quantity, "time") && figure->x.scale == SCALE_LOG;
  sampling->shows_reference |= figure->shows_reference;
}

/* A first-order system has no velocities, so its phase plane is that of its first two variables. */
static void choose_phase_plane(Arena *arena, const Ini *ini, Figure *figure) {
  const Section model = ini_find(ini, "model", (Place){0});
  const Entry *const variables = ini_find_entry(&model, "variables");
  if (figure->kind != FIGURE_PHASE || figure->x.is_given || figure->y.is_given || !variables ||
      variables->items.count < 2) {
    return;
  }
  Plotted *const plane = NEW(arena, Plotted, 2);
  for (size_t i = 0; i < 2; i++) {
    plane[i] = (Plotted){variables->items.items[i], .is_column = true, .is_sampled = true};
  }
  figure->x.quantity = &plane[0];
  figure->y.quantity = &plane[1];
  figure->x.is_given = figure->y.is_given = true;
}

static bool add_figure(Arena *arena, const Ini *ini, const Section *section, const Context *context,
                       const TextList *own_names, Presentation *presentation, Error *error) {
  Figure figure = {0};
  if (presentation->figures.count == MOST_FIGURES) {
    return REFUSE(error, section->place, "past the limit of %d figures", MOST_FIGURES);
  }
  if (!figure_read(arena, section, context, presentation, own_names, &figure, error)) {
    return false;
  }
  choose_phase_plane(arena, ini, &figure);
  for (size_t i = 0; i < section->entries.count; i++) {
    const Entry *const entry = &section->entries.items[i];
    figure.settings = hash_text(hash_text(figure.settings, entry->key), entry->text);
  }
  const Figure *const rival = find_rival(presentation, figure.name);
  if (rival) {
    return REFUSE(error, section->place,
                  "this figure would overwrite the files of the figure %s; give it another name",
                  rival->name);
  }
  if (figure_draws_samples(&figure)) {
    note_samples(arena, &figure, &presentation->sampling);
  } else if (figure_draws_meshes(&figure)) {
    const uint64_t intervals = figure.kind == FIGURE_MESH
                                   ? snapshot_intervals(figure.times, context->end_time)
                                   : figure.frames;
    LIST_PUSH(arena, presentation->state_needs, (StateNeed){figure.selection, intervals});
  }
  presentation->needs_spectrum |= figure.kind == FIGURE_SPECTRUM;
  LIST_PUSH(arena, presentation->figures, figure);
  return true;
}

static bool add_default_figures(Arena *arena, const Context *context, Presentation *presentation,
                                Error *error) {
  static const FigureKind KINDS[] = {FIGURE_ORDER, FIGURE_WORK, FIGURE_ENERGY, FIGURE_SPECTRUM,
                                     FIGURE_MESH_CONVERGENCE};
  for (size_t i = 0; i < COUNT(KINDS); i++) {
    const Section section = {.kind = "figure", .name = figure_kind_name(KINDS[i])};
    Figure figure = {0};
    if (!find_rival(presentation, section.name)) {
      if (!figure_read(arena, &section, context, presentation, &(TextList){0}, &figure, error)) {
        return false;
      }
      figure.is_default = true;
      LIST_PUSH(arena, presentation->figures, figure);
    }
  }
  return true;
}

static bool read_output(Arena *arena, const Section *section, const Context *context,
                        Presentation *presentation, Error *error) {
  Settings settings = {0};
  if (!section_read(arena, section, OUTPUT_KEYS, context, &settings, NULL, error)) {
    return false;
  }
  const Value *const formats = setting(&settings, "formats");
  for (size_t i = 0; i < formats->count; i++) {
    presentation->formats |= 1U << (unsigned)formats->numbers[i];
  }
  presentation->wording.has_math = setting(&settings, "math")->number != 0;
  presentation->samples = (uint64_t)setting(&settings, "samples")->number;

  presentation->export_place = setting(&settings, "xdmf")->place;
  if (setting(&settings, "xdmf")->number != 0) {
    presentation->export_frames = (uint64_t)setting(&settings, "xdmf_frames")->number;
    LIST_PUSH(arena, presentation->state_needs,
              (StateNeed){.intervals = presentation->export_frames});
  }
  return true;
}

static bool read_lines(Arena *arena, const Ini *ini, const char *kind, NamedTexts *lines,
                       Error *error) {
  const Section section = ini_find(ini, kind, (Place){0});
  if (section.entries.count > MOST_LINES) {
    return REFUSE(error, section.place, "this section is past the limit of %d lines", MOST_LINES);
  }
  for (size_t i = 0; i < section.entries.count; i++) {
    const Entry *const entry = &section.entries.items[i];
    LIST_PUSH(arena, *lines, (NamedText){entry->key, entry->text, entry->place});
  }
  return section_index_keys(arena, &section, &(HashIndex){0}, error);
}

/* A coordinate `X` is not the probe's `x`, however freely that may be spelt otherwise. */
static TextList find_own_names(Arena *arena, const Presentation *presentation) {
  const TextList coordinates = presentation->wording.coordinates;
  const NamedTexts observed = presentation->sampling.observed;
  TextList names = {0};
  for (size_t i = 0; i < coordinates.count + observed.count; i++) {
    LIST_PUSH(arena, names,
              i < observed.count ? observed.items[i].name : coordinates.items[i - observed.count]);
  }
  return names;
}

bool presentation_read(Arena *arena, const Ini *ini, const Context *context, const char *title,
                       Presentation *presentation, Error *error) {
  *presentation = (Presentation){.title = title ? title : ""};
  const Section output = ini_find(ini, "output", (Place){0});
  if (!read_output(arena, &output, context, presentation, error) ||
      !read_lines(arena, ini, "observe", &presentation->sampling.observed, error) ||
      !read_lines(arena, ini, "labels", &presentation->wording.labels, error) ||
      !wording_settle(arena, ini, context, &presentation->wording, error)) {
    return false;
  }
  const TextList own_names = find_own_names(arena, presentation);
  /* A section that only --set made restyles one default figure, and leaves the others. */
  bool file_names_figures = false;
  for (size_t i = 0; i < ini->sections.count; i++) {
    const Section *const section = &ini->sections.items[i];
    if (text_equal(section->kind, "figure")) {
      file_names_figures |= section->place.line > 0;
      if (!add_figure(arena, ini, section, context, &own_names, presentation, error)) {
        return false;
      }
    }
  }
  return file_names_figures || add_default_figures(arena, context, presentation, error);
}
