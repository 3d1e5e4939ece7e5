/* The [output] and [figure] sections. They can be read with no model at hand, which lets
   `sweep report` restyle stored results. */
#pragma once

#include "study/section.h"

typedef struct Figure Figure;

/* Runs that a figure needs whole states of, at so many evenly spread intervals. */
typedef struct {
  Selection selection;
  uint64_t intervals;
} StateNeed;

typedef struct {
  const char *title;
  uint64_t samples;
  unsigned formats;
  bool exports_motion; /* as XDMF */
  bool needs_spectrum;
  LIST(StateNeed) state_needs;
  const Figure *figures; /* none: draw those that suit the study */
  size_t figure_count;
} Presentation;

extern const Key OUTPUT_KEYS[], FIGURE_KEYS[];

bool presentation_read(Arena *arena, const Ini *ini, const Context *context, const char *title,
                       Presentation *presentation, Error *error);

/* Refuses a figure that selects none of the planned runs, or that their model cannot give. */
bool presentation_check(const Presentation *presentation, const Table *planned_runs, Error *error);
