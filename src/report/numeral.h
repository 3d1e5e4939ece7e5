/* Numbers as a paper prints them, in plain text: with a true minus, and 5×10⁻⁶ for 5e-06. */
#pragma once

#include "base/arena.h"

/* With at most so many significant digits. */
const char *numeral_text(Arena *arena, double number, int digits);

/* Such as 10⁻⁶. */
const char *numeral_power(Arena *arena, int power);

/* The power of ten to count numbers up to `size` in: 0 where they are short as they stand, and
   else a multiple of three, as the SI prefixes are. */
int numeral_unit(double size);
