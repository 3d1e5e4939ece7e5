/* What the writer and the reader of results files share. */
#pragma once

#include "base/table.h"

#include <hdf5.h>

#define FORMAT_ATTRIBUTE "format_version"
#define ROWS_ATTRIBUTE "rows"
#define CHECKSUM_ATTRIBUTE "checksum"
#define OFFSETS_SUFFIX ".offsets"

/* HDF5 calls accept the results of failed ones, so a whole job is checked once, at its end. */
typedef struct {
  bool has_failed;
  int first_errno;
} Trouble;

/* Notes this thread's failed HDF5 calls in `trouble`, until `layout_finish`. Gives the properties
   to open a file with, which that closes. */
hid_t layout_start(Trouble *trouble);
void layout_finish(hid_t access);

/* Properties of that class, for objects without time stamps. */
hid_t layout_timeless(hid_t class);
