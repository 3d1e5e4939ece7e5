#pragma once

#include "base/error.h"

/* `sweep init`: prints a commented study that runs as it is. */
ExitCode command_init(const char *model, Error *error);
