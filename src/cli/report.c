/* sweep report RESULTS.h5 */
#include "cli/commands.h"

#include "base/disk.h"
#include "cli/deliver.h"
#include "cli/origin.h"
#include "store/output.h"
#include "store/results_file.h"

#include <string.h>

/* Only how results are drawn can change without running anything. */
static bool check_override(Arena *arena, const char *assignment, Error *error) {
  const char *const kind = text_copy(arena, assignment, strcspn(assignment, ". ="));
  const char *const target = text_copy(arena, assignment, strcspn(assignment, " ="));
  return text_names(kind, "figure") || text_names(kind, "labels") ||
         text_names(target, "study.title") ||
         (text_names(kind, "output") && !text_names(target, "output.samples")) ||
         REFUSE(error, (Place){0},
                "--set %s needs the study to be run again; report changes only the title, "
                "labels, figures and formats",
                assignment);
}

static bool check_export(const Presentation *presentation, const Table *runs, Error *error) {
  if (presentation->export_frames == 0) {
    return true;
  }
  bool has_states = false;
  for (size_t row = 0; row < runs->row_count && !has_states; row++) {
    has_states = table_array(runs, "state_time", row).count > 0;
  }
  return has_states ||
         REFUSE(error, presentation->export_place,
                "these results kept no motion to export; run the study again with xdmf = yes");
}

/* It was checked when the results were made, and what is refused since then --set may put right. */
static const Presentation *stored_presentation(Arena *arena, const Results *results) {
  const StudySource source = origin_source(arena, results_find(results, "study"));
  Presentation *const stored = NEW(arena, Presentation, 1);
  Error ignored;
  study_read_presentation(arena, &source, stored, &ignored);
  return stored;
}

static bool read_presentation(Arena *arena, const Results *results, const TextList *overrides,
                              Presentation *presentation, Error *error) {
  StudySource source = origin_source(arena, results_find(results, "study"));
  for (size_t i = 0; i < overrides->count; i++) {
    if (!check_override(arena, overrides->items[i], error)) {
      return false;
    }
    LIST_PUSH(arena, source.overrides, overrides->items[i]);
  }
  const Table *const runs = results_find(results, "runs");
  return study_read_presentation(arena, &source, presentation, error) &&
         presentation_check(presentation, runs, error) && check_export(presentation, runs, error);
}

static bool check_neighbour(Arena *arena, const char *path, const char *folder, Error *error) {
  const char *const neighbour = path_from(arena, folder, RESULTS_FILE_NAME);
  return !disk_has(neighbour) || disk_is_same(neighbour, path) ||
         REFUSE(error, ((Place){path, 0}),
                "its figures would stand beside other results, %s; name another folder with --out",
                neighbour);
}

ExitCode command_report(Arena *arena, const Options *options, Error *error) {
  deliver_prepare(options);
  const char *const path = output_results_file(arena, options->operands.items[0]);
  const char *const folder = options->out ? options->out : path_folder(arena, path);
  Results results = {0};
  Presentation presentation = {0};
  const bool is_done =
      results_file_read(arena, path, &results, error) &&
      read_presentation(arena, &results, &options->overrides, &presentation, error) &&
      output_check(folder, NULL, error) && check_neighbour(arena, path, folder, error) &&
      deliver(&(Delivery){&results, &presentation, stored_presentation(arena, &results),
                          .folder = folder},
              options, error) &&
      deliver_junit(&results, 1, options, error);
  return is_done ? EXIT_FINE : error->code;
}
