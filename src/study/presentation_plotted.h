/* What figures can plot under the same name in every study. */
#pragma once

#include "study/presentation.h"

/* NULL where there is none of exactly that name, or none that it spells in any letter case. */
const Plotted *plotted_named(const char *name);
const Plotted *plotted_spelt(const char *typed);

static inline bool plotted_is_of_spectrum(const Plotted *quantity) {
  return !quantity->is_column && !quantity->is_sampled;
}

/* Whether `runs` has a column of that name whatever the model, which [observe] cannot have too. */
bool plotted_is_reserved(const char *name);

void plotted_add_names(Arena *arena, TextList *names);
