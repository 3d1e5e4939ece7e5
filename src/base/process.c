#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Children get the processors that this program was given. */
static cpu_set_t given_processors;

static void note_processors(void) {
  sched_getaffinity(0, sizeof given_processors, &given_processors);
}

/* OMP_PROC_BIND ties this thread to one processor as OpenMP loads, which only this precedes. */
__attribute__((section(".preinit_array"),
               used)) static void (*const AT_START)(void) = note_processors;

static pthread_rwlock_t starting = PTHREAD_RWLOCK_INITIALIZER;

void process_hold_starts(void) {
  pthread_rwlock_wrlock(&starting);
}

void process_allow_starts(void) {
  pthread_rwlock_unlock(&starting);
}

int process_start(const ProcessStart *start, pid_t *process) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; stream++) {
    if (start->streams[stream] < 0) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    } else {
      posix_spawn_file_actions_adddup2(&actions, start->streams[stream], stream);
    }
  }
  posix_spawn_file_actions_addchdir_np(&actions, start->folder);

  /* A child must not inherit the signals that this program ignores. */
  sigset_t every_signal;
  sigfillset(&every_signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &every_signal);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF |
                                            (start->has_own_group ? POSIX_SPAWN_SETPGROUP : 0));

  /* POSIX declares the words mutable, and promises not to change them. */
  char *const *words = NULL;
  memcpy(&words, &start->words, sizeof words);
  cpu_set_t own_processors = {0};
  sched_getaffinity(0, sizeof own_processors, &own_processors);
  sched_setaffinity(0, sizeof given_processors, &given_processors);
  pthread_rwlock_rdlock(&starting);
  const int failure = posix_spawnp(process, words[0], &actions, &attributes, words, environ);
  pthread_rwlock_unlock(&starting);
  sched_setaffinity(0, sizeof own_processors, &own_processors);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return failure;
}

bool process_succeeds(pid_t process) {
  int status = 0;
  return TEMP_FAILURE_RETRY(waitpid(process, &status, 0)) >= 0 && status == 0;
}

TextList process_search_places(Arena *arena, const char *program) {
  const char *const path = strchr(program, '/') ? NULL : getenv("PATH");
  const TextList places = path ? text_split(arena, path, ":") : (TextList){0};
  for (size_t i = 0; i < places.count; i++) {
    places.items[i] =
        places.items[i][0] ? text_format(arena, "%s/%s", places.items[i], program) : program;
  }
  return places;
}
