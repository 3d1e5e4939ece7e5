/* sweep judge TABLE */
#include "cli/commands.h"

#include "base/results.h"
#include "cli/deliver.h"
#include "cli/judge_results.h"
#include "cli/origin.h"
#include "report/escape.h"
#include "store/output.h"
#include "store/utf8.h"

#include <string.h>

static bool read_table(Arena *arena, const Options *options, const char *path,
                       Convergence *convergence, Error *error) {
  const char *const operand = options->operands.items[0];
  const SizeChoice choice = {options->size, options->dimension, options->has[OPTION_VALUES]};
  Bytes text;
  Grid grid;
  if (!file_read(arena, text_equal(operand, "-") ? "/dev/stdin" : operand, LIMIT_TABLE_BYTES,
                 (Place){0}, &text, error) ||
      !grid_read(arena, path, text, &grid, error)) {
    return false;
  }
  for (size_t column = 0; column < grid.width; column++) {
    if (!ini_check_text(grid.names[column], (Place){path, grid.header_line}, error)) {
      return false;
    }
  }
  return convergence_read(arena, &grid, choice, &options->claims, convergence, error);
}

/* The command that gives the same verdicts. */
static const char *repeat_command(Arena *arena, const Options *options) {
  TextList words = {0};
  LIST_PUSH(arena, words, "sweep judge");
  LIST_PUSH(arena, words, text_for_shell(arena, options->operands.items[0]));
  if (options->size) {
    LIST_PUSH(arena, words, text_format(arena, "--size %s", text_for_shell(arena, options->size)));
  }
  if (options->dimension > 0) {
    LIST_PUSH(arena, words, text_format(arena, "--dimension %zu", options->dimension));
  }
  if (options->has[OPTION_VALUES]) {
    LIST_PUSH(arena, words, "--values");
  }
  for (size_t i = 0; i < options->claims.count; i++) {
    const OrderClaim *const claim = &options->claims.items[i];
    const char *const word =
        text_format(arena, "%s%s%s", claim->column ? claim->column : "", claim->column ? "=" : "",
                    text_of_number(claim->order).text);
    LIST_PUSH(arena, words, text_format(arena, "--order %s", text_for_shell(arena, word)));
  }
  return text_join(arena, words.items, words.count, " ");
}

/* A table is a study of some program, with a scheme for each column. Results keep it as that, so
   that `sweep report` can draw them again in another style. */
static StudySource as_study(Arena *arena, const char *path, const Convergence *convergence,
                            const TextList *overrides) {
  TextList names = {0};
  for (size_t i = 0; i < convergence->columns.count; i++) {
    LIST_PUSH(arena, names, convergence->columns.items[i].name);
  }
  const char *const text = text_format(arena, "[model]\ntype = command\n[sweep]\nscheme = \"%s\"\n",
                                       text_join(arena, names.items, names.count, "\", \""));
  return (StudySource){path, {text, strlen(text)}, .overrides = *overrides};
}

static void print_remarks(Arena *arena, const Convergence *convergence, const Options *options) {
  const TextList *const names = &convergence->passed_over;
  if (names->count > 0) {
    fputs("Not judged, as they look like sizes, costs or text: ", stderr);
    escape_terminal(stderr, text_join(arena, names->items, names->count, ", "));
    fputs(". --order COLUMN=P judges any.\n", stderr);
  }
  if (options->out) {
    fputs("Results are in ", stderr);
    escape_terminal(stderr, options->out);
    fputc('\n', stderr);
  }
}

ExitCode command_judge(Arena *arena, const Options *options, Error *error) {
  const char *const operand = options->operands.items[0];
  const char *const path = text_equal(operand, "-") ? "standard input" : operand;
  if (options->out) {
    deliver_prepare(options);
  }
  Convergence convergence;
  Study study = {0};
  if (!read_table(arena, options, path, &convergence, error)) {
    return error->code;
  }
  study.source = as_study(arena, path, &convergence, &options->overrides);
  if (!study_read_presentation(arena, &study.source, &study.presentation, error)) {
    return error->code;
  }
  Results results = {0};
  LIST_PUSH(arena, results.tables, origin_table(arena, &study));
  judge_results_append(arena, &convergence, path, repeat_command(arena, options), &results);
  utf8_escape_results(arena, &results);
  const Delivery delivery = {.results = &results,
                             .presentation = &study.presentation,
                             .folder = options->out,
                             .is_new = true};
  if (!options->out) {
    deliver_summary(&delivery, options);
  } else if (!presentation_check(&study.presentation, results_find(&results, "runs"), error) ||
             !output_check(options->out, NULL, error) || !deliver(&delivery, options, error)) {
    return error->code;
  }
  if (!options->has[OPTION_QUIET]) {
    print_remarks(arena, &convergence, options);
  }
  if (!deliver_junit(&results, 1, options, error)) {
    return error->code;
  }
  return results_unmet_count(&results) == 0 ? EXIT_FINE : EXIT_UNMET;
}
