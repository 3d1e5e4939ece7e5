/* Bad input and system trouble travel up as an Error. Numerical failure is data, not an Error. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { EXIT_FINE = 0, EXIT_UNMET = 1, EXIT_BAD_INPUT = 2, EXIT_UNFINISHED = 3 } ExitCode;

/* Where some input stands. Line 0 means the whole file; no file means the command line. */
typedef struct {
  const char *file;
  size_t line;
} Place;

typedef struct {
  ExitCode code;
  char message[2048];
} Error;

void error_set(Error *error, ExitCode code, Place place, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Both are false, so that a caller can `return REFUSE(...)`. A message says what is wrong, and
   what would be right. */
#define REFUSE(error, place, ...) (error_set(error, EXIT_BAD_INPUT, place, __VA_ARGS__), false)
#define GIVE_UP(error, ...) (error_set(error, EXIT_UNFINISHED, (Place){0}, __VA_ARGS__), false)
