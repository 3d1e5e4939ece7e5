#include "cli/deliver.h"

#include "base/file.h"
#include "report/junit.h"
#include "report/report.h"
#include "store/disk.h"
#include "store/output.h"
#include "store/results_file.h"

#include <sys/stat.h>

void deliver_prepare(const Options *options) {
  if (!options->has[OPTION_NO_FIGURES] && !options->has[OPTION_SHARD]) {
    report_prepare();
  }
}

/* A second try without figures tells whether anything else was at fault. */
static bool write_report(const Delivery *delivery, const char *folder, bool draws_figures,
                         Error *error) {
  return report_write(delivery->results, delivery->presentation, folder, draws_figures, error) ||
         (draws_figures &&
          report_write(delivery->results, delivery->presentation, folder, false, error));
}

/* Gives whether the staged files may be published, which they may with an error about figures. */
static bool stage(const Delivery *delivery, const Output *output, bool draws_figures,
                  Error *error) {
  const Results *const results = delivery->results;
  const char *const path = path_from(output->arena, output->staging, RESULTS_FILE_NAME);
  Error store_error;
  bool is_stored = !delivery->is_new;
  bool is_reported = false;
#pragma omp parallel
#pragma omp master
  {
    if (delivery->is_new) {
#pragma omp task
      is_stored = results_file_write(results, path, &store_error);
    }
    /* A task of its own, so that waiting for its helpers is not waiting for the results file. */
#pragma omp task if (0)
    is_reported = write_report(delivery, output->staging, draws_figures, error);
  }
  if (!is_stored) {
    *error = store_error;
  }
  return is_stored && is_reported;
}

bool deliver(const Delivery *delivery, const Options *options, Error *error) {
  Arena arena = {0};
  Output output;
  bool is_published = false;
  error->code = EXIT_FINE;
  if (output_open(&arena, delivery->folder, &output, error)) {
    is_published = stage(delivery, &output, !options->has[OPTION_NO_FIGURES], error) &&
                   output_publish(&output, error);
    output_close(&output);
  }
  arena_free(&arena);
  if (is_published) {
    (options->has[OPTION_QUIET] ? report_print_failures : report_print)(stdout, delivery->results);
    fflush(stdout);
  }
  return error->code == EXIT_FINE;
}

static bool holds_other_than_xml(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
    return false;
  }
  FILE *const file = fopen(path, "rbe");
  const int first = file ? fgetc(file) : EOF;
  if (file) {
    fclose(file);
  }
  return first != EOF && first != '<' && !text_ends_with(path, ".xml");
}

bool deliver_check_junit(const Options *options, Error *error) {
  const char *const path = options->junit;
  return !path || !(disk_is_folder(path) || holds_other_than_xml(path)) ||
         REFUSE(error, (Place){0},
                "--junit would replace %s, which is no XML file; name one such as junit.xml", path);
}

bool deliver_junit(const Results *studies, size_t count, const Options *options, Error *error) {
  if (!options->junit) {
    return true;
  }
  Arena arena = {0};
  disk_make_folders(path_folder(&arena, options->junit));
  arena_free(&arena);
  FILE *const file = file_create(".", options->junit, error);
  if (file) {
    junit_write(file, studies, count);
  }
  return file && file_finish(file, options->junit, error);
}
