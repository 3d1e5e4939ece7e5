/* The commands that take options. Each sets `error` only where it has a message to be printed. */
#pragma once

#include "cli/options.h"

ExitCode command_run(Arena *arena, const Options *options, Error *error);
ExitCode command_plan(Arena *arena, const Options *options, Error *error);
ExitCode command_report(Arena *arena, const Options *options, Error *error);
ExitCode command_compare(Arena *arena, const Options *options, Error *error);
