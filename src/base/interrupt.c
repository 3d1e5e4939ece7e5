#include "base/interrupt.h"

#include "base/arena.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int deferring_count, pending_signal;

static void end_unless_deferred(int number) {
  pending_signal = number;
  if (deferring_count == 0) {
    signal(number, SIG_DFL);
    raise(number);
  }
}

void interrupt_prepare(void) {
  static const int STOPPING[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  for (size_t i = 0; i < COUNT(STOPPING); i++) {
    /* nohup ignores SIGHUP for us, and that must last. */
    if (signal(STOPPING[i], end_unless_deferred) == SIG_IGN && STOPPING[i] == SIGHUP) {
      signal(SIGHUP, SIG_IGN);
    }
  }
}

void interrupt_defer(void) {
  deferring_count++;
  if (pending_signal) {
    interrupt_allow();
  }
}

void interrupt_allow(void) {
  deferring_count--;
  while (pending_signal) {
    end_unless_deferred(pending_signal);
    pause();
  }
}

bool interrupt_is_pending(void) {
  return pending_signal;
}
