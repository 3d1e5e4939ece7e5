#include "config.h"

#include "base/interrupt.h"
#include "cli/commands.h"
#include "cli/deliver.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static volatile sig_atomic_t has_reader_left;

/* `sweep a.ini b.ini | head` still does all of its work, and keeps its exit code. */
static void note_broken_pipe(int number) {
  has_reader_left = number == SIGPIPE;
}

static bool is_main_done;

/* OpenMP exits with 1 when it gets no thread, which would read as an expectation that failed. */
static void correct_library_exit(void) {
  if (!is_main_done) {
    fputs("sweep: could not go on. Finished runs are kept; try fewer --jobs.\n", stderr);
    _Exit(EXIT_UNFINISHED);
  }
}

static void prepare_process(const Options *options) {
  interrupt_prepare();
  signal(SIGCHLD, SIG_DFL); /* where a parent left it ignored, no child could be waited for */
  signal(SIGPIPE, note_broken_pipe);
  signal(SIGXFSZ, SIG_IGN); /* a limit on file size then acts as a full disk does */
  gsl_set_error_handler_off();
  atexit(correct_library_exit);

  /* Libraries may start no threads beyond --jobs. */
  omp_set_num_threads((int)options->jobs);
  omp_set_max_active_levels(options->jobs > 1);
}

static ExitCode dispatch(Arena *arena, const Options *options, Error *error) {
  if (options->has[OPTION_HELP]) {
    options_print_help(stdout);
    return EXIT_FINE;
  }
  if (options->has[OPTION_VERSION]) {
    puts(PACKAGE_STRING);
    return EXIT_FINE;
  }
  prepare_process(options);
  if (!deliver_check_junit(options, error)) {
    return error->code;
  }
  const char *const operand = options->operands.count > 0 ? options->operands.items[0] : NULL;
  switch (options->command) {
  case COMMAND_PLAN:
    return command_plan(arena, options, error);
  case COMMAND_REPORT:
    return command_report(arena, options, error);
  case COMMAND_JUDGE:
    return command_judge(arena, options, error);
  case COMMAND_COMPARE:
    return command_compare(arena, options, error);
  case COMMAND_LIST:
    return command_list(operand, error);
  case COMMAND_INIT:
    return command_init(arena, operand, error);
  default:
    return command_run(arena, options, error);
  }
}

int main(int count, char **words) {
  /* Never freed: the system takes a million blocks back faster than free does. */
  static Arena arena;
  Options options;
  Error error = {0};
  ExitCode code = options_parse(&arena, count, words, &options, &error)
                      ? dispatch(&arena, &options, &error)
                      : error.code;
  if ((fflush(stdout) != 0 || ferror(stdout)) && !has_reader_left && code < EXIT_BAD_INPUT) {
    (void)GIVE_UP(&error, "cannot write to standard output: %s", strerror(errno));
    code = error.code;
  }
  if (code >= EXIT_BAD_INPUT) {
    fprintf(stderr, "%s\n", error.message);
  }
  is_main_done = true;
  return (int)code;
}
