#include "runner/command/process.h"

#include "base/input_limits.h"
#include "base/interrupt.h"
#include "base/process.h"
#include "base/stopwatch.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 16, LAST_WORDS_BYTES = 500, LAST_LINES = 8 };

/* The exit codes by which a shell, `env` or the loader says that a program did not start. */
enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 };

/* In seconds: how long children may go on printing once the program has exited, and the shortest
   and the longest pause between two looks at it. */
static const double GRACE = 0.25, SHORTEST_PAUSE = 5e-5, LONGEST_PAUSE = 0.05;

/* The end of a stream. */
typedef struct {
  char bytes[LAST_WORDS_BYTES];
  size_t count;
  uint64_t whole_count;
} Tail;

typedef struct {
  pid_t process;
  struct pollfd pipes[2]; /* its output and its errors; -1 once they have ended */
  Tail tails[2];
  Printout *printout;
  bool is_too_long, has_timed_out;
} Watch;

static void keep_tail(Tail *tail, const char *bytes, size_t size) {
  const size_t taken = size < LAST_WORDS_BYTES ? size : LAST_WORDS_BYTES;
  const size_t room = LAST_WORDS_BYTES - taken;
  const size_t kept = tail->count < room ? tail->count : room;
  memmove(tail->bytes, tail->bytes + tail->count - kept, kept);
  memcpy(tail->bytes + kept, bytes + size - taken, taken);
  tail->count = kept + taken;
  tail->whole_count += size;
}

static bool is_past_limit(const Watch *watch) {
  return watch->tails[0].whole_count > LIMIT_COMMAND_OUTPUT_BYTES ||
         watch->tails[1].whole_count > LIMIT_COMMAND_OUTPUT_BYTES;
}

static void read_pipes(Watch *watch, double pause) {
  const struct timespec limit = {.tv_nsec = (long)(1e9 * pause)};
  if (ppoll(watch->pipes, 2, &limit, NULL) <= 0) {
    return;
  }
  for (size_t i = 0; i < 2; i++) {
    char bytes[PIPE_BYTES];
    const ssize_t size =
        watch->pipes[i].revents ? read(watch->pipes[i].fd, bytes, sizeof bytes) : -1;
    if (size == 0) {
      watch->pipes[i].fd = -1;
    } else if (size > 0) {
      keep_tail(&watch->tails[i], bytes, (size_t)size);
      watch->is_too_long |=
          is_past_limit(watch) ||
          (i == 0 && watch->printout && !printout_feed(watch->printout, bytes, (size_t)size));
    }
  }
}

static bool has_exited(pid_t process) {
  siginfo_t found = {0};
  return waitid(P_PID, (id_t)process, &found, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         found.si_pid != 0;
}

static void follow(Watch *watch, double timeout) {
  double deadline = seconds_on(CLOCK_MONOTONIC) + timeout, pause = SHORTEST_PAUSE;
  bool is_running = true;
  while (!watch->is_too_long && !interrupt_is_pending()) {
    if (is_running && has_exited(watch->process)) {
      is_running = false;
      deadline = seconds_on(CLOCK_MONOTONIC) + GRACE;
    }
    const bool is_open = watch->pipes[0].fd >= 0 || watch->pipes[1].fd >= 0;
    if (!is_running && !is_open) {
      return;
    }
    read_pipes(watch, is_open ? LONGEST_PAUSE : (pause = fmin(1.5 * pause, LONGEST_PAUSE)));
    if (seconds_on(CLOCK_MONOTONIC) > deadline) {
      watch->has_timed_out = is_running;
      return;
    }
  }
}

/* Empty lines do not count. A first line that was cut is left out, unless it is most of the tail.
 */
static size_t start_of_last_lines(const Tail *tail) {
  size_t start = 0, line_count = 0;
  bool is_empty = true;
  for (size_t i = tail->count; i-- > 0 && line_count < LAST_LINES;) {
    if (tail->bytes[i] == '\n' && !is_empty) {
      start = i;
      line_count++;
    }
    is_empty = tail->bytes[i] == '\n' || (is_empty && (unsigned char)tail->bytes[i] <= ' ');
  }
  const bool is_cut = tail->whole_count > tail->count && start < tail->count / 2;
  return line_count == LAST_LINES || is_cut ? start : 0;
}

static const char *last_words(Arena *arena, const Tail *tail) {
  char *const words = NEW(arena, char, tail->count + 1);
  size_t length = 0;
  for (size_t i = start_of_last_lines(tail); i < tail->count; i++) {
    const unsigned char byte = (unsigned char)tail->bytes[i];
    const bool is_cut_letter = length == 0 && (byte & 0xC0) == 0x80;
    if (byte > ' ' && !is_cut_letter) {
      words[length++] = (char)byte;
    } else if (length > 0 && words[length - 1] != ' ') {
      words[length++] = ' ';
    }
  }
  words[length - (length > 0 && words[length - 1] == ' ')] = '\0';
  return words;
}

static Ending wait_for_end(Arena *arena, Watch *watch, double timeout) {
  follow(watch, timeout);
  kill(-watch->process, SIGKILL);
  kill(watch->process, SIGKILL); /* in case it has left its group */
  int status = 0;
  struct rusage usage = {0};
  const long reaped = TEMP_FAILURE_RETRY(wait4(watch->process, &status, 0, &usage));
  Ending ending = {.last_output = last_words(arena, &watch->tails[0]),
                   .last_errors = last_words(arena, &watch->tails[1]),
                   .seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                              1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec)};
  if (reaped < 0) {
    ending.failure = "the program's exit code was lost";
  } else if (is_past_limit(watch)) {
    ending.failure =
        text_format(arena, "the program printed past the limit of %" PRIu64 " MiB; print less",
                    LIMIT_COMMAND_OUTPUT_BYTES >> 20);
  } else if (watch->has_timed_out) {
    ending.failure = text_format(arena, "the program was ended at the timeout of %g s", timeout);
  } else if (WIFSIGNALED(status) && !watch->is_too_long) {
    ending.failure = text_format(arena, "the program was ended by signal %d (%s)", WTERMSIG(status),
                                 strsignal(WTERMSIG(status)));
  } else if (WIFEXITED(status) && WEXITSTATUS(status) != 0) {
    ending.failure = text_format(arena, "the program exited with code %d", WEXITSTATUS(status));
    ending.could_not_start =
        WEXITSTATUS(status) == NOT_EXECUTABLE || WEXITSTATUS(status) == NOT_FOUND;
  }
  return ending;
}

static const char *start_advice(int cause, const char *program) {
  if (cause == ENOENT) {
    return strchr(program, '/')
               ? "; paths start from the study file's folder, and a script's #! line must be right"
               : "; a program beside the study file needs ./ before its name";
  }
  return cause == EACCES || cause == ENOEXEC ? "; a script needs a #! line and chmod +x" : "";
}

Ending command_process_run(Arena *arena, const char *const *words, const char *folder,
                           double timeout, Printout *printout) {
  int output[2] = {-1, -1}, errors[2] = {-1, -1};
  int cause = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0 ? 0 : errno;
  Watch watch = {.pipes = {{output[0], POLLIN, 0}, {errors[0], POLLIN, 0}}, .printout = printout};
  if (cause == 0) {
    cause = process_start(&(ProcessStart){words, folder, {-1, output[1], errors[1]}, true},
                          &watch.process);
  }
  close(output[1]);
  close(errors[1]);
  const Ending ending = cause == 0
                            ? wait_for_end(arena, &watch, timeout)
                            : (Ending){text_format(arena, "cannot start %s: %s%s", words[0],
                                                   strerror(cause), start_advice(cause, words[0])),
                                       "", "", .could_not_start = true};
  close(output[0]);
  close(errors[0]);
  return ending;
}
