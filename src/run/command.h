/* A run of `type = command`: starts the user's program and reads the table that it prints. */
#pragma once

#include "run/run.h"

/* The command as it would be started, for people to read. */
const char *command_describe(Arena *arena, const Run *run);

Record command_execute(Arena *arena, const Run *run);
