/* What is to be drawn and exported. This is all that report/ sees of a study. */
#pragma once

#include "base/error.h"
#include "base/hash.h"
#include "base/selection.h"
#include "base/text.h"

#include <stdint.h>

typedef enum { FORMAT_SVG, FORMAT_PDF, FORMAT_PNG, FORMAT_TEX, FORMAT_GIF, FORMAT_COUNT } Format;

typedef enum {
  FIGURE_ORDER,
  FIGURE_WORK,
  FIGURE_ENERGY,
  FIGURE_TRACE,
  FIGURE_PHASE,
  FIGURE_MESH,
  FIGURE_ANIMATION,
  FIGURE_SPECTRUM,
  FIGURE_MESH_CONVERGENCE,
  FIGURE_KIND_COUNT
} FigureKind;

typedef enum { SCALE_AUTO, SCALE_LINEAR, SCALE_LOG } Scale;

typedef enum { LEGEND_VERDICTS, LEGEND_NAMES, LEGEND_NONE } LegendContent;

/* Something to plot: a column of `runs`, or with `sample_` before it, the samples of a run. */
typedef struct {
  const char *name;
  const char *label; /* NULL for a name of the user's own */
  bool is_column, is_sampled;
  bool is_error; /* a size, which is best seen on a log scale */
} Plotted;

static inline bool plotted_is(const Plotted *quantity, const char *name) {
  return quantity && text_equal(quantity->name, name);
}

/* What is NULL or 0 here and in a figure is left to the figure's kind. */
typedef struct {
  const Plotted *quantity; /* the first of `count` */
  size_t count;
  bool is_given; /* the quantities are, at `place` */
  Place place;
  const char *label;
  const double *range; /* lowest, highest */
  Scale scale;
} FigureAxis;

/* A line `NAME = text` of [observe] or [labels]. */
typedef struct {
  const char *name, *text;
  Place place;
} NamedText;

typedef LIST(NamedText) NamedTexts;

/* A swept constant that nothing but these schemes depends on. */
typedef struct {
  const char *key;
  TextList schemes;
} Coefficient;

/* What figures and typeset tables call things. */
typedef struct {
  NamedTexts labels;
  LIST(Coefficient) coefficients;
  TextList coordinates; /* as the user named them; the first three are the probe */
  TextList names;       /* that a label may have, whatever the model yields */
  bool is_verbatim;     /* schemes go by the names that are typed */
  bool has_math;        /* the user's texts hold TeX between dollar signs */
} Wording;

typedef struct {
  const char *name; /* of a scheme or a quantity; NULL for the curve at this position */
  uint32_t rgb;
} Colour;

/* From where a body is seen in 3D. */
typedef struct {
  double azimuth, elevation; /* in degrees: about the upright axis, and above the ground */
  size_t up;                 /* that axis */
} View;

typedef struct {
  const char *name; /* safe as the stem of a file's name */
  FigureKind kind;
  Place place;
  Hash settings;   /* of its section's lines */
  bool is_default; /* no section asked for it, so it is left out where it has no data */
  Selection selection;
  const char *title;
  FigureAxis x, y;
  const double *size; /* width and height in centimetres */
  double font_size;
  const char *panels; /* the column whose values get a panel each, or "none" */
  Array times;
  size_t frames;
  double duration, magnify;
  LegendContent legend;
  bool shows_reference;
  LIST(Colour) colours;
  View view;
  Wording wording;
} Figure;

static inline bool figure_draws_samples(const Figure *figure) {
  return figure->kind == FIGURE_ENERGY || figure->kind == FIGURE_TRACE ||
         figure->kind == FIGURE_PHASE;
}

static inline bool figure_draws_meshes(const Figure *figure) {
  return figure->kind == FIGURE_MESH || figure->kind == FIGURE_ANIMATION;
}

/* Such a figure changes whenever its runs are done again. */
static inline bool figure_may_show_times(const Figure *figure) {
  return plotted_is(figure->x.quantity, "seconds") || plotted_is(figure->y.quantity, "seconds") ||
         (figure->kind == FIGURE_WORK && !figure->x.is_given);
}

/* Runs that a figure needs whole states of, at so many evenly spread intervals. */
typedef struct {
  Selection selection;
  uint64_t intervals;
} StateNeed;

/* What runs keep on their way, besides their energy and their probe. */
typedef struct {
  NamedTexts observed;
  TextList drawn;  /* the quantities that figures take samples of */
  TextList traced; /* those among them that are drawn against time, and keep their extremes */
  bool shows_reference, has_log_time;
} Sampling;

/* That takes whole states, of the runs and of their reference. */
static inline bool sampling_draws_error(const Sampling *sampling) {
  return text_is_among("error", sampling->drawn.items, sampling->drawn.count);
}

typedef struct {
  const char *title;
  uint64_t samples;
  Sampling sampling;
  Wording wording;
  unsigned formats;       /* a bit for each Format */
  uint64_t export_frames; /* of XDMF files, after the first; 0 for no export */
  Place export_place;
  bool needs_spectrum;
  LIST(StateNeed) state_needs;
  LIST(Figure) figures;
} Presentation;
