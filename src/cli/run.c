/* sweep STUDY.ini... */
#include "cli/commands.h"

#include "cli/deliver.h"
#include "cli/origin.h"
#include "plan/plan.h"
#include "report/escape.h"
#include "run/command.h"
#include "run/scheduler.h"
#include "store/journal.h"
#include "store/output.h"

#include <string.h>

/* One study on its way. */
typedef struct {
  Arena arena;
  const Options *options;
  Study study;
  const char *folder;
  Journal *journal;
  History history;
  size_t computed_count, reused_count;
  Error *error;
} Session;

static const char *stem_of(Arena *arena, const char *path) {
  const char *const name = basename(path);
  const char *const dot = strrchr(name, '.');
  const size_t leading_dots = strspn(name, ".");
  return dot && dot > name + leading_dots ? text_copy(arena, name, (size_t)(dot - name)) : name;
}

/* Several studies get a folder each under --out. */
static const char *folder_for(Arena *arena, const Options *options, const char *path) {
  if (options->out && options->operands.count == 1) {
    return options->out;
  }
  return path_from(arena, options->out ? options->out : "results", stem_of(arena, path));
}

static bool check_trust(Session *session) {
  const Problem *const problem = &session->study.problems.items[0];
  if (problem->model.type->kind != MODEL_COMMAND || session->options->has[OPTION_TRUST]) {
    return true;
  }
  Arena *const arena = &session->arena;
  const RunList runs = plan_next_round(arena, &session->study, &session->history);
  const Value *const line = setting(&problem->settings, "run");
  return REFUSE(session->error, line->place,
                "this study starts a program. If you trust it, add --trust.\n  run = %s\n"
                "  for example: %s",
                line->text, command_describe(arena, &runs.items[0]));
}

static bool prepare(Session *sessions, size_t position) {
  Session *const session = &sessions[position];
  const Options *const options = session->options;
  const char *const path = options->operands.items[position];
  session->folder = folder_for(&session->arena, options, path);
  for (size_t i = 0; i < position; i++) {
    if (text_equal(sessions[i].folder, session->folder)) {
      return REFUSE(session->error, ((Place){path, 0}),
                    "its results would replace those of %s in %s; run them apart, each with --out",
                    options->operands.items[i], session->folder);
    }
  }
  return origin_load_study(&session->arena, path, &options->overrides, &session->study,
                           session->error) &&
         check_trust(session) &&
         output_check(session->folder, options->out ? NULL : path, session->error);
}

static bool keep(void *context, const Run *run, const Record *record) {
  Session *const session = context;
  const Record *const kept = journal_keep(session->journal, run, record, session->error);
  if (kept) {
    history_add(&session->arena, &session->history, run, kept);
    session->computed_count++;
  }
  return kept;
}

static bool do_runs(Session *session, Arena *arena, const RunList *runs) {
  const Options *const options = session->options;
  RunList missing = {0};
  for (size_t i = 0; i < runs->count; i++) {
    const Run *const run = &runs->items[i];
    const Record *const kept =
        options->has[OPTION_FRESH] ? NULL : journal_find(session->journal, run);
    if (kept) {
      history_add(&session->arena, &session->history, run, kept);
      session->reused_count++;
    } else {
      LIST_PUSH(arena, missing, *run);
    }
  }
  const Schedule schedule = {.jobs = options->jobs,
                             .shows_progress = !options->has[OPTION_QUIET],
                             .keep = keep,
                             .context = session};
  return missing.count == 0 || scheduler_execute(&missing, &schedule);
}

/* A shard does its share of the first round; later rounds depend on all of that. */
static bool do_rounds(Session *session) {
  const Options *const options = session->options;
  bool is_fine = true;
  for (bool is_last = false; is_fine && !is_last;) {
    Arena arena = {0};
    RunList runs = plan_next_round(&arena, &session->study, &session->history);
    is_last = runs.count == 0 || options->has[OPTION_SHARD];
    if (options->has[OPTION_SHARD]) {
      runs = scheduler_shard(&arena, &runs, options->shard, options->shard_count);
    }
    is_fine = do_runs(session, &arena, &runs);
    arena_free(&arena);
  }
  return is_fine;
}

static bool conclude(Session *session, Results *results) {
  Arena *const arena = &session->arena;
  LIST_PUSH(arena, results->tables, origin_table(arena, &session->study));
  plan_conclude(arena, &session->study, &session->history, results);
  const Delivery delivery = {results, &session->study.presentation, session->folder, true};
  if (!deliver(&delivery, session->options, session->error)) {
    return false;
  }
  journal_settle(session->journal);
  return true;
}

static void print_tally(const Session *session) {
  const Options *const options = session->options;
  size_t lost_count = 0;
  for (size_t i = 0; i < session->history.records.count && options->has[OPTION_SHARD]; i++) {
    lost_count += !session->history.records.items[i]->outcome.is_reusable;
  }
  if (lost_count > 0) {
    fprintf(stderr,
            "sweep: %zu runs of this shard will be done again: they did not finish, or are of a "
            "command without `inputs`.\n",
            lost_count);
  }
  if (!options->has[OPTION_QUIET]) {
    fprintf(stderr, "Runs: %zu computed, %zu reused. %s ", session->computed_count,
            session->reused_count,
            options->has[OPTION_SHARD] ? "Kept for a plain call in" : "Results are in");
    escape_terminal(stderr, session->folder);
    fputc('\n', stderr);
  }
}

static bool run_study(Session *session, Results *results) {
  session->journal = journal_open(
      &session->arena, output_journal_folder(&session->arena, session->folder), origin_build());
  const bool is_finished =
      do_rounds(session) && (session->options->has[OPTION_SHARD] || conclude(session, results));
  journal_close(session->journal);
  if (is_finished) {
    print_tally(session);
  }
  return is_finished;
}

static bool all_hold(const Results *results) {
  const Table *const expectations = results_find(results, "expectations");
  for (size_t row = 0; expectations && row < expectations->row_count; row++) {
    if (table_number(expectations, "holds", row) != 1) {
      return false;
    }
  }
  return true;
}

static ExitCode run_studies(Arena *arena, Session *sessions, const Options *options, Error *error) {
  const size_t count = options->operands.count;
  for (size_t i = 0; i < count; i++) {
    if (!prepare(sessions, i)) {
      return error->code;
    }
  }
  Results *const results = NEW(arena, Results, count);
  bool is_met = true;
  for (size_t i = 0; i < count; i++) {
    if (i > 0 && !options->has[OPTION_QUIET]) {
      putchar('\n');
    }
    if (!run_study(&sessions[i], &results[i])) {
      return error->code;
    }
    is_met &= all_hold(&results[i]);
  }
  if (!options->has[OPTION_SHARD] && !deliver_junit(results, count, options, error)) {
    return error->code;
  }
  return is_met ? EXIT_FINE : EXIT_UNMET;
}

ExitCode command_run(Arena *arena, const Options *options, Error *error) {
  Session *const sessions = NEW(arena, Session, options->operands.count);
  for (size_t i = 0; i < options->operands.count; i++) {
    sessions[i] = (Session){.options = options, .error = error};
  }
  const ExitCode code = run_studies(arena, sessions, options, error);
  for (size_t i = 0; i < options->operands.count; i++) {
    arena_free(&sessions[i].arena);
  }
  return code;
}
