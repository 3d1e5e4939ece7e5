#include "run/progress.h"

#include "base/stopwatch.h"
#include "run/runner.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 24, SECOND = 1000000000 };

static const double BAR_INTERVAL = 0.25, LINE_INTERVAL = 30;

typedef struct {
  double cost; /* 0 while the thread has no run */
  RunProgress share;
} Slot;

/* A thread of its own draws, since all the others may be deep in a step or wait for a command. */
struct Progress {
  ProgressStyle style;
  pthread_t painter;
  pthread_mutex_t mutex;
  pthread_cond_t stopping;
  bool is_stopped;
  Slot *slots;
  size_t slot_count;
  size_t round, run_count, runs_done;
  double round_start, cost, cost_done;
};

static void print_duration(FILE *stream, double seconds, const char *label) {
  fprintf(stream, "  %.0f:%02.0f:%02.0f %s", floor(seconds / 3600), floor(fmod(seconds, 3600) / 60),
          floor(fmod(seconds, 60)), label);
}

/* Later rounds depend on this one's results, so the share and the time left are this round's. */
static void draw(const Progress *progress, double started) {
  FILE *const stream = progress->style.stream;
  const double now = seconds_on(CLOCK_MONOTONIC);
  double done = progress->cost_done;
  for (size_t i = 0; i < progress->slot_count; i++) {
    done += progress->slots[i].cost * progress->slots[i].share;
  }
  const double share = progress->cost > 0 ? fmin(1, done / progress->cost) : 0;
  if (progress->style.is_bar) {
    fprintf(stream, "\r[%-*.*s]", BAR_WIDTH, (int)(share * BAR_WIDTH), "########################");
  } else {
    fputs("Progress:", stream);
  }
  fprintf(stream, " %3.0f%%  %zu of %zu runs", floor(100 * share), progress->runs_done,
          progress->run_count);
  if (progress->round > 1) {
    fprintf(stream, " in round %zu", progress->round);
  }
  if (!progress->style.is_bar) {
    print_duration(stream, now - started, "so far");
  }
  if (share > 0) {
    print_duration(stream, ceil((now - progress->round_start) * (1 - share) / share), "left");
  }
  fputs(progress->style.is_bar ? "\033[K" : "\n", stream);
  fflush(stream);
}

static void *paint(void *context) {
  Progress *const progress = context;
  const double started = seconds_on(CLOCK_MONOTONIC);
  bool has_drawn = false;
  pthread_mutex_lock(&progress->mutex);
  while (!progress->is_stopped) {
    const double due = seconds_on(CLOCK_REALTIME) + progress->style.interval;
    const struct timespec wake = {(time_t)due, (long)(SECOND * (due - floor(due)))};
    if (pthread_cond_timedwait(&progress->stopping, &progress->mutex, &wake) != 0) {
      draw(progress, started);
      has_drawn = true;
    }
  }
  pthread_mutex_unlock(&progress->mutex);
  fputs(has_drawn && progress->style.is_bar ? "\r\033[K" : "", progress->style.stream);
  return NULL;
}

ProgressStyle progress_style_for(FILE *stream) {
  const bool is_terminal = isatty(fileno(stream));
  return (ProgressStyle){stream, is_terminal, is_terminal ? BAR_INTERVAL : LINE_INTERVAL};
}

Progress *progress_start(Arena *arena, ProgressStyle style, size_t thread_count) {
  Progress *const progress = NEW(arena, Progress, 1);
  *progress = (Progress){.style = style,
                         .mutex = PTHREAD_MUTEX_INITIALIZER,
                         .stopping = PTHREAD_COND_INITIALIZER,
                         .slots = NEW(arena, Slot, thread_count),
                         .slot_count = thread_count};
  return pthread_create(&progress->painter, NULL, paint, progress) == 0 ? progress : NULL;
}

void progress_begin_round(Progress *progress, const RunList *runs) {
  if (!progress) {
    return;
  }
  pthread_mutex_lock(&progress->mutex);
  progress->round++;
  progress->round_start = seconds_on(CLOCK_MONOTONIC);
  progress->run_count = runs->count;
  progress->runs_done = 0;
  progress->cost = progress->cost_done = 0;
  for (size_t i = 0; i < runs->count; i++) {
    progress->cost += run_cost(&runs->items[i]);
  }
  pthread_mutex_unlock(&progress->mutex);
}

RunProgress *progress_begin_job(Progress *progress, size_t thread, double cost) {
  if (!progress) {
    return NULL;
  }
  pthread_mutex_lock(&progress->mutex);
  progress->slots[thread].cost = cost;
  progress->slots[thread].share = 0;
  pthread_mutex_unlock(&progress->mutex);
  return &progress->slots[thread].share;
}

void progress_end_job(Progress *progress, size_t thread, size_t run_count) {
  if (progress) {
    pthread_mutex_lock(&progress->mutex);
    progress->cost_done += progress->slots[thread].cost;
    progress->slots[thread].cost = 0;
    progress->runs_done += run_count;
    pthread_mutex_unlock(&progress->mutex);
  }
}

void progress_stop(Progress *progress) {
  if (progress) {
    pthread_mutex_lock(&progress->mutex);
    progress->is_stopped = true;
    pthread_cond_signal(&progress->stopping);
    pthread_mutex_unlock(&progress->mutex);
    pthread_join(progress->painter, NULL);
  }
}
