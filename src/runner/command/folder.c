#include "runner/command/folder.h"

#include "base/disk.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only files are linked, and nothing is made twice, so no write of ours passes through a link into
   the user's own folder. Each function is false, with errno set, if it fails. */
typedef struct {
  Arena *arena;
  const char *study, *fresh; /* absolute paths */
  const char *output;        /* its path in the fresh folder, or "" */
} Folders;

/* A file from outside the study's folder goes by its last name. */
static char *place_for(const Folders *folders, const char *name) {
  while (text_starts_with(name, "./")) {
    name += 2;
  }
  return text_format(folders->arena, "%s/%s", folders->fresh,
                     path_stays_inside(name) ? name : basename(name));
}

static void make_parents(const Folders *folders, char *place) {
  for (char *at = place + strlen(folders->fresh); (at = strchr(at + 1, '/'));) {
    *at = '\0';
    mkdir(place, S_IRWXU);
    *at = '/';
  }
}

static bool write_template(const Folders *folders, const Template *template, const Run *run) {
  char *const place = place_for(folders, template->name);
  make_parents(folders, place);
  FILE *const file = fopen(place, "wxe");
  if (!file) {
    return false;
  }
  const bool is_written = fchmod(fileno(file), template->mode) == 0 &&
                          fputs(form_fill(folders->arena, &template->text, run), file) >= 0;
  return fclose(file) == 0 && is_written;
}

static bool link_input(const Folders *folders, const char *path, char *place, bool follows_link) {
  struct stat status;
  if ((follows_link ? stat(path, &status) : lstat(path, &status)) != 0) {
    return false;
  }
  make_parents(folders, place);
  if (!S_ISDIR(status.st_mode)) {
    return text_equal(place, folders->output) || symlink(path, place) == 0 || errno == EEXIST;
  }
  mkdir(place, S_IRWXU);
  const TextList names = disk_list(folders->arena, path);
  const char *const slash = text_ends_with(place, "/") ? "" : "/";
  bool is_linked = access(path, R_OK) == 0;
  for (size_t i = 0; is_linked && i < names.count; i++) {
    const char *const name = names.items[i];
    is_linked = link_input(folders, text_format(folders->arena, "%s/%s", path, name),
                           text_format(folders->arena, "%s%s%s", place, slash, name), false);
  }
  return is_linked;
}

/* A file that the command only names is copied, since the program may mean to write it. */
static bool copy_named(const Folders *folders, const char *name) {
  const char *const path = path_from(folders->arena, folders->study, name);
  char *const place = place_for(folders, name);
  struct stat status;
  if (!path_stays_inside(name) || text_equal(place, folders->output) || access(place, F_OK) == 0 ||
      stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
    return true;
  }
  make_parents(folders, place);
  const int from = open(path, O_RDONLY | O_CLOEXEC);
  const int to = open(place, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                      S_IRUSR | S_IWUSR | (status.st_mode & S_IXUSR));
  ssize_t copied = from >= 0 && to >= 0 ? 1 : -1;
  while (copied > 0) {
    copied = sendfile(to, from, NULL, 1 << 30);
  }
  const int cause = errno;
  close(from);
  close(to);
  errno = cause;
  return copied == 0;
}

/* Only the templates are in place yet. The program stays where it is, unless it is one of them, and
   so does a file above the study's folder. */
static void anchor_words(const Folders *folders, Call *call) {
  for (size_t i = 0; i < call->words.count; i++) {
    const char *const word = call->words.items[i];
    const char *const path = path_from(folders->arena, folders->study, word);
    const char *const place = place_for(folders, word);
    if (i == 0 ? strchr(word, '/') != NULL : !path_stays_inside(word) && access(path, F_OK) == 0) {
      const bool is_template = word[0] != '/' && disk_is_file(place);
      call->words.items[i] = is_template ? place : path;
    }
  }
}

/* Gives the name that could not be put there, or NULL. */
static const char *fill_folder(const Folders *folders, Call *call) {
  const Program *const program = call->program;
  for (size_t i = 0; i < program->templates.count; i++) {
    if (!write_template(folders, &program->templates.items[i], call->run)) {
      return program->templates.items[i].name;
    }
  }
  anchor_words(folders, call);
  for (size_t i = 0; i < call->inputs.count; i++) {
    const char *const name = call->inputs.items[i];
    if (!link_input(folders, path_from(folders->arena, folders->study, name),
                    place_for(folders, name), true)) {
      return name;
    }
  }
  const TextList names = call_names(folders->arena, call);
  for (size_t i = 0; i < names.count; i++) {
    if (!copy_named(folders, names.items[i])) {
      return names.items[i];
    }
  }
  return NULL;
}

const char *folder_create(Arena *arena, Call *call, const char **folder) {
  const char *const parent = disk_temporary_parent();
  *folder = disk_make_temporary(arena, parent);
  if (!*folder) {
    return text_format(arena, "cannot make a folder for the run in %s: %s; set TMPDIR", parent,
                       strerror(errno));
  }
  Folders folders = {arena, path_absolute(arena, call->program->folder), *folder, ""};
  if (!folders.study) {
    return text_format(arena, "cannot find %s: %s", call->program->folder, strerror(errno));
  }
  if (call->output) {
    char *const place = place_for(&folders, call->output);
    make_parents(&folders, place);
    folders.output = place;
  }
  process_hold_starts();
  const char *const missing = fill_folder(&folders, call);
  process_allow_starts();
  return missing
             ? text_format(arena, "cannot put %s in the run's folder: %s", missing, strerror(errno))
             : NULL;
}
