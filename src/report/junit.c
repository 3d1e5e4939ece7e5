#include "report/junit.h"

#include "base/results.h"
#include "report/escape.h"

static void write_attribute(FILE *file, const char *name, const char *value) {
  fprintf(file, " %s=\"", name);
  escape_xml(file, value);
  fputc('"', file);
}

static void write_case(FILE *file, const Table *expectations, size_t row) {
  static const char *const DETAILS[] = {"place", "measured", "reason", "repeat"};
  fputs("    <testcase", file);
  write_attribute(file, "classname", table_text(expectations, "place", row));
  write_attribute(file, "name", table_text(expectations, "expectation", row));
  if (results_expectation_holds(expectations, row)) {
    fputs("/>\n", file);
    return;
  }
  fputs(">\n      <failure", file);
  write_attribute(file, "message", table_text(expectations, "reason", row));
  fputc('>', file);
  for (size_t i = 0; i < COUNT(DETAILS); i++) {
    fprintf(file, "%s: ", DETAILS[i]);
    escape_xml(file, table_text(expectations, DETAILS[i], row));
    fputc('\n', file);
  }
  fputs("</failure>\n    </testcase>\n", file);
}

static void write_suite(FILE *file, const Results *results) {
  const Table *const study = results_find(results, "study");
  const Table *const expectations = results_find(results, "expectations");
  const size_t count = expectations ? expectations->row_count : 0;
  const char *const title = table_text(study, "title", 0), *const path =
                                                               table_text(study, "path", 0);

  fputs("  <testsuite", file);
  write_attribute(file, "name", title[0] ? title : path);
  write_attribute(file, "file", path);
  fprintf(file, " tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n", count,
          results_unmet_count(results));
  for (size_t row = 0; row < count; row++) {
    write_case(file, expectations, row);
  }
  fputs("  </testsuite>\n", file);
}

void junit_write(FILE *file, const Results *studies, size_t count) {
  fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", file);
  for (size_t i = 0; i < count; i++) {
    write_suite(file, &studies[i]);
  }
  fputs("</testsuites>\n", file);
}
