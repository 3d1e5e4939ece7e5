/* One line of a program's output, read as a header or as a row of numbers. */
#pragma once

#include "base/arena.h"
#include "base/printed.h"

typedef enum { ROLE_POSITION, ROLE_VELOCITY, ROLE_ENERGY, ROLE_TIME } ColumnRole;

/* Both lists start as {0}, grow in one arena, and are overwritten by each call. */
typedef LIST(ColumnRole) Roles;
typedef LIST(Printed) Cells;

bool line_is_comment(const char *line);

/* Whether the line is a list of names with the time among them. Quotes and units in brackets are
   passed over. Where `spaces_part` is false, a name may hold spaces. */
bool line_read_header(Arena *arena, const char *line, bool spaces_part, Roles *roles);

/* Collects the line's numbers, and gives the count of its other fields. */
size_t line_read_cells(Arena *arena, const char *line, bool has_decimal_comma, Cells *cells);
