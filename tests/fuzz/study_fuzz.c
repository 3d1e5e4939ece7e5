/* Reads any bytes as a study file. A last line that starts with `--set ` is an override. */
#include "study/study.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char OPTION[] = "\n--set ";
  Arena arena = {0};
  char *const text = text_copy(&arena, (const char *)data, size);
  StudySource source = {"study.ini", .text = {text, size}};
  char *const option = strstr(text, OPTION);
  if (option) {
    *option = '\0';
    source.text.size = (size_t)(option - text);
    LIST_PUSH(&arena, source.overrides, option + strlen(OPTION));
  }
  Study study;
  Error error;
  study_read(&arena, &source, &study, &error);
  arena_free(&arena);
  return 0;
}
