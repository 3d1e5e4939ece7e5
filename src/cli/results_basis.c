#include "cli/results_basis.h"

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

static Styling *styling_for(Arena *arena, Basis *basis, const char *stem) {
  for (size_t i = 0; i < basis->stylings.count; i++) {
    if (text_equal(basis->stylings.items[i].stem, stem)) {
      return &basis->stylings.items[i];
    }
  }
  LIST_PUSH(arena, basis->stylings, (Styling){.stem = stem});
  return &basis->stylings.items[basis->stylings.count - 1];
}

Basis results_basis(Arena *arena, const Results *results, const Presentation *stored,
                    const Presentation *drawn) {
  Basis basis = {0};
  hash_tables(arena, results, &basis);

  basis.common = hash_text(basis.common, table_text(results_find(results, "study"), "title", 0));
  for (size_t i = 0; i < stored->wording.labels.count; i++) {
    const NamedText *const label = &stored->wording.labels.items[i];
    basis.common = hash_text(hash_text(basis.common, label->name), label->text);
  }
  for (size_t i = 0; i < stored->figures.count; i++) {
    styling_for(arena, &basis, stored->figures.items[i].name)->settings =
        stored->figures.items[i].settings;
  }
  for (size_t i = 0; i < drawn->figures.count; i++) {
    const Figure *const figure = &drawn->figures.items[i];
    styling_for(arena, &basis, figure->name)->shows_times = figure_may_show_times(figure);
  }
  return basis;
}
