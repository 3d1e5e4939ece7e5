/* Which process a file is of. A lock may hold on one node only, as under Lustre's localflock, so
   the file's name tells. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* This host and process, for a part of a name. */
const char *owner_tag(Arena *arena);

/* Whether the name has the tag of a process that has ended. Of another host's, nothing is known. */
bool owner_has_ended(Arena *arena, const char *name);
