#include "cli/results_basis.h"

#include "cli/origin.h"
#include "store/results_file.h"

static void hash_tables(Arena *arena, const Results *results, Basis *basis) {
  basis->checksums = NEW(arena, uint64_t, results->tables.count);
  for (size_t i = 0; i < results->tables.count; i++) {
    const Table *const table = results->tables.items[i];
    const bool has_numbers =
        !text_equal(table->name, "study") && !text_equal(table->name, "expectations");
    Hash checksum = {0};
    for (size_t k = 0; k < table->columns.count; k++) {
      const Column *const column = table->columns.items[k];
      Hash *const part = text_equal(column->name, "seconds") ? &basis->times : &basis->common;
      Hash both[] = {checksum, *part};
      results_hash_column(both, has_numbers ? 2 : 1, column, table->row_count);
      checksum = both[0];
      *part = both[1];
    }
    basis->checksums[i] = checksum.low;
  }
}

static Hash hash_section(Hash hash, const Section *section) {
  for (size_t i = 0; i < section->entries.count; i++) {
    hash =
        hash_text(hash_text(hash, section->entries.items[i].key), section->entries.items[i].text);
  }
  return hash;
}

/* A default figure has no section. */
static Hash hash_figure(const Ini *ini, const Figure *figure) {
  Hash hash = {0};
  for (size_t i = 0; i < ini->sections.count && !figure->is_default; i++) {
    const Section *const section = &ini->sections.items[i];
    if (section->place.line == figure->place.line &&
        text_equal(section->place.file, figure->place.file)) {
      hash = hash_section(hash, section);
    }
  }
  return hash;
}

static Styling *styling_for(Arena *arena, Basis *basis, const char *stem) {
  for (size_t i = 0; i < basis->stylings.count; i++) {
    if (text_equal(basis->stylings.items[i].stem, stem)) {
      return &basis->stylings.items[i];
    }
  }
  LIST_PUSH(arena, basis->stylings, (Styling){.stem = stem});
  return &basis->stylings.items[basis->stylings.count - 1];
}

Basis results_basis(Arena *arena, const Results *results, const Presentation *drawn) {
  Basis basis = {0};
  hash_tables(arena, results, &basis);

  /* The study was checked when it was read. */
  const Table *const study = results_find(results, "study");
  const StudySource source = origin_source(arena, study);
  Presentation stored = {0};
  Ini ini = {0};
  Error ignored;
  study_read_presentation(arena, &source, &stored, &ignored);
  ini_parse(arena, source.path, source.text, &ini, &ignored);
  for (size_t i = 0; i < source.overrides.count; i++) {
    ini_override(arena, &ini, source.overrides.items[i], &ignored);
  }
  const Section labels = ini_find(&ini, "labels", (Place){0});
  basis.common = hash_section(hash_text(basis.common, table_text(study, "title", 0)), &labels);

  for (size_t i = 0; i < stored.figures.count; i++) {
    const Figure *const figure = &stored.figures.items[i];
    styling_for(arena, &basis, figure->name)->settings = hash_figure(&ini, figure);
  }
  for (size_t i = 0; i < drawn->figures.count; i++) {
    const Figure *const figure = &drawn->figures.items[i];
    styling_for(arena, &basis, figure->name)->shows_times = figure_may_show_times(figure);
  }
  return basis;
}
