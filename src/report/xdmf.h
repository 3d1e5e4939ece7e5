#pragma once

#include "base/error.h"
#include "base/table.h"

/* Writes the kept states of each run of a solid into the folder, as XDMF for ParaView. */
bool xdmf_write(const Results *results, const char *folder, Error *error);
