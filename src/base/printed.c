#include "base/printed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, FARTHEST_EXPONENT = 9999 };

/* Respells the number for strtod, which decides whether it is one, and counts digits on the way. */
bool printed_read(const char *text, size_t length, Printed *number) {
  if (length == 0 || length > LONGEST_NUMBER) {
    return false;
  }
  *number = (Printed){0};
  char spelt[LONGEST_NUMBER + 2];
  size_t at = 0;
  for (; at < length; at++) {
    spelt[at] = text[at];
    if (text[at] >= '0' && text[at] <= '9') {
      number->digits += number->digits > 0 || text[at] != '0';
      number->last_place -= number->has_point;
      number->is_padded = number->has_point && text[at] == '0';
    } else if (text[at] == '.' || text[at] == ',') {
      spelt[at] = '.';
      number->has_point = true;
    } else if (at > 0 || (text[at] != '-' && text[at] != '+')) {
      break;
    }
  }
  char *rest = spelt + at;
  if (at < length && at > 0 && text[at - 1] != '-' && text[at - 1] != '+') {
    const bool lacks_letter =
        (text[at] == '-' || text[at] == '+') && number->has_point && length - at == 4;
    if (!lacks_letter && tolower((unsigned char)text[at]) != 'e' &&
        tolower((unsigned char)text[at]) != 'd') {
      return false;
    }
    at += !lacks_letter;
    *rest++ = 'e';
  }
  char *const end = mempcpy(rest, text + at, length - at);
  *end = '\0';
  const long exponent = strtol(rest, NULL, 10);
  number->last_place +=
      exponent < -FARTHEST_EXPONENT || exponent > FARTHEST_EXPONENT ? 0 : (int)exponent;
  char *read_to = NULL;
  number->value = strtod(spelt, &read_to);
  return read_to == end;
}
