#include "report/report.h"

#include "report/csv.h"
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

static bool write_tables(Arena *arena, const Results *results, const char *folder, Error *error) {
  static const char *const AS_CSV[] = {"runs", "orders", "meshes", "stability", "mesh_orders"};
  for (size_t i = 0; i < COUNT(AS_CSV); i++) {
    const Table *const table = results_find(results, AS_CSV[i]);
    if (table && !csv_write(table, folder, error)) {
      return false;
    }
  }
  const Sheet orders = sheet_create(arena, results, SHEET_ORDERS, MOST_PAPER_ROWS);
  return orders.row_count == 0 ||
         (write_sheet(&orders, sheet_write_markdown, folder, "orders.md", error) &&
          write_sheet(&orders, sheet_write_tex, folder, "orders.tex", error));
}

bool report_write(const Results *results, const Presentation *presentation, const char *folder,
                  bool draws_figures, Error *error) {
  Arena arena = {0};
  (void)presentation, (void)draws_figures;
  const bool is_written = write_tables(&arena, results, folder, error);
  arena_free(&arena);
  return is_written;
}
