/* A study file, checked and with its models built. Nothing after this refuses the user's input,
   except the checks against the planned runs. */
#pragma once

#include "model/frequencies.h"
#include "scheme/scheme.h"
#include "study/clock.h"
#include "study/expectation.h"
#include "study/presentation_sections.h"
#include "study/section.h"

/* One equation to integrate: the model, at one choice of mesh and swept keys. */
typedef struct {
  Model model;
  Settings settings;
  const char *mesh_name;    /* "" without one */
  double end_time;          /* 0 for a command that needs none */
  size_t reference_problem; /* itself, unless [reference] names a scheme with a `run` of its own */
  double reference_dt;      /* [reference] dt, or 0 */
  Hash hash;                /* covers all that the model depends on */

  Frequencies *frequencies; /* as far as the planner has needed them */
} Problem;

/* The value of a swept key. `number` is NaN where it is not one; `text` is "" where the key does
   not apply. */
typedef struct {
  const char *text;
  double number;
} Swept;

/* One run that the study lists. */
typedef struct {
  size_t problem;
  const Scheme *scheme;
  Clock clock;
  const Swept *swept; /* one for each of the study's swept keys */
  double size;        /* what goes to zero along its ladder */
} Level;

/* The runs, from any section, that differ only in what is being refined. */
typedef struct {
  /* The problem, scheme and swept keys of its first level. A key that is refined is left blank. */
  size_t problem;
  const Scheme *scheme;
  const Swept *swept;

  const char *refined; /* the size as the user wrote it; NULL for the step, `fps` or `tolerance` */
  double order;        /* that is claimed; 0 if none is */
  LIST(Level) levels;  /* coarse to fine, each once */
  bool is_automatic;   /* dt = auto: the planner adds levels, which are `pattern` at other steps */
  Clock pattern;       /* its `dt` is 0, unless the ladder is `refined` and all levels share one */
  const char *advice;  /* for a ladder of one level: what the user may have meant; or NULL */
  Place place;
} Ladder;

typedef enum { REFERENCE_AUTO, REFERENCE_EXACT, REFERENCE_NONE, REFERENCE_NAMED } ReferenceKind;

/* What [reference] scheme may be besides a scheme's name. */
static const char *const REFERENCE_WORDS[REFERENCE_NAMED] = {
    [REFERENCE_AUTO] = "auto", [REFERENCE_EXACT] = "exact", [REFERENCE_NONE] = "none"};

typedef enum { NORM_MASS, NORM_EUCLIDEAN, NORM_MAX, NORM_COUNT } Norm;
typedef enum { OF_POSITION, OF_VELOCITY, OF_STATE, OF_COUNT } ErrorOf;

typedef struct {
  Norm norm;
  ErrorOf of;
  bool is_over_trajectory;
  Place place;
  bool is_narrowed; /* by an `of` that the user gave */
} ErrorMeasure;

/* A study's text, and what the command line changes in it. */
typedef struct {
  const char *path;
  Bytes text;
  TextList overrides;
  SchemeReader *read_command; /* for `family = command`, which is refused without it */
} StudySource;

typedef struct {
  StudySource source;
  LIST(Problem) problems;
  LIST(Ladder) ladders; /* in the order of the file */
  TextList swept_keys;  /* but for scheme, mesh, dt and steps; `fps` and `tolerance` vary by rung */
  ReferenceKind reference;
  const Scheme *reference_scheme; /* if named */
  Place reference_place;
  ErrorMeasure error;
  SolverSettings solver; /* a tolerance of 0 leaves it to the planner */
  double timeout;        /* seconds for one run, or INFINITY */
  bool measures_stability;
  Expectations expectations;
  Presentation presentation;
} Study;

bool study_read(Arena *arena, const StudySource *source, Study *study, Error *error);

/* Reads only what drawing needs, and opens no file. */
bool study_read_presentation(Arena *arena, const StudySource *source, Presentation *presentation,
                             Error *error);
