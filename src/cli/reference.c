#include "cli/reference.h"

#include "cli/options.h"
#include "model/model.h"
#include "study/keys.h"
#include "study/numbers.h"

#include "config.h"

#include <string.h>

typedef struct {
  void (*heading)(const char *title, const char *help);
  void (*key)(const Key *key, const char *values, const char *fallback);
} Form;

static const char *describe_values(Arena *arena, const Key *key) {
  static const char *const TYPES[] = {[KEY_NUMBER] = "number",   [KEY_INTEGER] = "whole number",
                                      [KEY_NUMBERS] = "numbers", [KEY_FLAG] = "yes, no",
                                      [KEY_CHOICE] = "",         [KEY_CHOICES] = "any of ",
                                      [KEY_TEXT] = "text",       [KEY_WORDS] = "list",
                                      [KEY_MESH] = "box or file"};
  const char *const range = numbers_describe_range(arena, key);
  const char *text = text_format(arena, "%s%s%s", TYPES[key->type], range[0] ? ", " : "", range);
  for (size_t i = 0; key->choice && key->choice(i); i++) {
    text = text_format(arena, "%s%s%s", text, i > 0 ? ", " : "", key->choice(i));
  }
  return text;
}

static void print_table(Arena *arena, const Form *form, const char *title, const char *help,
                        const Key *keys) {
  form->heading(title, help);
  for (const Key *key = keys; key->name; key++) {
    form->key(key, describe_values(arena, key),
              key->is_required ? "required"
              : key->fallback  ? text_format(arena, "default %s", key->fallback)
                               : "optional");
  }
}

static void print_section(Arena *arena, const Form *form, const SectionType *section) {
  static const char *const NAMINGS[] = {
      [NAMED_NEVER] = "", [NAMED_OPTIONALLY] = " [NAME]", [NAMED_ALWAYS] = " NAME"};
  print_table(arena, form, text_format(arena, "[%s%s]", section->kind, NAMINGS[section->naming]),
              section->help, section->keys);
}

static void print_keys(const Form *form) {
  Arena arena = {0};
  for (const SectionType *section = SECTIONS; section->kind; section++) {
    print_section(&arena, form, section);
    for (size_t i = 0; section->keys == MODEL_KEYS && model_type_at(i); i++) {
      const ModelType *const type = model_type_at(i);
      print_table(&arena, form, text_format(&arena, "[model] type = %s", type->name), type->help,
                  type->keys);
      for (const SectionType *own = type->sections; own && own->kind; own++) {
        print_section(&arena, form, own);
      }
    }
  }
  arena_free(&arena);
}

static void text_heading(const char *title, const char *help) {
  printf("\n%s: %s\n", title, help);
}

static void text_key(const Key *key, const char *values, const char *fallback) {
  printf("  %-18s %s\n  %-18s (%s; %s)\n", key->name, key->help, "", values, fallback);
}

void reference_print_text(void) {
  puts("The sections and keys of a study file");
  print_keys(&(Form){text_heading, text_key});
}

/* Outside backquotes, Markdown's signs stand for themselves. A bar never ends a cell. */
static void print_markdown(const char *text) {
  for (bool is_code = false; *text; text++) {
    is_code ^= *text == '`';
    printf("%s%c", *text == '|' || (!is_code && strchr("*<\\", *text)) ? "\\" : "", *text);
  }
}

static void markdown_heading(const char *title, const char *help) {
  printf("\n## `%s`\n\n", title);
  print_markdown(help);
  puts("\n\n| Key | Values | If left out | Meaning |\n|---|---|---|---|");
}

static void markdown_key(const Key *key, const char *values, const char *fallback) {
  printf("| `%s` | %s | %s | ", key->name, values, fallback);
  print_markdown(key->help);
  puts(" |");
}

void reference_print_markdown(void) {
  puts("# Keys\n\nEvery section and key of a [study file](study-file.md). `make manual` "
       "writes this page\nfrom the program's own declarations, as `sweep list keys` prints them.");
  print_keys(&(Form){markdown_heading, markdown_key});
}

/* One line of text after a request. No sign in it has a meaning to roff. */
static void print_roff(const char *request, const char *text) {
  printf("%s\\&", request);
  for (; *text; text++) {
    const char *const escape = *text == '\\'   ? "\\e"
                               : *text == '-'  ? "\\-"
                               : *text == '"'  ? "\\(dq"
                               : *text == '\'' ? "\\(aq"
                               : *text == '`'  ? "\\(ga"
                               : *text == '^'  ? "\\(ha"
                                               : NULL;
    fputs(escape ? escape : (char[]){*text, '\0'}, stdout);
  }
  putchar('\n');
}

static void print_roff_item(const char *term, const char *meaning) {
  print_roff(".TP\n.B ", term);
  print_roff("", meaning);
}

static void man_heading(const char *title, const char *help) {
  print_roff(".SS ", title);
  print_roff("", help);
}

static void man_key(const Key *key, const char *values, const char *fallback) {
  print_roff_item(key->name, key->help);
  printf("(%s; %s)\n", values, fallback);
}

void reference_print_man_page(void) {
  Arena arena = {0};
  puts(".TH SWEEP 1 \"\" \"" PACKAGE_STRING "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n"
       "sweep \\- measure the order and the cost of time integrators\n.SH SYNOPSIS");
  for (const CommandSpec *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
    print_roff_item(text_format(&arena, "sweep %s", options_usage(&arena, command)), command->help);
  }
  puts(".SH DESCRIPTION\nRuns time integrators on a mechanical system over ladders of step sizes, "
       "measures their\n"
       "errors against a reference, and says whether each measured order can be trusted.\n"
       "Each finished run is kept at once, so the same command resumes a study that was stopped,\n"
       "and an edited study computes only what has changed.\n.SH OPTIONS");
  for (const OptionSpec *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++) {
    print_roff_item(text_format(&arena, "%s--%s %s",
                                option->letter ? text_format(&arena, "-%c, ", option->letter) : "",
                                option->name, option->argument ? option->argument : ""),
                    option->help);
  }
  puts(".SH EXIT STATUS");
  for (size_t code = 0; code < COUNT(EXIT_MEANINGS); code++) {
    print_roff_item(text_format(&arena, "%zu", code), EXIT_MEANINGS[code]);
  }
  puts(".SH STUDY FILE\nA study is a UTF\\-8 file of [sections] with lines of the form key = "
       "value.\n"
       "Lists have commas, a number may be an expression such as 2*pi, and A .. B is the ladder\n"
       "from A to B by factors of two. A comment starts with # or ;.");
  print_keys(&(Form){man_heading, man_key});
  puts(".SH ENVIRONMENT");
  print_roff_item("OMP_NUM_THREADS", "the default of --jobs");
  print_roff_item("SWEEP_INSTRUCTIONS",
                  "baseline or avx2: use no newer vector instructions than these");
  print_roff_item("SWEEP_INTERPRET", "if set, formulas get no machine code, and no ensembles");
  print_roff_item("CC", "the compiler of schemes in C; by default cc");
  print_roff_item("XDG_CACHE_HOME",
                  "compiled schemes are kept in its folder sweep; by default ~/.cache");
  puts(".SH FILES");
  print_roff_item("results/STUDY/results.h5",
                  "all results; the tables, figures and report.html beside it are drawn from it");
  print_roff_item("results/STUDY/.sweep/",
                  "finished runs, for resuming and reuse, and the list of the files made");
  puts(".SH EXAMPLE\n.nf\nsweep init pendulum > study.ini\nsweep study.ini\n.fi");
  arena_free(&arena);
}
