#include "store/output.h"

#include "base/file.h"
#include "base/hash.h"
#include "store/disk.h"
#include "store/results_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRIVATE_FOLDER ".sweep"
#define MANIFEST PRIVATE_FOLDER "/manifest"
#define STAGING_PREFIX "staging-"

enum { MOST_MANIFEST_BYTES = 1 << 30 };

/* The names of the files that this program has put into the folder. */
typedef struct {
  TextList names;
  HashIndex index;
} Manifest;

const char *output_journal_folder(Arena *arena, const char *folder) {
  return path_from(arena, folder, PRIVATE_FOLDER "/journal");
}

const char *output_results_file(Arena *arena, const char *path) {
  const char *const inside = path_from(arena, path, RESULTS_FILE_NAME);
  return disk_has(inside) ? inside : path;
}

static bool check_folder(const char *folder, Error *error) {
  if (disk_has(folder) ? !disk_is_folder(folder) : errno == ENOTDIR) {
    return REFUSE(error, (Place){0},
                  "%s cannot be a folder, as a file is in the way; name another with --out",
                  folder);
  }
  return true;
}

bool output_check(const char *folder, const char *study_path, Error *error) {
  Arena arena = {0};
  const char *const path = path_from(&arena, folder, RESULTS_FILE_NAME);
  ResultsLabel label = {.study_path = ""};
  bool is_fine = check_folder(folder, error) &&
                 (!disk_has(path) || results_file_read_label(&arena, path, &label, error));
  struct stat status;
  if (is_fine && study_path && stat(label.study_path, &status) == 0 &&
      !disk_is_same(label.study_path, study_path)) {
    is_fine = REFUSE(error, ((Place){study_path, 0}),
                     "%s holds the results of another study, %s; name a folder with --out", folder,
                     label.study_path);
  }
  arena_free(&arena);
  return is_fine;
}

/* Whoever holds the lock knows that any staging folder was left by a call that was killed. */
static void remove_old_staging(Arena *arena, const char *private_folder) {
  const TextList names = disk_list(arena, private_folder);
  for (size_t i = 0; i < names.count; i++) {
    if (strncmp(names.items[i], STAGING_PREFIX, strlen(STAGING_PREFIX)) == 0) {
      disk_remove_tree(path_from(arena, private_folder, names.items[i]));
    }
  }
}

bool output_open(Arena *arena, const char *folder, Output *output, Error *error) {
  const char *const private_folder = path_from(arena, folder, PRIVATE_FOLDER);
  if (!disk_make_folders(private_folder)) {
    return GIVE_UP(error, "cannot make %s: %s", folder, strerror(errno));
  }
  /* On a disk without locks, each file is still replaced whole. */
  const int lock =
      open(path_from(arena, private_folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (flock(lock, LOCK_EX) == 0) {
    remove_old_staging(arena, private_folder);
  }
  const char *const staging =
      mkdtemp(text_format(arena, "%s/" STAGING_PREFIX "XXXXXX", private_folder));
  if (!staging) {
    (void)GIVE_UP(error, "cannot write into %s: %s", folder, strerror(errno));
    close(lock);
    return false;
  }
  *output = (Output){arena, folder, staging, lock};
  return true;
}

void output_close(const Output *output) {
  disk_remove_tree(output->staging);
  close(output->lock);
}

static const char *published(const Output *output, const char *name) {
  return path_from(output->arena, output->folder, name);
}

static bool manifest_has(const Manifest *manifest, const char *name) {
  return hash_index_find(&manifest->index, hash_text((Hash){0}, name)) != HASH_ABSENT;
}

static void manifest_add(Arena *arena, Manifest *manifest, const TextList *names) {
  for (size_t i = 0; i < names->count; i++) {
    if (hash_index_append(arena, &manifest->index, hash_text((Hash){0}, names->items[i]))) {
      LIST_PUSH(arena, manifest->names, names->items[i]);
    }
  }
}

/* A folder that was copied without its hidden part has no manifest. Beside a results file, the
   files that have the staged ones' names are then taken to be this program's. */
static TextList names_made_before(const Output *output, const TextList *staged) {
  Arena *const arena = output->arena;
  Bytes text = {0};
  Error ignored;
  if (!file_read(arena, published(output, MANIFEST), MOST_MANIFEST_BYTES, (Place){0}, &text,
                 &ignored)) {
    const char *const path = published(output, RESULTS_FILE_NAME);
    ResultsLabel label = {0};
    if (disk_has(path)) {
      results_file_read_label(arena, path, &label, &ignored);
    }
    return label.is_results_file ? *staged : (TextList){0};
  }
  TextList names = {0};
  for (const char *name = text.data; name < text.data + text.size; name += strlen(name) + 1) {
    if (!strchr(name, '/')) {
      LIST_PUSH(arena, names, name);
    }
  }
  return names;
}

static bool stage_manifest(const Output *output, const Manifest *manifest, Error *error) {
  FILE *const file = file_create(output->staging, PRIVATE_FOLDER, error);
  if (!file) {
    return false;
  }
  for (size_t i = 0; i < manifest->names.count; i++) {
    fwrite(manifest->names.items[i], strlen(manifest->names.items[i]) + 1, 1, file);
  }
  return file_finish(file, MANIFEST, error);
}

static bool move(const char *from, const char *to, Error *error) {
  return rename(from, to) == 0 || GIVE_UP(error, "cannot write %s: %s", to, strerror(errno));
}

/* Someone else's file that has the name of a new one is renamed, never lost. */
static bool set_aside(const Output *output, const char *name, Error *error) {
  const char *const path = published(output, name);
  const char *backup = path;
  for (unsigned number = 1; disk_has(backup); number++) {
    backup = text_format(output->arena, "%s.~%u~", path, number);
  }
  if (backup == path) {
    return true;
  }
  fprintf(stderr, "sweep: %s was not made by sweep, and is now %s\n", path, backup);
  return move(path, backup, error);
}

static bool move_in(const Output *output, const char *staged_name, const char *name, Error *error) {
  return move(path_from(output->arena, output->staging, staged_name), published(output, name),
              error);
}

/* The order matters. Wherever a crash falls, the manifest covers every file of this program's, the
   results file is whole, and all that stands beside it was made from it. */
bool output_publish(const Output *output, Error *error) {
  Arena *const arena = output->arena;
  const TextList staged = disk_list(arena, output->staging);
  const TextList made_before = names_made_before(output, &staged);
  const bool has_new_results = disk_has(path_from(arena, output->staging, RESULTS_FILE_NAME));
  Manifest old = {0};
  Manifest new = {0};
  manifest_add(arena, &old, &made_before);
  manifest_add(arena, &new, &staged);
  if (!has_new_results) {
    manifest_add(arena, &new, &made_before);
  }
  bool is_fine = stage_manifest(output, &new, error);
  for (size_t i = 0; i < staged.count && is_fine; i++) {
    is_fine = manifest_has(&old, staged.items[i]) || set_aside(output, staged.items[i], error);
  }
  for (size_t i = 0; i < made_before.count && is_fine && has_new_results; i++) {
    if (!text_equal(made_before.items[i], RESULTS_FILE_NAME)) {
      unlink(published(output, made_before.items[i]));
    }
  }
  is_fine = is_fine && move_in(output, PRIVATE_FOLDER, MANIFEST, error) &&
            (!has_new_results || move_in(output, RESULTS_FILE_NAME, RESULTS_FILE_NAME, error));
  for (size_t i = 0; i < staged.count && is_fine; i++) {
    is_fine = text_equal(staged.items[i], RESULTS_FILE_NAME) ||
              move_in(output, staged.items[i], staged.items[i], error);
  }
  return is_fine;
}
