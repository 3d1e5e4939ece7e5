/* Numbers as other programs print them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  double value;
  int digits;     /* significant ones; 0 for a zero and for what is not finite */
  int last_place; /* the last digit counts 10 to this power */
  bool has_point;
  bool is_padded; /* by a zero that ends the fraction */
} Printed;

/* Whether all `length` bytes are one number. It may be NaN or infinite, have a decimal comma, or
   have one of Fortran's exponents: 1.0D-3, and 1.0-100 where the letter found no room. */
bool printed_read(const char *text, size_t length, Printed *number);
