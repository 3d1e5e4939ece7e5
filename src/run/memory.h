#pragma once

#include <stddef.h>

/* How many more bytes this process can use: the least that the machine, its control groups and
   its own limit on addresses leave. */
size_t memory_available(void);
