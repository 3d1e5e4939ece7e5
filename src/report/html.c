#include "report/html.h"

#include "report/escape.h"
#include "report/labels.h"
#include "report/probe_text.h"
#include "report/report.h"
#include "report/sheet.h"

#include <resolv.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 300 };

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<style>\n"
    "body { font: 16px/1.45 system-ui, sans-serif; color: #1b1b1b; background: #fff;\n"
    "  max-width: 70rem; margin: 0 auto; padding: 1rem 1rem 3rem; }\n"
    "h1, p, dd, figcaption, .remark { overflow-wrap: anywhere; }\n"
    "h1 { font-size: 1.6rem; line-height: 1.2; }\n"
    "h2 { font-size: 1.25rem; margin-top: 2.2rem; border-bottom: 1px solid #ccc; }\n"
    "h3 { font-size: 1rem; margin: 1.4rem 0 .4rem; }\n"
    ".scroll, pre { overflow-x: auto; }\n"
    "@media screen { .scroll, pre { max-height: 38rem; } }\n"
    "table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }\n"
    "th, td { padding: .25rem .6rem; text-align: left; vertical-align: top; white-space: nowrap;\n"
    "  border-bottom: 1px solid #e2e2e2; }\n"
    "th { border-bottom-color: #777; position: sticky; top: 0; background: #fff; }\n"
    ".number { text-align: right; }\n"
    ".remark { white-space: normal; min-width: 10rem; }\n"
    "td[data-name=place] { white-space: normal; overflow-wrap: anywhere; min-width: 10rem; }\n"
    "td[data-name=reason] { width: 35%; }\n"
    "td[data-name=repeat] { font-family: monospace; }\n"
    ".confirmed, .above, .exact { color: #00654a; font-weight: 600; }\n"
    ".inconclusive, .diverged { color: #8a5300; font-weight: 600; }\n"
    ".below, .failed { color: #b00020; font-weight: 600; }\n"
    ".figures { display: flex; flex-wrap: wrap; gap: 1.5rem; align-items: flex-start; }\n"
    "figure { margin: 0; max-width: 100%; }\n"
    "figure > svg, figure > img { display: block; width: 100%; height: auto; }\n"
    "figure > svg { pointer-events: none; } /* hides gnuplot's tooltips */\n"
    "figcaption, dt { color: #555; font-size: .9rem; }\n"
    "figcaption { width: 0; min-width: 100%; } /* wraps at the picture's width */\n"
    "dd { margin: 0 0 .5rem; white-space: pre-line; }\n"
    "pre { background: #f5f5f5; padding: .8rem; font-size: .85rem; }\n"
    "@media (max-width: 50rem) {\n"
    "  table, tbody { display: block; }\n"
    "  tr { display: flex; flex-wrap: wrap; padding: .4rem 0; border-top: 1px solid #ccc; }\n"
    "  tr:first-child, td:empty { display: none; }\n"
    "  td { border: 0; padding: 0 .9rem 0 0; white-space: normal; overflow-wrap: anywhere; }\n"
    "  td:first-child { font-weight: 600; }\n"
    "  td + td::before { content: attr(data-name) ' '; color: #666; font-weight: 400; }\n"
    "  td.remark { width: 100%; }\n"
    "}\n"
    "</style>\n";

static void write_element(FILE *file, const char *tag, const char *text) {
  fprintf(file, "<%s>", tag);
  escape_xml(file, text);
  fprintf(file, "</%s>\n", tag);
}

static void write_sheets(FILE *file, Arena *arena, const Results *results, const Wording *wording,
                         const char *heading, const SheetKind *kinds, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const Sheet sheet = sheet_create(arena, results, wording, kinds[i], MOST_ROWS);
    if (sheet.row_count > 0) {
      if (heading) {
        write_element(file, "h2", heading);
        heading = NULL;
      }
      sheet_write_html(file, &sheet);
    }
  }
}

static void write_picture(FILE *file, Arena *arena, const Picture *picture) {
  const Bytes content = picture->content;
  const char *const svg = strstr(content.data, "<svg");
  const char *const width = svg ? strstr(svg, "width=\"") : NULL;
  if (picture->is_animation) {
    const size_t room = 4 * (content.size / 3 + 1) + 1;
    char *const base64 = NEW(arena, char, room);
    b64_ntop((const unsigned char *)content.data, content.size, base64, room);
    fprintf(file, "<figure><img alt=\"Animation\" src=\"data:image/gif;base64,%s\">\n", base64);
  } else if (width) { /* a screen needs larger type than paper */
    fprintf(file, "<figure style=\"width: %.0fpx\">%s",
            1.6 * strtod(width + strlen("width=\""), NULL), svg);
  }
  fputs("<figcaption>", file);
  write_element(file, "strong", text_format(arena, "%s:", picture->name));
  escape_xml(file, picture->caption);
  fputs("</figcaption>\n</figure>\n", file);
}

static void write_source(FILE *file, const Table *study) {
  static const char *const FIELDS[][2] = {{"path", "Study file"},
                                          {"overrides", "Set on the command line"},
                                          {"version", "Version of sweep"},
                                          {"build", "Build"},
                                          {"machine", "Machine"}};
  write_element(file, "h2", "Study");
  write_element(file, "pre", table_text(study, "text", 0));
  write_element(file, "h2", "Provenance");
  fputs("<dl>\n", file);
  for (size_t i = 0; i < COUNT(FIELDS); i++) {
    if (table_text(study, FIELDS[i][0], 0)[0]) {
      write_element(file, "dt", FIELDS[i][1]);
      write_element(file, "dd", table_text(study, FIELDS[i][0], 0));
    }
  }
  fputs("</dl>\n", file);
}

bool html_write(const Results *results, const Presentation *presentation, const Pictures *pictures,
                const char *folder, Error *error) {
  static const SheetKind VERDICTS[] = {SHEET_FAILURES,    SHEET_ORDERS,    SHEET_QUANTITIES,
                                       SHEET_MESH_ORDERS, SHEET_STABILITY, SHEET_SCHEME_REMARKS};
  static const SheetKind TABLES[] = {SHEET_EXPECTATIONS, SHEET_RUNS, SHEET_REFERENCES, SHEET_MESHES,
                                     SHEET_SCHEMES};
  FILE *const file = file_create(folder, PAGE_NAME, error);
  if (!file) {
    return false;
  }
  Arena arena = {0};
  const Wording wording = labels_verbatim(&presentation->wording);
  const char *const title = presentation->title[0] ? presentation->title : "Results of sweep";
  fputs(HEAD, file);
  write_element(file, "title", title);
  fputs("</head>\n<body>\n", file);
  write_element(file, "h1", title);
  write_element(file, "p", sheet_headline(&arena, results));
  const TextList notes = sheet_mesh_notes(&arena, results);
  for (size_t i = 0; i < notes.count; i++) {
    write_element(file, "p", notes.items[i]);
  }
  write_sheets(file, &arena, results, &wording, "Verdicts", VERDICTS, COUNT(VERDICTS));
  const TextList probe = probe_text(&arena, results, &wording);
  if (probe.count > 0) {
    write_element(file, "p", text_join(&arena, probe.items, probe.count, " "));
  }
  fputs(PAGE_FIGURES_START, file);
  if (pictures->count > 0) {
    fputs("<h2>Figures</h2>\n<div class=\"figures\">\n", file);
    for (size_t i = 0; i < pictures->count; i++) {
      write_picture(file, &arena, &pictures->items[i]);
    }
    fputs("</div>\n", file);
  }
  fputs(PAGE_FIGURES_END, file);
  write_sheets(file, &arena, results, &wording, "Tables", TABLES, COUNT(TABLES));
  const Table *const study = results_find(results, "study");
  if (study) {
    write_source(file, study);
  }
  fputs("</body>\n</html>\n", file);
  arena_free(&arena);
  return file_finish(file, PAGE_NAME, error);
}
