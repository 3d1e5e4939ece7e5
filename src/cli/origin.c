#include "config.h"

#include "cli/origin.h"

#include "base/input_limits.h"
#include "base/row.h"
#include "linalg/instructions.h"
#include "results/conclude.h"
#include "runner/command/scheme.h"

#include <gnu/libc-version.h>
#include <gsl/gsl_version.h>
#include <inttypes.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

bool origin_load_study(Arena *arena, const char *path, const TextList *overrides, Study *study,
                       Error *error) {
  StudySource source = {.path = path, .overrides = *overrides, .read_command = command_scheme_read};
  if (text_ends_with(path, ".h5")) {
    return REFUSE(error, ((Place){path, 0}),
                  "this is no study file; for results, use `sweep report`");
  }
  return file_read(arena, path, LIMIT_STUDY_BYTES, (Place){0}, &source.text, error) &&
         study_read(arena, &source, study, error) && results_check_study(study, error);
}

/* The linker's --build-id puts a digest of the whole program among its notes. */
static int hash_notes(struct dl_phdr_info *program, size_t size, void *context) {
  (void)size;
  Hash *const hash = context;
  for (size_t i = 0; i < program->dlpi_phnum; i++) {
    const ElfW(Phdr) *const segment = &program->dlpi_phdr[i];
    if (segment->p_type == PT_NOTE) {
      /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers */
      const void *const notes = (const void *)(program->dlpi_addr + segment->p_vaddr);
      *hash = hash_bytes(*hash, notes, segment->p_memsz);
    }
  }
  return 1; /* the program comes first, and its libraries are not wanted */
}

static Hash program_hash(void) {
  Hash hash = {0};
  dl_iterate_phdr(hash_notes, &hash);
  return hash;
}

/* The C library picks its sin, exp and pow by what the processor has, less what is tuned off. */
static Hash hash_libm(Hash hash) {
  const char *const tunables = getenv("GLIBC_TUNABLES");
  hash = hash_text(hash_text(hash, gnu_get_libc_version()), tunables ? tunables : "");
#ifdef __x86_64__
  const bool features[] = {__builtin_cpu_supports("avx"), __builtin_cpu_supports("avx2"),
                           __builtin_cpu_supports("fma"), __builtin_cpu_supports("fma4")};
  hash = hash_bytes(hash, features, sizeof features);
#endif
  return hash;
}

Hash origin_build(void) {
  const Hash hash = hash_text(hash_text(program_hash(), gsl_version), instruction_set_name());
  return hash_libm(hash);
}

Table *origin_table(Arena *arena, const Study *study) {
  const StudySource *const source = &study->source;
  struct utsname system = {0};
  uname(&system);
  Table *const table = table_create(arena, "study", 1);
  Row row = row_at(arena, table, 0);
  put_text(&row, "title", study->presentation.title);
  put_text(&row, "path", source->path);
  put_text(&row, "text", source->text.data);
  put_text(&row, "overrides",
           text_join(arena, source->overrides.items, source->overrides.count, "\n"));
  put_text(&row, "version", PACKAGE_VERSION);
  put_text(&row, "build",
           text_format(arena, "%016" PRIx64 ", compiler %s, GSL %s", program_hash().low,
                       __VERSION__, gsl_version));
  put_text(&row, "machine",
           text_format(arena, "%s: %s %s, %s, %s", system.nodename, system.sysname, system.release,
                       system.machine, instruction_set_name()));
  return table;
}

StudySource origin_source(Arena *arena, const Table *table) {
  const char *const text = table_text(table, "text", 0);
  return (StudySource){.path = table_text(table, "path", 0),
                       .text = {text, strlen(text)},
                       .overrides = text_lines(arena, table_text(table, "overrides", 0))};
}
