#include "store/owner.h"

#include "base/hash.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

static const char *host_tag(Arena *arena) {
  struct utsname system = {0};
  uname(&system);
  return text_format(arena, "%016" PRIx64 "-", hash_text((Hash){0}, system.nodename).low);
}

const char *owner_tag(Arena *arena) {
  return text_format(arena, "%s%d", host_tag(arena), getpid());
}

bool owner_has_ended(Arena *arena, const char *name) {
  const char *const host = host_tag(arena);
  const char *const tag = strstr(name, host);
  return tag && kill((pid_t)strtol(tag + strlen(host), NULL, 10), 0) != 0 && errno == ESRCH;
}
