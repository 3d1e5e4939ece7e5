/* What a terminal shows. The verdicts and the failures come last, where the eye rests. */
#include "base/results.h"
#include "report/escape.h"
#include "report/labels.h"
#include "report/probe_text.h"
#include "report/report.h"
#include "report/sheet.h"

enum { MOST_FAILURES = 20 };

static void print_field(FILE *stream, const char *before, const char *text) {
  if (text[0]) {
    fputs(before, stream);
    escape_terminal(stream, text);
  }
}

void report_print_failures(FILE *stream, const Results *results) {
  const Table *const table = results_find(results, "expectations");
  size_t count = 0;
  for (size_t row = 0; table && row < table->row_count; row++) {
    if (!results_expectation_holds(table, row) && ++count <= MOST_FAILURES) {
      fputs("FAILED", stream);
      print_field(stream, " ", table_text(table, "place", row));
      print_field(stream, ": ", table_text(table, "expectation", row));
      print_field(stream, "\n  measured: ", table_text(table, "measured", row));
      print_field(stream, "\n  reason:   ", table_text(table, "reason", row));
      print_field(stream, "\n  repeat:   ", table_text(table, "repeat", row));
      fputc('\n', stream);
    }
  }
  if (count > MOST_FAILURES) {
    fprintf(stream, "%zu more do not hold; results.h5 has them all.\n", count - MOST_FAILURES);
  }
}

static void print_lines(FILE *stream, TextList lines, const char *indent) {
  for (size_t i = 0; i < lines.count; i++) {
    print_field(stream, i > 0 ? indent : "", lines.items[i]);
    fputs(i + 1 < lines.count ? "\n" : "\n\n", stream);
  }
}

void report_print(FILE *stream, const Results *results, const Presentation *presentation) {
  static const struct {
    SheetKind kind;
    size_t most_rows;
  } SHOWN[] = {{SHEET_RUNS, 30},      {SHEET_REFERENCES, 6},   {SHEET_SCHEME_REMARKS, 10},
               {SHEET_STABILITY, 40}, {SHEET_MESH_ORDERS, 12}, {SHEET_QUANTITIES, 12},
               {SHEET_ORDERS, 40}};
  Arena arena = {0};
  const Wording wording = labels_verbatim(&presentation->wording);
  const Table *const study = results_find(results, "study");
  if (study && table_text(study, "title", 0)[0]) {
    escape_terminal(stream, table_text(study, "title", 0));
    fputs("\n\n", stream);
  }
  print_lines(stream, sheet_mesh_notes(&arena, results), "");
  for (size_t i = 0; i < COUNT(SHOWN); i++) {
    Sheet sheet = sheet_create(&arena, results, &wording, SHOWN[i].kind, SHOWN[i].most_rows);
    if (sheet.footnote) { /* a table that is cut anyway only needs to give an idea */
      sheet = sheet_create(&arena, results, &wording, SHOWN[i].kind, SHOWN[i].most_rows / 3);
    }
    if (sheet.row_count > 0) {
      sheet_write_terminal(stream, &sheet);
    }
    if (SHOWN[i].kind == SHEET_REFERENCES) {
      print_lines(stream, probe_text(&arena, results, &wording), "  ");
    }
  }
  fprintf(stream, "%s\n", sheet_headline(&arena, results));
  report_print_failures(stream, results);
  arena_free(&arena);
}
