#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, ExitCode code, Place place, const char *format, ...) {
  const size_t room = sizeof error->message;
  const char *const source = place.file ? place.file : "sweep";
  if (place.line > 0) {
    snprintf(error->message, room / 2, "%s:%zu: ", source, place.line);
  } else {
    snprintf(error->message, room / 2, "%s: ", source);
  }
  const size_t used = strlen(error->message);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message + used, room - used, format, arguments);
  va_end(arguments);
  error->code = code;
}
