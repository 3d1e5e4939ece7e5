#include "report/report.h"

#include "report/csv.h"
#include "report/error_table.h"
#include "report/html.h"
#include "report/sheet.h"

enum { MOST_PAPER_ROWS = 200 };

static bool write_sheet(const Sheet *sheet, void (*write)(FILE *, const Sheet *),
                        const char *folder, const char *name, Error *error) {
  FILE *const file = file_create(folder, name, error);
  if (file) {
    write(file, sheet);
  }
  return file && file_finish(file, name, error);
}

static bool write_errors(const ErrorTable *table, void (*write)(FILE *, const ErrorTable *),
                         const char *folder, const char *name, Error *error) {
  FILE *const file = file_create(folder, name, error);
  if (file) {
    write(file, table);
  }
  return file && file_finish(file, name, error);
}

static bool write_tables(Arena *arena, const Results *results, const Wording *wording,
                         const char *folder, Error *error) {
  static const char *const AS_CSV[] = {"runs",   "orders",    "quantities",
                                       "meshes", "stability", "mesh_orders"};
  for (size_t i = 0; i < COUNT(AS_CSV); i++) {
    const Table *const table = results_find(results, AS_CSV[i]);
    if (table && !csv_write(table, folder, error)) {
      return false;
    }
  }
  const Sheet orders = sheet_create(arena, results, wording, SHEET_ORDERS, MOST_PAPER_ROWS);
  const ErrorTable *const errors = error_table_create(arena, results, wording);
  return (orders.row_count == 0 ||
          (write_sheet(&orders, sheet_write_markdown, folder, "orders.md", error) &&
           write_sheet(&orders, sheet_write_tex, folder, "orders.tex", error))) &&
         (!errors ||
          (write_errors(errors, error_table_write_markdown, folder, "errors.md", error) &&
           write_errors(errors, error_table_write_tex, folder, "errors.tex", error)));
}

/* Waits for its scripts, from report_prepare until report_write takes it. */
static Gnuplot early_gnuplot;

void report_prepare(void) {
  Error found_again_when_drawing;
  if (!early_gnuplot.process) {
    gnuplot_start(&early_gnuplot, &found_again_when_drawing);
  }
}

bool report_write(const Results *results, const Presentation *presentation, const char *folder,
                  bool draws_figures, Error *error) {
  Arena arena = {0};
  FigureBatch *batch = NULL;
  if (draws_figures) {
    batch = figures_begin(&arena, results, presentation, folder, early_gnuplot);
    early_gnuplot = (Gnuplot){0};
  }
  const bool has_tables = write_tables(&arena, results, &presentation->wording, folder, error);
  Pictures pictures = {0};
  Error later;
  const bool has_figures =
      !batch || figures_finish(&arena, batch, &pictures, has_tables ? error : &later);
  const bool has_page = has_tables && html_write(results, presentation, &pictures, folder, error);
  arena_free(&arena);
  return has_figures && has_page;
}
