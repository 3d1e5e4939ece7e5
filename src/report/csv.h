#pragma once

#include "base/error.h"
#include "base/table.h"

/* Writes the table's numbers and texts as NAME.csv. */
bool csv_write(const Table *table, const char *folder, Error *error);
