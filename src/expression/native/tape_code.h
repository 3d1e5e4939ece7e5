/* A tape as machine code. */
#pragma once

#include "expression/tape.h"

/* For the groups whose bits are set. NULL where the interpreter is as fast, or no code is made. */
NativeCode *tape_find_code(const Tape *tape, unsigned groups);
