/* sweep compare OLD.h5 NEW.h5 */
#include "cli/commands.h"

#include "analysis/compare.h"
#include "report/sheet.h"
#include "store/results_file.h"

enum { MOST_ROWS = 40 };

static void print_differences(Arena *arena, const char *title, const Differences *differences) {
  static const char *const HEADINGS[] = {"of", "what", "old", "new"};
  Sheet sheet = {.title = title,
                 .row_count = differences->count < MOST_ROWS ? differences->count : MOST_ROWS};
  for (size_t k = 0; k < COUNT(HEADINGS); k++) {
    SheetColumn column = {0};
    LIST_PUSH(arena, column.cells, HEADINGS[k]);
    for (size_t row = 0; row < sheet.row_count; row++) {
      const Difference *const found = &differences->items[row];
      const char *const cells[] = {found->subject, found->quantity, found->before, found->after};
      LIST_PUSH(arena, column.cells, cells[k]);
    }
    LIST_PUSH(arena, sheet.columns, column);
  }
  if (differences->count > MOST_ROWS) {
    sheet.footnote = text_format(arena, "%d of %zu are shown.", MOST_ROWS, differences->count);
  }
  if (differences->count > 0) {
    sheet_write_terminal(stdout, &sheet);
  }
}

static void print_totals(const Comparison *comparison) {
  printf("Runs: %zu paired, %zu new. Errors above their floors moved by at most %.3g%%.\n",
         comparison->paired_count, comparison->added_count, 100 * comparison->largest_error_change);
  if (comparison->evaluations_before > 0) {
    printf("Force evaluations: %.0f, then %.0f (%+.1f%%).\n", comparison->evaluations_before,
           comparison->evaluations_after,
           100 * (comparison->evaluations_after / comparison->evaluations_before - 1));
  }
}

ExitCode command_compare(Arena *arena, const Options *options, Error *error) {
  Results old = {0};
  Results new = {0};
  if (!results_file_read(arena, options->operands.items[0], &old, error) ||
      !results_file_read(arena, options->operands.items[1], &new, error)) {
    return error->code;
  }
  const TextList keys = sheet_key_columns(arena, &old);
  const Comparison comparison = compare_results(
      arena, &old, &new, &keys, (CompareLimits){options->error_limit, options->fit_limit});
  if (!options->has[OPTION_QUIET]) {
    print_totals(&comparison);
    print_differences(arena, "Changes that do not count", &comparison.remarks);
    fputs(comparison.regressions.count == 0 ? "No regression.\n" : "", stdout);
  }
  print_differences(arena, "Regressions", &comparison.regressions);
  return comparison.regressions.count == 0 ? EXIT_FINE : EXIT_UNMET;
}
