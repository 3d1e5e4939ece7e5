#include "cli/deliver.h"

#include "base/disk.h"
#include "base/file.h"
#include "cli/products.h"
#include "cli/results_basis.h"
#include "report/junit.h"
#include "report/report.h"

#include <sys/stat.h>

void deliver_prepare(const Options *options) {
  if (!options->has[OPTION_NO_FIGURES] && !options->has[OPTION_SHARD]) {
    report_prepare();
  }
}

static void mention_removed(const Output *output) {
  enum { MOST_NAMED = 4 };
  const TextList *const names = &output->removed;
  const size_t count = names->count < MOST_NAMED ? names->count : MOST_NAMED;
  if (count > 0) {
    fprintf(stderr, "Removed, as drawn from earlier results: %s%s\n",
            text_join(output->arena, names->items, count, ", "),
            count < names->count ? ", ..." : "");
  }
}

/* Another study may have taken the folder since it was first checked. */
static bool publish(const Delivery *delivery, const Options *options, Output *output,
                    Error *error) {
  if (!output_check(delivery->folder, delivery->sole_study, error)) {
    return false;
  }
  if (!output->has_manifest) {
    products_recognise(output);
  }
  const Basis basis = results_basis(output->arena, delivery->results,
                                    delivery->stored ? delivery->stored : delivery->presentation,
                                    delivery->presentation);
  if (!delivery->is_new && output_has_other_results(output, &basis)) {
    return GIVE_UP(error, "another call has just replaced the results in %s; report them again",
                   delivery->folder);
  }
  const Products products = {delivery->results, delivery->presentation,
                             delivery->is_new &&
                                 !output_keep_results(output, delivery->results, &basis),
                             !options->has[OPTION_NO_FIGURES]};
  const bool are_own =
      delivery->is_new || disk_has(path_from(output->arena, output->folder, RESULTS_FILE_NAME));
  const bool is_published = products_stage(&products, &basis, output, error) &&
                            output_publish(output, &basis, are_own, error);
  if (!options->has[OPTION_QUIET]) {
    mention_removed(output);
  }
  return is_published;
}

void deliver_summary(const Delivery *delivery, const Options *options) {
  if (options->has[OPTION_QUIET]) {
    report_print_failures(stdout, delivery->results);
  } else {
    report_print(stdout, delivery->results, delivery->presentation);
  }
  fflush(stdout);
}

bool deliver(const Delivery *delivery, const Options *options, Error *error) {
  Arena arena = {0};
  Output output;
  bool is_published = false;
  error->code = EXIT_FINE;
  if (output_open(&arena, delivery->folder, &output, error)) {
    is_published = publish(delivery, options, &output, error);
    if (is_published && delivery->settle) {
      delivery->settle(delivery->context, delivery->results);
    }
    output_close(&output);
  }
  arena_free(&arena);
  if (is_published) {
    deliver_summary(delivery, options);
  }
  return error->code == EXIT_FINE;
}

/* An empty file or a device holds nothing to lose. */
static bool holds_other_than_junit(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) {
    return false;
  }
  FILE *const file = fopen(path, "rbe");
  const bool is_junit = file && junit_recognise(file);
  if (file) {
    fclose(file);
  }
  return !is_junit;
}

bool deliver_check_junit(const Options *options, Error *error) {
  const char *const path = options->junit;
  return !path ||
         !(disk_is_folder(path) ||
           (holds_other_than_junit(path) && !text_ends_with(path, ".xml"))) ||
         REFUSE(error, (Place){0},
                "--junit would replace %s, which is no XML file of tests; name one such as "
                "junit.xml",
                path);
}

bool deliver_junit(const Results *studies, size_t count, const Options *options, Error *error) {
  if (!options->junit) {
    return true;
  }
  Arena arena = {0};
  disk_make_folders(path_folder(&arena, options->junit));
  const bool is_clear =
      !holds_other_than_junit(options->junit) || output_set_aside(&arena, options->junit, error);
  arena_free(&arena);
  FILE *const file = is_clear ? file_create(".", options->junit, error) : NULL;
  if (file) {
    junit_write(file, studies, count);
  }
  return file && file_finish(file, options->junit, error);
}
