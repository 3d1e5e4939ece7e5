#include "run/scheduler.h"

#include "base/stopwatch.h"
#include "base/team.h"
#include "run/memory.h"
#include "run/runner.h"

#include <omp.h>
#include <stdlib.h>

/* Runs that are all smaller than this are not worth asking the system about its memory. */
enum { SMALL_RUN_BYTES = 1 << 20 };

typedef struct {
  const Run **runs; /* one, or an ensemble */
  size_t count;
  double cost;
  size_t memory;
} Job;

typedef struct {
  const Schedule *schedule;
  const Job *longest, *end; /* the jobs that have not started */
  size_t memory, memory_used;
  size_t held_back; /* threads that found no job small enough */
  bool has_failed;
} Queue;

static int by_falling_cost(const void *first, const void *second) {
  const Job *const a = first;
  const Job *const b = second;
  if (a->cost != b->cost) {
    return a->cost > b->cost ? -1 : 1;
  }
  return (*a->runs > *b->runs) - (*a->runs < *b->runs);
}

static Job *sorted_jobs(Arena *arena, const RunList *runs) {
  Job *const jobs = NEW(arena, Job, runs->count);
  const Run **const pointers = NEW(arena, const Run *, runs->count);
  for (size_t i = 0; i < runs->count; i++) {
    const Run *const run = pointers[i] = &runs->items[i];
    jobs[i] = (Job){&pointers[i], 1, run_cost(run), run_memory(run)};
  }
  qsort(jobs, runs->count, sizeof *jobs, by_falling_cost);
  return jobs;
}

/* The runs of one kinship. */
typedef struct {
  size_t count, size; /* of the runs, and of an ensemble */
  Job *open;
} Kin;

/* Each ensemble takes the place of its first run. Kin are split so that every thread gets some. */
static size_t form_ensembles(Arena *arena, Job *jobs, size_t count, size_t thread_count) {
  HashIndex index = {0};
  Kin *const kins = NEW(arena, Kin, count), **const kin_of = NEW(arena, Kin *, count);
  for (size_t i = 0; i < count; i++) {
    const Run *const run = *jobs[i].runs;
    Hash kinship = {0};
    const size_t most = run->runner->kinship ? run->runner->kinship(run, &kinship) : 1;
    Kin *const kin = kin_of[i] = &kins[most > 1 ? hash_index_add(arena, &index, kinship, i) : i];
    const size_t share = (++kin->count + thread_count - 1) / thread_count;
    kin->size = share < most ? share : most;
  }
  size_t formed = 0;
  for (size_t i = 0; i < count; i++) {
    const Job job = jobs[i];
    Kin *const kin = kin_of[i];
    if (!kin->open || kin->open->count == kin->size) {
      kin->open = &jobs[formed++];
      *kin->open = (Job){.runs = NEW(arena, const Run *, kin->size)};
    }
    kin->open->runs[kin->open->count++] = *job.runs;
    kin->open->cost += job.cost;
    kin->open->memory += job.memory;
  }
  return formed;
}

/* A job that is too large even alone is tried all the same: its size is only an estimate. */
static bool fits(const Queue *queue, const Job *job) {
  return queue->memory_used == 0 || queue->memory_used + job->memory <= queue->memory;
}

static const Job *take_job(Queue *queue) {
  const Job *job = NULL;
#pragma omp critical(queue)
  if (queue->longest < queue->end && !queue->has_failed) {
    if (fits(queue, queue->longest)) {
      job = queue->longest++;
    } else if (fits(queue, queue->end - 1)) {
      job = --queue->end;
    }
    queue->memory_used += job ? job->memory : 0;
    queue->held_back += !job;
  }
  return job;
}

static void do_job(Queue *queue, const Job *job) {
  const size_t thread = (size_t)omp_get_thread_num();
  Arena arena = {0};
  Progress *const progress = queue->schedule->progress;
  const double started = seconds_on(CLOCK_MONOTONIC);
  Record *const records = NEW(&arena, Record, job->count);
  RunProgress *const share = progress_begin_job(progress, thread, job->cost);
  if (job->count > 1) {
    (*job->runs)->runner->execute_together(&arena, job->runs, job->count, share, records);
  } else {
    *records = run_execute(&arena, *job->runs, share);
  }
  const double seconds = seconds_on(CLOCK_MONOTONIC) - started;
  bool is_kept = false;
#pragma omp critical(keep)
  is_kept =
      queue->schedule->keep(queue->schedule->context, job->runs, records, job->count, seconds);
  if (!is_kept) {
#pragma omp critical(queue)
    queue->has_failed = true;
  }
  arena_free(&arena);
  progress_end_job(progress, thread, job->count);
}

/* A thread without a job returns to the barrier, where it helps large runs with their tasks
   (base/team.h). One that memory held back is called to work again by a task. */
static void work(Queue *queue) {
  team_begin_own_work();
  for (const Job *job = take_job(queue); job; job = take_job(queue)) {
    /* A task of its own, so that the run waits for its helpers and not for the recalled. */
#pragma omp task if (0)
    do_job(queue, job);

    size_t recalled = 0;
#pragma omp critical(queue)
    {
      queue->memory_used -= job->memory;
      recalled = queue->held_back;
      queue->held_back = 0;
    }
    for (size_t i = 0; i < recalled; i++) {
#pragma omp task
      work(queue);
    }
  }
  team_end_own_work();
}

static size_t memory_for(const Job *jobs, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (jobs[i].memory > SMALL_RUN_BYTES) {
      return memory_available() / 10 * 9; /* the sizes are estimates */
    }
  }
  return SIZE_MAX;
}

bool scheduler_execute(const RunList *runs, const Schedule *schedule) {
  Arena arena = {0};
  Job *const jobs = sorted_jobs(&arena, runs);
  const size_t count = form_ensembles(&arena, jobs, runs->count, schedule->jobs);
  Queue queue = {
      .schedule = schedule,
      .longest = jobs,
      .end = jobs + count,
      .memory = schedule->memory ? schedule->memory : memory_for(jobs, count),
  };
  progress_begin_round(schedule->progress, runs);
#pragma omp parallel num_threads((int)schedule->jobs)
  {
    arena_prepare_thread();
    work(&queue);
#pragma omp single nowait
    if (schedule->when_idle) {
      schedule->when_idle();
    }
  }
  arena_free(&arena);
  return !queue.has_failed;
}

/* Graham's rule: each run, longest first, goes to the shard that has least so far. */
RunList scheduler_shard(Arena *arena, const RunList *runs, size_t shard, size_t shard_count) {
  const Job *const jobs = sorted_jobs(arena, runs);
  const size_t used_count = shard_count < runs->count ? shard_count : runs->count;
  double *const loads = NEW(arena, double, used_count);
  RunList share = {0};
  for (size_t i = 0; i < runs->count; i++) {
    size_t lightest = 0;
    for (size_t k = 1; k < used_count; k++) {
      lightest = loads[k] < loads[lightest] ? k : lightest;
    }
    loads[lightest] += jobs[i].cost;
    if (lightest == shard) {
      LIST_PUSH(arena, share, **jobs[i].runs);
    }
  }
  return share;
}
