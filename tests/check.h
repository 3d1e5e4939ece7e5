/* cmocka, with comparisons of real numbers that fail on NaN. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka 1.1.5 prints a skip as `not ok`, which fails the suite. Use cmocka_set_skip_filter. */
#undef skip

#define TEST(name) static void name(void **state __attribute__((unused)))

/* `context` says which case of a loop failed. */
#define assert_near_for(context, actual, expected, tolerance)                                      \
  check_between(context, #actual, actual, (expected) - (tolerance), (expected) + (tolerance),      \
                __FILE__, __LINE__)
#define assert_near(actual, expected, tolerance) assert_near_for("", actual, expected, tolerance)
#define assert_between_for(context, actual, lowest, highest)                                       \
  check_between(context, #actual, actual, lowest, highest, __FILE__, __LINE__)
#define assert_between(actual, lowest, highest) assert_between_for("", actual, lowest, highest)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_between(const char *context, const char *what, double actual,
                                 double lowest, double highest, const char *file, int line) {
  if (!(actual >= lowest && actual <= highest)) {
    print_error("%s: %s is %.17g, not in [%.17g, %.17g]\n", context, what, actual, lowest, highest);
    _fail(file, line);
  }
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
  if (!strstr(text, part)) {
    print_error("\"%s\" lacks \"%s\"\n", text, part);
    _fail(file, line);
  }
}

/* Seeded and the same everywhere, by POSIX's definition of erand48. */
typedef struct {
  unsigned short state[3];
} Random;

static inline double random_between(Random *random, double lowest, double highest) {
  return lowest + (highest - lowest) * erand48(random->state);
}
