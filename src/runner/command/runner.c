#include "runner/command/runner.h"

#include "base/disk.h"
#include "base/interrupt.h"
#include "run/observed.h"
#include "runner/command/folder.h"
#include "runner/command/model.h"
#include "runner/command/process.h"
#include "runner/command/scheme.h"
#include "runner/command/sources.h"
#include "runner/command/symptom.h"

#include <errno.h>
#include <string.h>

/* A program's cost is unknown. It may well be interpreted, so it is allowed few steps: a small one
   1,280 unasked. One that reads a deck or writes a file is seldom small. */
static const double STEP_OVERHEAD = 16, SLIGHT_COST = 2.6e4, MOST_STEPS = 81920;

static bool accepts(const Problem *problem, const Scheme *scheme) {
  return problem->model.type == &COMMAND_MODEL || (scheme && scheme->family == &COMMAND_FAMILY);
}

static const Program *program_of(const Run *run) {
  return run->scheme->family == &COMMAND_FAMILY ? run->scheme->coefficients
                                                : run->problem->model.private;
}

static bool needs_folder(const Program *program) {
  return program->output || program->templates.count > 0;
}

static const char *needs_trust(Arena *arena, const Run *run, Place *place) {
  const Program *const program = program_of(run);
  *place = program->line->place;
  const TextList words = program_call(arena, program, run).words;
  for (size_t i = 0; i < words.count; i++) {
    words.items[i] = text_for_shell(arena, words.items[i]);
  }
  return text_format(arena, "run = %s\n  for example: %s", program->line->text,
                     text_join(arena, words.items, words.count, " "));
}

/* Without `inputs` no run is reused, so no file need be read. */
static Hash fingerprint(Hash hash, const Run *run) {
  if (program_of(run)->inputs.count > 0) {
    Arena scratch = {0};
    const Call call = program_call(&scratch, program_of(run), run);
    hash = sources_hash(hash, &call);
    arena_free(&scratch);
  }
  return hash;
}

/* Gives NULL, or why it cannot be read. */
static const char *read_output(Arena *arena, const char *folder, const char *name,
                               Printout *printout) {
  const char *const path = path_from(arena, folder, name);
  if (!disk_is_file(path)) {
    return text_format(arena, "the program wrote no file %s", name);
  }
  FILE *const file = fopen(path, "rbe");
  char block[1 << 16];
  for (size_t size = 1; file && size > 0 && !interrupt_is_pending();) {
    size = fread(block, 1, sizeof block, file);
    size = size > 0 && printout_feed(printout, block, size);
  }
  const char *const failure = !file || ferror(file)
                                  ? text_format(arena, "cannot read %s: %s", name, strerror(errno))
                                  : NULL;
  if (file) {
    fclose(file);
  }
  return failure;
}

/* `*folder` is the run's own, or NULL if it has none. */
static Ending run_and_read(Arena *arena, Call call, Printout *printout, const char **folder) {
  const Program *const program = call.program;
  call.words.items = arena_copy(arena, call.words.items, call.words.count, sizeof(char *));
  call.words.capacity = call.words.count;
  const char *const trouble = needs_folder(program) ? folder_create(arena, &call, folder) : NULL;
  if (trouble) {
    return (Ending){trouble, "", "", .could_not_start = true};
  }
  LIST_PUSH(arena, call.words, NULL);
  Ending ending = command_process_run(arena, call.words.items, *folder ? *folder : program->folder,
                                      call.run->timeout, call.output ? NULL : printout);
  if (call.output && !ending.failure) {
    ending.failure = read_output(arena, *folder, call.output, printout);
  }
  return ending;
}

static const char *describe_failure(Arena *arena, const char *cause, const char *folder,
                                    const Ending *ending) {
  return text_format(
      arena, "%s%s%s%s%s%s%s", cause, folder ? ". Its files are kept in " : "",
      folder ? folder : "", ending->last_errors[0] ? ". Its standard error ends: " : "",
      ending->last_errors, ending->last_output[0] ? ". Its standard output ends: " : "",
      ending->last_output);
}

static Record execute(Arena *arena, const Run *run, RunProgress *progress) {
  (void)progress;
  Arena scratch = {0};
  const Call call = program_call(&scratch, program_of(run), run);
  const bool lists_inputs = call.inputs.count > 0;
  const char *changed = lists_inputs ? sources_find_changed(&scratch, &call) : NULL;
  Printout *const printout = printout_create(&scratch, run, &call.program->columns);
  const char *folder = NULL;
  interrupt_defer();
  const Ending ending = run_and_read(&scratch, call, printout, &folder);
  Record record = printout_finish(printout, arena);
  Outcome *const outcome = &record.outcome;
  outcome->seconds = ending.seconds;
  outcome->could_not_start = ending.could_not_start && record.quantities.count == 0;
  outcome->status = ending.failure ? STATUS_FAILED : outcome->status;
  record_add_observed(arena, run, &record);
  if (folder &&
      (outcome->status != STATUS_FAILED || outcome->could_not_start || interrupt_is_pending())) {
    disk_remove_tree(folder);
    folder = NULL;
  }
  interrupt_allow();

  changed = lists_inputs && !changed ? sources_find_changed(&scratch, &call) : changed;
  outcome->is_reusable = lists_inputs && !changed && outcome->status != STATUS_FAILED;
  if (outcome->status == STATUS_FAILED) {
    record.message =
        describe_failure(arena, ending.failure ? ending.failure : record.message, folder, &ending);
  } else if (changed) {
    record.message = text_format(arena, "%s%s%s changed while the study ran, so run it again",
                                 record.message, record.message[0] ? "; " : "", changed);
  }
  arena_free(&scratch);
  return record;
}

/* A run without steps is as dear as any other. */
static double cost(const Run *run) {
  return run->clock.dt > 0 || run->clock.tolerance > 0 ? run_expected_steps(run) : 1;
}

static size_t memory(const Run *run) {
  (void)run;
  return 0;
}

static Expense expense(const Run *run, const Record *like) {
  const double steps = cost(run);
  const double columns = like ? (double)like->arrays[ARRAY_POSITION].count : 1;
  const bool is_slight =
      !needs_folder(program_of(run)) && steps * (columns + STEP_OVERHEAD) <= SLIGHT_COST;
  return is_slight ? EXPENSE_SLIGHT : steps <= MOST_STEPS ? EXPENSE_BEARABLE : EXPENSE_EXCESSIVE;
}

static Promise promise(const Run *run, const Quantity *quantity, double claimed) {
  return (Promise){columns_claim(&program_of(run)->columns, quantity, claimed), false};
}

const Runner COMMAND_RUNNER = {
    .accepts = accepts,
    .execute = execute,
    .cost = cost,
    .memory = memory,
    .expense = expense,
    .promise = promise,
    .needs_trust = needs_trust,
    .diagnose = symptom_find,
    .fingerprint = fingerprint,
};
