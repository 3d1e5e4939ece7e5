/* sweep STUDY.ini... */
#include "cli/commands.h"

#include "base/disk.h"
#include "base/results.h"
#include "cli/deliver.h"
#include "cli/origin.h"
#include "plan/plan.h"
#include "report/escape.h"
#include "report/report.h"
#include "results/conclude.h"
#include "run/memory.h"
#include "run/scheduler.h"
#include "runner/runners.h"
#include "store/journal.h"
#include "store/output.h"
#include "store/results_file.h"
#include "store/utf8.h"
#include "study/user_scheme.h"

#include <string.h>

/* One study on its way from its file to its results. */
typedef struct {
  Arena *arena;
  const Options *options;
  Study study;
  const char *folder;
  Journal *journal;
  Progress *progress;
  History history;
  size_t computed_count, reused_count, unstarted_count;
  bool keeps_earlier_results;
  Error *error;
} Campaign;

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

static bool check_trust(Campaign *campaign) {
  const Study *const study = &campaign->study;
  Place place = {0};
  const char *const started = campaign->options->has[OPTION_TRUST]
                                  ? NULL
                                  : runners_need_trust(campaign->arena, study, &place);
  return !started ||
         REFUSE(campaign->error, place,
                "this study runs code of its own. If you trust it, add --trust.\n  %s", started);
}

/* A folder that --out names is the user's to fill. */
static const char *sole_study(const Campaign *campaign) {
  return campaign->options->out ? NULL : campaign->study.source.path;
}

static bool prepare(Campaign *campaigns, size_t position) {
  Campaign *const campaign = &campaigns[position];
  const Options *const options = campaign->options;
  const char *const path = options->operands.items[position];
  campaign->folder = folder_for(campaign->arena, options, path);
  for (size_t i = 0; i < position; i++) {
    if (text_equal(campaigns[i].folder, campaign->folder)) {
      return REFUSE(campaign->error, ((Place){path, 0}),
                    "its results would replace those of %s in %s; run them apart, each with --out",
                    options->operands.items[i], campaign->folder);
    }
  }
  return origin_load_study(campaign->arena, path, &options->overrides, &campaign->study,
                           campaign->error) &&
         check_trust(campaign) &&
         user_schemes_load(campaign->arena, &campaign->study, campaign->error) &&
         output_check(campaign->folder, sole_study(campaign), campaign->error);
}

static bool keep(void *context, const Run *const *runs, const Record *records, size_t count,
                 double seconds) {
  Campaign *const campaign = context;
  for (size_t i = 0; i < count; i++) {
    const Record *const kept = journal_keep(campaign->journal, runs[i], &records[i],
                                            seconds / (double)count, campaign->error);
    if (!kept) {
      return false;
    }
    history_add(campaign->arena, &campaign->history, runs[i], kept);
    campaign->computed_count++;
    campaign->unstarted_count += kept->outcome.could_not_start;
  }
  return journal_flush(campaign->journal, seconds, campaign->error);
}

/* Every record stays in memory until the results are written. */
static bool check_room(const Campaign *campaign, const RunList *runs) {
  enum { SURELY_THERE = 16 << 20 };
  double needed = 0;
  for (size_t i = 0; i < runs->count; i++) {
    needed += (double)run_record_size(&runs->items[i]);
  }
  const double available = needed > SURELY_THERE ? (double)memory_available() : needed;
  if (needed > available) {
    error_set(campaign->error, campaign->computed_count > 0 ? EXIT_UNFINISHED : EXIT_BAD_INPUT,
              (Place){campaign->study.source.path, 0},
              "the results of %zu runs need about %.2g GB of memory, and %.2g GB are free; lower "
              "[output] samples, or split the study",
              runs->count, needed / 1e9, available / 1e9);
  }
  return needed <= available;
}

static bool do_runs(Campaign *campaign, Arena *arena, const RunList *runs) {
  const Options *const options = campaign->options;
  RunList missing = {0};
  for (size_t i = 0; i < runs->count; i++) {
    const Run *const run = &runs->items[i];
    const Record *const kept =
        options->has[OPTION_FRESH] ? NULL : journal_find(campaign->journal, run);
    if (kept) {
      history_add(campaign->arena, &campaign->history, run, kept);
      campaign->reused_count++;
    } else {
      LIST_PUSH(arena, missing, *run);
    }
  }
  const Schedule schedule = {.jobs = options->jobs,
                             .progress = campaign->progress,
                             .keep = keep,
                             .context = campaign,
                             .when_idle = results_file_prepare};
  return missing.count == 0 || (journal_prepare(campaign->journal, campaign->error) &&
                                scheduler_execute(&missing, &schedule));
}

/* A shard does its share of the first round; later rounds depend on all of that. */
static bool do_rounds(Campaign *campaign) {
  const Options *const options = campaign->options;
  campaign->progress =
      options->has[OPTION_QUIET]
          ? NULL
          : progress_start(campaign->arena, progress_style_for(stderr), options->jobs);
  bool is_fine = true;
  for (bool is_last = false; is_fine && !is_last;) {
    Arena arena = {0};
    RunList runs = plan_next_round(&arena, &campaign->study, &campaign->history);
    is_last = runs.count == 0 || options->has[OPTION_SHARD];
    if (options->has[OPTION_SHARD]) {
      runs = scheduler_shard(&arena, &runs, options->shard, options->shard_count);
    }
    is_fine = check_room(campaign, &runs) && do_runs(campaign, &arena, &runs);
    arena_free(&arena);
  }
  progress_stop(campaign->progress);
  return is_fine;
}

/* Finding a run puts it in use. So this goes through the rounds of the study without --set, as far
   as the journal has them. */
static void spare_runs_of_file(const Campaign *campaign) {
  StudySource source = campaign->study.source;
  source.overrides.count = 0;
  Arena arena = {0};
  Study study = {0};
  History history = {0};
  Error ignored;
  for (bool is_whole =
           study_read(&arena, &source, &study, &ignored) && results_check_study(&study, &ignored);
       is_whole;) {
    const RunList runs = plan_next_round(&arena, &study, &history);
    is_whole = runs.count > 0;
    for (size_t i = 0; i < runs.count; i++) {
      const Record *const own = history_find(&campaign->history, &runs.items[i]);
      const Record *const kept = own ? own : journal_find(campaign->journal, &runs.items[i]);
      if (kept) {
        history_add(&arena, &history, &runs.items[i], kept);
      }
      is_whole = is_whole && kept;
    }
  }
  arena_free(&arena);
}

static void tidy_journal(void *context, const Results *results) {
  const Campaign *const campaign = context;
  journal_settle(campaign->journal, results);
  if (campaign->options->overrides.count > 0 && journal_is_untidy(campaign->journal)) {
    spare_runs_of_file(campaign);
  }
  journal_tidy(campaign->journal);
}

/* A call in which no run could start has nothing to put in the place of earlier results. It still
   reports its failures, and never passes. */
static bool keep_earlier_results(Campaign *campaign, const Results *results) {
  campaign->keeps_earlier_results = true;
  report_print_failures(stdout, results);
  fflush(stdout);
  (void)GIVE_UP(campaign->error, "no run could start, so %s keeps its earlier results",
                campaign->folder);
  if (results_unmet_count(results) == 0) {
    return false;
  }
  fprintf(stderr, "%s\n", campaign->error->message);
  return true;
}

static bool conclude(Campaign *campaign, Results *results) {
  Arena *const arena = campaign->arena;
  LIST_PUSH(arena, results->tables, origin_table(arena, &campaign->study));
  results_conclude(arena, &campaign->study, &campaign->history, results);
  utf8_escape_results(arena, results);
  if (campaign->unstarted_count > 0 && campaign->unstarted_count == campaign->computed_count &&
      disk_has(path_from(arena, campaign->folder, RESULTS_FILE_NAME))) {
    return keep_earlier_results(campaign, results);
  }
  const Delivery delivery = {.results = results,
                             .presentation = &campaign->study.presentation,
                             .folder = campaign->folder,
                             .is_new = true,
                             .sole_study = sole_study(campaign),
                             .settle = tidy_journal,
                             .context = campaign};
  return deliver(&delivery, campaign->options, campaign->error);
}

static void print_tally(const Campaign *campaign) {
  const Options *const options = campaign->options;
  size_t lost_count = 0;
  for (size_t i = 0; i < campaign->history.records.count && options->has[OPTION_SHARD]; i++) {
    lost_count += !campaign->history.records.items[i]->outcome.is_reusable;
  }
  if (lost_count > 0) {
    fprintf(stderr,
            "sweep: %zu runs of this shard will be done again: they did not finish, or are of a "
            "command without `inputs`.\n",
            lost_count);
  }
  if (!options->has[OPTION_QUIET]) {
    fprintf(stderr, "Runs: %zu computed, %zu reused. %s ", campaign->computed_count,
            campaign->reused_count,
            options->has[OPTION_SHARD] ? "Kept for a plain call in" : "Results are in");
    escape_terminal(stderr, campaign->folder);
    fputc('\n', stderr);
  }
}

static bool run_study(Campaign *campaign, Results *results) {
  deliver_prepare(campaign->options);
  campaign->journal =
      journal_open(campaign->arena, output_journal_folder(campaign->arena, campaign->folder),
                   path_from(campaign->arena, campaign->folder, RESULTS_FILE_NAME), origin_build());
  const bool is_finished =
      do_rounds(campaign) && (campaign->options->has[OPTION_SHARD] || conclude(campaign, results));
  journal_close(campaign->journal);
  if (is_finished && !campaign->keeps_earlier_results) {
    print_tally(campaign);
  }
  return is_finished;
}

ExitCode command_run(Arena *arena, const Options *options, Error *error) {
  deliver_prepare(options);
  const size_t count = options->operands.count;
  Campaign *const campaigns = NEW(arena, Campaign, count);
  for (size_t i = 0; i < count; i++) {
    campaigns[i] = (Campaign){.arena = arena, .options = options, .error = error};
    if (!prepare(campaigns, i)) {
      return error->code;
    }
  }
  Results *const results = NEW(arena, Results, count);
  bool is_met = true;
  for (size_t i = 0; i < count; i++) {
    if (i > 0 && !options->has[OPTION_QUIET]) {
      putchar('\n');
    }
    if (!run_study(&campaigns[i], &results[i])) {
      return error->code;
    }
    is_met &= results_unmet_count(&results[i]) == 0;
  }
  if (!options->has[OPTION_SHARD] && !deliver_junit(results, count, options, error)) {
    return error->code;
  }
  return is_met ? EXIT_FINE : EXIT_UNMET;
}
