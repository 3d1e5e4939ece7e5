/* What figures and typeset tables call schemes, quantities and keys: as [labels] says, or else by
   their usual names. A label may hold formulas (report/formula.h). */
#pragma once

#include "study/presentation.h"

/* For the terminal and the page, whose names are those that commands and CSV files use. */
Wording labels_verbatim(const Wording *wording);

/* A text of the user's, which may be NULL. */
const char *label_of_text(Arena *arena, const Wording *wording, const char *text);

const char *label_of_scheme(Arena *arena, const Wording *wording, const char *scheme);

/* `usual` is what it is called unless [labels] names it. */
const char *label_or(Arena *arena, const Wording *wording, const char *name, const char *usual);

const char *label_of_quantity(Arena *arena, const Wording *wording, const Results *results,
                              const Plotted *quantity);

/* Such as "Δt = 0.1"; NULL where the cell is empty. */
const char *label_of_cell(Arena *arena, const Wording *wording, const Column *column, size_t row);

/* A key's column, with empty cells for the schemes that do not use it. NULL if there is none. */
const Column *label_column(Arena *arena, const Wording *wording, const Table *table,
                           const char *key);
