#include "plugin/compiler.h"

#include "base/disk.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Without start files, all the data in a library is the source's own. -Bsymbolic keeps a function
   that is called `step` or `advance` from being replaced by the C library's. */
static const char *const LIBRARY_FLAGS[] = {
    "-shared", "-fPIC", "-nostartfiles", "-Wl,-Bsymbolic", "-ffp-contract=off", "-fno-math-errno"};

TextList compiler_words(Arena *arena) {
  const char *const named = getenv("CC");
  char *rest = text_duplicate(arena, named ? named : "");
  TextList words = {0};
  for (const char *word = NULL; (word = strtok_r(rest, " \t", &rest));) {
    LIST_PUSH(arena, words, word);
  }
  if (words.count == 0) {
    LIST_PUSH(arena, words, "cc");
  }
  return words;
}

static void remove_folder(void *folder) {
  disk_remove_tree(folder);
}

const char *compiler_build_folder(Arena *arena, const char *parent) {
  char *const folder = disk_make_temporary(arena, parent ? parent : disk_temporary_parent());
  if (folder) {
    arena_defer(arena, remove_folder, folder);
  }
  return folder;
}

/* The whole lines that fit in a message. */
static const char *first_lines(Arena *arena, const char *path) {
  enum { MOST_BYTES = 1500 };
  char *const text = NEW(arena, char, MOST_BYTES + 1);
  FILE *const file = fopen(path, "re");
  if (file) {
    char *const last_end = memrchr(text, '\n', fread(text, 1, MOST_BYTES, file));
    *(last_end ? last_end : text + MOST_BYTES) = '\0';
    (void)fclose(file);
  }
  return text;
}

const char *compiler_compile(Arena *arena, const char *build_folder, const char *source,
                             const char *const *flags, Place place, Error *error) {
  const char *const library = path_from(arena, build_folder, "library.so");
  const char *const log_path = path_from(arena, build_folder, "log");
  const char *const files[] = {"-o", library, "-x", "c", source, "-lm", NULL};
  TextList words = compiler_words(arena);
  for (size_t i = 0; i < COUNT(LIBRARY_FLAGS); i++) {
    LIST_PUSH(arena, words, LIBRARY_FLAGS[i]);
  }
  for (; *flags; flags++) {
    LIST_PUSH(arena, words, *flags);
  }
  for (size_t i = 0; i < COUNT(files); i++) {
    LIST_PUSH(arena, words, files[i]);
  }
  const int log = open(log_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  if (log < 0) {
    (void)GIVE_UP(error, "cannot write %s: %s", log_path, strerror(errno));
    return NULL;
  }
  pid_t process = 0;
  const int failure = process_start(
      &(ProcessStart){.words = words.items, .folder = ".", .streams = {-1, log, log}}, &process);
  close(log);
  if (failure) {
    (void)REFUSE(error, place,
                 "cannot start the C compiler `%s`: %s. Install one (on Debian or Ubuntu: apt-get "
                 "install gcc), or name yours in CC",
                 words.items[0], strerror(failure));
    return NULL;
  }
  if (!process_succeeds(process)) {
    (void)REFUSE(error, place, "`%s` could not compile %s:\n%s", words.items[0], basename(source),
                 first_lines(arena, log_path));
    return NULL;
  }
  return library;
}
