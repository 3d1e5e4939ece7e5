/* Another host's staging folder is removed only when it is old. */
#include "store/staging.h"

#include "base/disk.h"
#include "base/file.h"
#include "store/owner.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#define PREFIX "staging-"

enum { ABANDONED_AFTER_SECONDS = 24 * 3600 };

const char *staging_create(Arena *arena, const char *parent) {
  return mkdtemp(text_format(arena, "%s/" PREFIX "%s-XXXXXX", parent, owner_tag(arena)));
}

void staging_remove_abandoned(Arena *arena, const char *parent) {
  const TextList names = disk_list(arena, parent);
  for (size_t i = 0; i < names.count; i++) {
    const char *const path = path_from(arena, parent, names.items[i]);
    struct stat status;
    if (text_starts_with(names.items[i], PREFIX) && lstat(path, &status) == 0 &&
        (owner_has_ended(arena, names.items[i]) ||
         time(NULL) - status.st_mtime > ABANDONED_AFTER_SECONDS)) {
      disk_remove_tree(path);
    }
  }
}
