#include "cli/products.h"

#include "base/disk.h"
#include "base/file.h"
#include "cli/origin.h"
#include "cli/results_basis.h"
#include "report/report.h"
#include "report/xdmf.h"
#include "store/matrix_file.h"
#include "store/results_file.h"

#include <string.h>

typedef struct {
  Bytes whole;
  const char *figures, *after_figures; /* both NULL if the page could not be read */
} PageParts;

static PageParts read_page(Arena *arena, const char *path) {
  PageParts page = {0};
  Error ignored;
  if (path && file_read(arena, path, UINT32_MAX, (Place){0}, &page.whole, &ignored)) {
    const char *const start = strstr(page.whole.data, PAGE_FIGURES_START);
    page.after_figures = start ? strstr(start, PAGE_FIGURES_END) : NULL;
    page.figures = page.after_figures ? start + strlen(PAGE_FIGURES_START) : NULL;
  }
  return page;
}

/* A figure is current if its data file is. Its caption starts with its name. */
static bool shows_current_figure(const char *element, const Basis *basis, const Output *output) {
  const char *const caption = strstr(element, "<figcaption><strong>");
  if (!caption) {
    return false;
  }
  const char *const name = caption + strlen("<figcaption><strong>");
  return output_current_file(
      output, text_format(output->arena, "%.*s.dat", (int)strcspn(name, ":"), name), basis);
}

/* The page's section of figures without those that are outdated; "" if none is left. */
static const char *current_figures(const PageParts *page, const Basis *basis,
                                   const Output *output) {
  static const char START[] = "<figure", END[] = "</figure>\n";
  Arena *const arena = output->arena;
  const char *rest = text_copy(arena, page->figures, (size_t)(page->after_figures - page->figures));
  TextList pieces = {0};
  bool has_figure = false;
  for (const char *start, *end; (start = strstr(rest, START)) && (end = strstr(start, END));
       rest = end + strlen(END)) {
    const bool is_current = shows_current_figure(start, basis, output);
    LIST_PUSH(arena, pieces,
              text_copy(arena, rest, (size_t)((is_current ? end + strlen(END) : start) - rest)));
    has_figure |= is_current;
  }
  LIST_PUSH(arena, pieces, rest);
  return has_figure ? text_join(arena, pieces.items, pieces.count, "") : "";
}

static bool carry_figures_over(const Basis *basis, const Output *output, Error *error) {
  Arena *const arena = output->arena;
  const PageParts old = read_page(arena, output_current_file(output, PAGE_NAME, basis));
  const PageParts new = read_page(arena, path_from(arena, output->staging, PAGE_NAME));
  if (!old.figures || !new.figures) {
    return true;
  }
  FILE *const file = file_create(output->staging, PAGE_NAME, error);
  if (file) {
    fwrite(new.whole.data, 1, (size_t)(new.figures - new.whole.data), file);
    fputs(current_figures(&old, basis, output), file);
    fputs(new.after_figures, file);
  }
  return file && file_finish(file, PAGE_NAME, error);
}

/* A second try without figures tells whether anything else was at fault. */
static bool write_report(const Products *products, const Basis *basis, const Output *output,
                         Error *error) {
  const Results *const results = products->results;
  return (products->has_figures &&
          report_write(results, products->presentation, output->staging, true, error)) ||
         (report_write(results, products->presentation, output->staging, false, error) &&
          carry_figures_over(basis, output, error));
}

/* One thread makes all HDF5 calls. */
static bool write_data(const Products *products, const Basis *basis, const char *path,
                       const char *folder, Error *error) {
  const size_t frames = products->presentation->export_frames;
  return (!products->has_results_file ||
          results_file_write(products->results, basis->checksums, path, error)) &&
         (frames == 0 || xdmf_export(products->results, frames, folder, matrix_file_add, error));
}

bool products_stage(const Products *products, const Basis *basis, const Output *output,
                    Error *error) {
  const char *const path = path_from(output->arena, output->staging, RESULTS_FILE_NAME);
  Error data_error;
  bool has_data = false;
  bool has_report = false;
#pragma omp parallel
#pragma omp master
  {
#pragma omp task
    has_data = write_data(products, basis, path, output->staging, &data_error);

    /* A task of its own, so that waiting for its helpers is not waiting for the results file. */
#pragma omp task if (0)
    has_report = write_report(products, basis, output, error);
  }
  if (!has_data) {
    *error = data_error;
  }
  return has_data && has_report;
}

/* A figure may have been drawn in any format, and a PDF never repeats byte for byte. */
static TextList present_figure_files(const Output *output, const Presentation *presentation) {
  static const char *const SUFFIXES[] = {".gp",  ".dat", ".svg",     ".pdf",
                                         ".png", ".gif", "-tex.tex", "-tex.pdf"};
  TextList names = {0};
  for (size_t i = 0; i < presentation->figures.count * COUNT(SUFFIXES); i++) {
    const char *const name =
        text_format(output->arena, "%s%s", presentation->figures.items[i / COUNT(SUFFIXES)].name,
                    SUFFIXES[i % COUNT(SUFFIXES)]);
    if (disk_has(path_from(output->arena, output->folder, name))) {
      LIST_PUSH(output->arena, names, name);
    }
  }
  return names;
}

/* Equal results give equal bytes, so making all of it again shows what nobody has changed. */
void products_recognise(Output *output) {
  Arena arena = {0};
  Results results = {0};
  Presentation presentation = {0};
  Error ignored;
  if (results_file_read(&arena, path_from(&arena, output->folder, RESULTS_FILE_NAME), &results,
                        &ignored)) {
    const StudySource source = origin_source(&arena, results_find(&results, "study"));
    if (study_read_presentation(&arena, &source, &presentation, &ignored)) {
      const TextList figure_files = present_figure_files(output, &presentation);
      const Products products = {&results, &presentation, true, figure_files.count > 0};
      const Basis basis = results_basis(&arena, &results, &presentation, &presentation);
      products_stage(&products, &basis, output, &ignored);
      output_adopt(output, &basis, &figure_files);
    }
  }
  arena_free(&arena);
}
