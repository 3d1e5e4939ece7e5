#pragma once

#include "base/error.h"
#include "base/table.h"

/* Writes the kept states of each run of a solid into the folder, as XDMF for ParaView.
   At most `most_frames` of them, evenly spread, follow the first. */
bool xdmf_write(const Results *results, size_t most_frames, const char *folder, Error *error);
