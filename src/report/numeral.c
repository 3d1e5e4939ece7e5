#include "report/numeral.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *numeral_power(Arena *arena, int power) {
  static const char *const RAISED[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  const char *text = "10";
  for (const char *at = text_format(arena, "%d", power); *at; at++) {
    text = text_format(arena, "%s%s", text, *at == '-' ? "⁻" : RAISED[*at - '0']);
  }
  return text;
}

const char *numeral_text(Arena *arena, double number, int digits) {
  const char *const sign = number < 0 ? "−" : "";
  char *text = text_format(arena, "%.*g", digits, fabs(number));
  char *const brief = text_format(arena, "%g", fabs(number)); /* spells no long row of zeros out */
  text = strtod(brief, NULL) == strtod(text, NULL) ? brief : text;
  char *const exponent = strchr(text, 'e');
  if (!exponent) {
    return text_format(arena, "%s%s", sign, text);
  }
  *exponent = '\0';
  const char *const power = numeral_power(arena, (int)strtol(exponent + 1, NULL, 10));
  return text_equal(text, "1") ? text_format(arena, "%s%s", sign, power)
                               : text_format(arena, "%s%s×%s", sign, text, power);
}

int numeral_unit(double size) {
  return size == 0 || (size >= 0.01 && size < 1e5) ? 0 : 3 * (int)floor(log10(size) / 3 + 1e-9);
}
