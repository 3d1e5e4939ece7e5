#include "store/output.h"

#include "base/disk.h"
#include "base/file.h"
#include "store/results_file.h"
#include "store/staging.h"
#include "store/thin.h"
#include "store/utf8.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRIVATE_FOLDER ".sweep"
#define MANIFEST PRIVATE_FOLDER "/manifest"
#define STAGED_MANIFEST ".manifest"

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
  const char *stored_path = "";
  bool is_fine =
      check_folder(folder, error) &&
      (!disk_has(path) || results_file_read_study_path(&arena, path, &stored_path, error));
  const char *const owner = utf8_unescape(&arena, stored_path);
  if (is_fine && study_path && access(owner, F_OK) == 0 && !disk_is_same(owner, study_path)) {
    is_fine = REFUSE(error, ((Place){study_path, 0}),
                     "%s holds the results of another study, %s; name a folder with --out", folder,
                     stored_path);
  }
  arena_free(&arena);
  return is_fine;
}

bool output_open(Arena *arena, const char *folder, Output *output, Error *error) {
  const char *const private_folder = path_from(arena, folder, PRIVATE_FOLDER);
  if (!disk_make_folders(private_folder)) {
    return GIVE_UP(error, "cannot make %s: %s", folder, strerror(errno));
  }
  /* On a disk without locks, each file is still replaced whole. */
  const int lock =
      open(path_from(arena, private_folder, "lock"), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  flock(lock, LOCK_EX);
  staging_remove_abandoned(arena, private_folder);
  const char *const staging = staging_create(arena, private_folder);
  if (!staging) {
    (void)GIVE_UP(error, "cannot write into %s: %s", folder, strerror(errno));
    close(lock);
    return false;
  }
  *output = (Output){.arena = arena, .folder = folder, .staging = staging, .lock = lock};
  output->has_manifest =
      manifest_read(arena, path_from(arena, folder, MANIFEST), folder, &output->made);
  return true;
}

void output_close(const Output *output) {
  disk_remove_tree(output->staging);
  close(output->lock);
}

static const char *published(const Output *output, const char *name) {
  return path_from(output->arena, output->folder, name);
}

static const char *staged(const Output *output, const char *name) {
  return path_from(output->arena, output->staging, name);
}

static bool is_current(const MadeFile *file, const Basis *basis) {
  return basis_matches(basis, file->name, file->basis);
}

static Manifest list_staged(const Output *output, const Basis *basis) {
  const TextList names = disk_list(output->arena, output->staging);
  Manifest manifest = {0};
  for (size_t i = 0; i < names.count; i++) {
    const Hash content = manifest_content_of(staged(output, names.items[i]));
    manifest_put(output->arena, &manifest,
                 (MadeFile){names.items[i], content, basis_stamp(basis, names.items[i])});
  }
  return manifest;
}

static void adopt(Output *output, MadeFile file) {
  if (disk_has(published(output, file.name))) {
    manifest_put(output->arena, &output->made, file);
  }
}

void output_adopt(Output *output, const Basis *basis, const TextList *likely) {
  for (size_t i = 0; i < likely->count; i++) {
    adopt(output,
          (MadeFile){.name = likely->items[i], .basis = basis_stamp(basis, likely->items[i])});
  }
  const Manifest remade = list_staged(output, basis);
  for (size_t i = 0; i < remade.files.count; i++) {
    adopt(output, remade.files.items[i]);
    unlink(staged(output, remade.files.items[i].name));
  }
}

const char *output_current_file(const Output *output, const char *name, const Basis *basis) {
  const MadeFile *const file = manifest_find(&output->made, name);
  const char *const path = published(output, name);
  return file && is_current(file, basis) && manifest_is_untouched(file, path) ? path : NULL;
}

bool output_keep_results(const Output *output, const Results *results, const Basis *basis) {
  const char *const path = published(output, RESULTS_FILE_NAME);
  return manifest_find(&output->made, RESULTS_FILE_NAME) &&
         results_file_holds(path, results, basis->checksums) &&
         output_current_file(output, RESULTS_FILE_NAME, basis) &&
         utimensat(AT_FDCWD, path, NULL, 0) == 0;
}

bool output_has_other_results(const Output *output, const Basis *basis) {
  const MadeFile *const file = manifest_find(&output->made, RESULTS_FILE_NAME);
  return file && !is_current(file, basis) &&
         manifest_is_untouched(file, published(output, RESULTS_FILE_NAME));
}

static bool move(const char *from, const char *to, Error *error) {
  return rename(from, to) == 0 || GIVE_UP(error, "cannot write %s: %s", to, strerror(errno));
}

bool output_set_aside(Arena *arena, const char *path, Error *error) {
  const char *backup = path;
  for (unsigned number = 1; disk_has(backup); number++) {
    backup = text_format(arena, "%s.~%u~", path, number);
  }
  if (backup == path) {
    return true;
  }
  if (!move(path, backup, error)) {
    return false;
  }
  fprintf(stderr, "sweep: %s may hold your own work, and is kept as %s\n", path, backup);
  return true;
}

/* Clears a name for `successor`, which may be NULL. A file with the same bytes can stay. */
static bool vacate(Output *output, const char *name, const MadeFile *successor, Error *error) {
  const char *const path = published(output, name);
  const MadeFile *const made = manifest_find(&output->made, name);
  const Hash content = manifest_content_of(path);
  const bool is_known = !hash_equal(content, (Hash){0});
  if (is_known && successor && hash_equal(content, successor->content)) {
    return true;
  }
  if (!is_known || !made || !hash_equal(content, made->content)) {
    return output_set_aside(output->arena, path, error);
  }
  if (!successor) {
    LIST_PUSH(output->arena, output->removed, name);
  }
  return text_equal(name, RESULTS_FILE_NAME) || unlink(path) == 0 ||
         GIVE_UP(error, "cannot remove %s: %s", path, strerror(errno));
}

static bool replace_manifest(const Output *output, const Manifest *coming, Error *error) {
  FILE *const file = file_create(output->staging, STAGED_MANIFEST, error);
  if (file) {
    manifest_write(file, &output->made, coming);
  }
  return file && file_finish(file, MANIFEST, error) &&
         move(staged(output, STAGED_MANIFEST), published(output, MANIFEST), error);
}

static bool move_in(const Output *output, const char *name, Error *error) {
  return move(staged(output, name), published(output, name), error);
}

/* The order matters. Wherever a crash falls, the manifest covers every file of this program's, the
   results file is whole, and the files beside it are made from it. */
bool output_publish(Output *output, const Basis *basis, bool are_own, Error *error) {
  const Manifest coming = list_staged(output, basis);
  const MadeFile *const results = manifest_find(&coming, RESULTS_FILE_NAME);
  bool is_fine = replace_manifest(output, &coming, error);
  for (size_t i = 0; i < output->made.files.count && is_fine && are_own; i++) {
    const MadeFile *const file = &output->made.files.items[i];
    is_fine = is_current(file, basis) || manifest_find(&coming, file->name) ||
              text_equal(file->name, RESULTS_FILE_NAME) || vacate(output, file->name, NULL, error);
  }
  for (size_t i = 0; i < coming.files.count && is_fine; i++) {
    const MadeFile *const file = &coming.files.items[i];
    is_fine = file == results || vacate(output, file->name, file, error);
  }
  if (results) {
    thin_spare_lender(output->arena, output_journal_folder(output->arena, output->folder),
                      published(output, RESULTS_FILE_NAME));
  }
  is_fine = is_fine && (!results || (vacate(output, results->name, results, error) &&
                                     move_in(output, results->name, error)));
  for (size_t i = 0; i < coming.files.count && is_fine; i++) {
    const MadeFile *const file = &coming.files.items[i];
    is_fine = file == results || move_in(output, file->name, error);
  }
  return is_fine;
}
