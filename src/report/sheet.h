/* A table as people read it: rounded, with headings, and without the columns that say nothing.
   Each is described once, and written for a terminal, Markdown, LaTeX or HTML. */
#pragma once

#include "study/presentation.h"

#include <stdio.h>

typedef struct {
  TextList cells; /* the heading, then one for each row */
  bool is_number;
  bool is_remark; /* sentences; a terminal puts those of the last column under their row */
} SheetColumn;

typedef struct {
  const char *title;
  size_t row_count;
  LIST(SheetColumn) columns;
  const char *footnote; /* what was left out, or NULL */
  bool has_math;
} Sheet;

typedef enum {
  SHEET_ORDERS,
  SHEET_QUANTITIES,
  SHEET_MESH_ORDERS,
  SHEET_STABILITY,
  SHEET_RUNS,
  SHEET_REFERENCES,
  SHEET_MESHES,
  SHEET_SCHEMES,
  SHEET_SCHEME_REMARKS,
  SHEET_FAILURES,
  SHEET_EXPECTATIONS,
} SheetKind;

/* Past `most_rows`, the rows that need attention are the ones kept. A sheet may have no rows. */
Sheet sheet_create(Arena *arena, const Results *results, const Wording *wording, SheetKind kind,
                   size_t most_rows);

/* The whole study in a line: how the runs, the ladders and the expectations came out. */
const char *sheet_headline(Arena *arena, const Results *results);

/* A sentence for each mesh whose cells were split into simplices. */
TextList sheet_mesh_notes(Arena *arena, const Results *results);

/* Appends the table's column of that name, unless these rows of it are all empty. */
void sheet_add_column(Arena *arena, Sheet *sheet, const Table *table, const char *name, Rows rows);

void sheet_write_terminal(FILE *file, const Sheet *sheet);
void sheet_write_markdown(FILE *file, const Sheet *sheet);
void sheet_write_tex(FILE *file, const Sheet *sheet);
void sheet_write_html(FILE *file, const Sheet *sheet);
