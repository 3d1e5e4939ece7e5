#pragma once

#include "base/error.h"

/* `sweep list`. Without a topic, it lists the schemes, models and materials. */
ExitCode command_list(const char *topic, Error *error);
