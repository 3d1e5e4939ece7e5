#include "plugin/guard.h"

#include "base/error.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LOOKS_A_SECOND = 4, HANDLER_STACK_BYTES = 1 << 16, OVERDUE_SIGNAL = SIGVTALRM };
static const double TEST_STEP_SECONDS = 1;

/* One for each thread that has called user's code. They last as long as the program. */
typedef struct Watch {
  struct Watch *next;
  pthread_t thread;
  _Atomic(const UserCode *) code; /* NULL between calls */
  _Atomic size_t call_count;
  _Atomic double seconds;
  size_t index;
  double dt;
  sigjmp_buf *escape;
  size_t seen_count, look_count; /* the watchdog's own */
  char handler_stack[HANDLER_STACK_BYTES];
} Watch;

static _Atomic(Watch *) watches;
static _Thread_local Watch *own_watch;

static _Noreturn void stop(const Watch *watch, const UserCode *code, const char *event,
                           const char *advice) {
  static atomic_flag is_stopping = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&is_stopping)) {
    pause();
  }
  char message[1024];
  (void)snprintf(message, sizeof message,
                 "%ssweep: scheme %.200s %s in step %zu of a run with dt = %g. %s\n"
                 "The runs that finished are kept.\n",
                 isatty(STDERR_FILENO) ? "\n" : "", code->name, event, watch->index + 1, watch->dt,
                 advice);
  (void)!write(STDERR_FILENO, message, strlen(message));
  _exit(EXIT_UNFINISHED);
}

/* Does not return if the watch's thread is in the user's code. */
static void leave_code(const Watch *watch, const char *event, const char *advice) {
  const UserCode *const code = watch ? watch->code : NULL;
  if (code && watch == own_watch && watch->escape) {
    siglongjmp(*watch->escape, 1);
  }
  if (code) {
    stop(watch, code, event, advice);
  }
}

static const struct {
  int number;
  const char *event, *advice;
} CRASHES[] = {
    {SIGSEGV, "crashed (segmentation fault)",
     "Each vector has step->size numbers, `velocity` is NULL on a first-order model, and a large "
     "local array overflows the stack."},
    {SIGBUS, "crashed (bus error)", "Look for a stray pointer."},
    {SIGFPE, "crashed (arithmetic fault)", "Look for an integer that is divided by zero."},
    {SIGILL, "crashed (illegal instruction)", "Look for undefined behaviour."},
    {SIGTRAP, "crashed (trap)", "Look for undefined behaviour."},
    {SIGABRT, "crashed (abort)",
     "Look for a failed assertion, or a local array that is too short."},
};

/* A thread that helps a step with its work may be the one to meet a bad pointer. */
static void on_crash(int number) {
  size_t kind = 0;
  while (CRASHES[kind].number != number) {
    kind++;
  }
  leave_code(own_watch, CRASHES[kind].event, CRASHES[kind].advice);
  for (const Watch *watch = watches; watch; watch = watch->next) {
    leave_code(watch, CRASHES[kind].event, CRASHES[kind].advice);
  }
  (void)signal(number, SIG_DFL);
  (void)raise(number);
}

static void on_overdue(int number) {
  (void)number;
  if (own_watch && own_watch->call_count == own_watch->seen_count) {
    char advice[160];
    (void)snprintf(advice, sizeof advice,
                   "It was given %.0f s. Look for an endless loop, or allow a slow step more "
                   "with [solver] timeout.",
                   own_watch->seconds);
    leave_code(own_watch, "did not return", advice);
  }
}

/* exit(0) would pass for a study whose checks all hold. */
static void on_exit_call(void) {
  const UserCode *const caller = own_watch ? own_watch->code : NULL;
  if (caller) {
    stop(own_watch, caller, "called exit", "To fail a run, return false.");
  }
}

/* It counts its own looks and reads no clock, so a program that was suspended is not overdue. */
static void *watchdog(void *nothing) {
  for (;;) {
    (void)nanosleep(&(struct timespec){.tv_nsec = 1000000000 / LOOKS_A_SECOND}, NULL);
    for (Watch *watch = watches; watch; watch = watch->next) {
      const size_t count = watch->call_count;
      watch->look_count = watch->code && count == watch->seen_count ? watch->look_count + 1 : 0;
      watch->seen_count = count;
      if ((double)watch->look_count > LOOKS_A_SECOND * watch->seconds) {
        (void)pthread_kill(watch->thread, OVERDUE_SIGNAL);
      }
    }
  }
  return nothing;
}

static void start_watching(void) {
  struct sigaction action = {.sa_handler = on_crash,
                             .sa_flags = SA_ONSTACK | SA_NODEFER | SA_RESTART};
  for (size_t i = 0; i < COUNT(CRASHES); i++) {
    (void)sigaction(CRASHES[i].number, &action, NULL);
  }
  action.sa_handler = on_overdue;
  (void)sigaction(OVERDUE_SIGNAL, &action, NULL);
  pthread_t thread = 0;
  if (atexit(on_exit_call) != 0 || pthread_create(&thread, NULL, watchdog, NULL) != 0) {
    exit_out_of_memory();
  }
  (void)pthread_detach(thread);
}

static Watch *create_watch(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  (void)pthread_once(&once, start_watching);
  Watch *const watch = calloc(1, sizeof *watch);
  if (!watch) {
    exit_out_of_memory();
  }
  watch->thread = pthread_self();
  stack_t present;
  if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE)) {
    (void)sigaltstack(&(stack_t){.ss_sp = watch->handler_stack, .ss_size = HANDLER_STACK_BYTES},
                      NULL);
  }
  watch->next = watches;
  while (!atomic_compare_exchange_weak(&watches, &watch->next, watch)) {
  }
  return watch;
}

static Watch *find_watch(void) {
  return own_watch ? own_watch : (own_watch = create_watch());
}

bool guard_step(const UserCode *code, SweepStep *step, double seconds) {
  Watch *const watch = find_watch();
  watch->index = step->index;
  watch->dt = step->dt;
  atomic_store_explicit(&watch->seconds, seconds, memory_order_relaxed);
  atomic_store_explicit(&watch->call_count, watch->call_count + 1, memory_order_relaxed);
  atomic_store_explicit(&watch->code, code, memory_order_release);
  const bool is_taken = code->step(step);
  atomic_store_explicit(&watch->code, NULL, memory_order_release);
  return is_taken;
}

bool guard_try_step(const UserCode *code, SweepStep *step, bool *has_broken_down) {
  sigjmp_buf escape;
  find_watch()->escape = &escape;
  if (sigsetjmp(escape, 0) != 0) {
    own_watch->code = NULL;
    own_watch->escape = NULL;
    *has_broken_down = true;
    return false;
  }
  const bool is_taken = guard_step(code, step, TEST_STEP_SECONDS);
  own_watch->escape = NULL;
  return is_taken;
}

/* `room` bytes between two pages that cannot be touched. */
typedef struct Mapping {
  struct Mapping *next;
  char *start;
  size_t room;
} Mapping;

/* Mapping a vector takes longer than a short run. So the mappings of one page, which those have, go
   on to the thread's next run. */
static _Thread_local Mapping *spare_pages;

static size_t page_size(void) {
  return (size_t)sysconf(_SC_PAGESIZE);
}

static Mapping *map(size_t room) {
  const size_t page = page_size();
  Mapping *const mapping = malloc(sizeof *mapping);
  char *const start = mmap(NULL, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (!mapping || start == MAP_FAILED ||
      mprotect(start + page, room, PROT_READ | PROT_WRITE) != 0) {
    exit_out_of_memory();
  }
  *mapping = (Mapping){.start = start + page, .room = room};
  return mapping;
}

static void give_back(void *object) {
  Mapping *const mapping = object;
  const size_t page = page_size();
  if (mapping->room == page) {
    memset(mapping->start, 0, page);
    mapping->next = spare_pages;
    spare_pages = mapping;
  } else {
    (void)munmap(mapping->start - page, mapping->room + 2 * page);
    free(mapping);
  }
}

double *guard_vector(Arena *arena, size_t size) {
  const size_t page = page_size();
  const size_t room = (size * sizeof(double) + page - 1) / page * page;
  Mapping *mapping = spare_pages;
  if (mapping && room == page) {
    spare_pages = mapping->next;
  } else {
    mapping = map(room);
  }
  arena_defer(arena, give_back, mapping);
  return (double *)(mapping->start + room) - size;
}
