/* sweep list [TOPIC] */
#include "cli/commands.h"

#include "cli/reference.h"
#include "fem/material.h"
#include "scheme/scheme.h"
#include "study/names.h"

#include <stdio.h>

static void print_schemes(void) {
  Arena arena = {0};
  printf("%-24s %-5s %-20s %-38s %s\n", "scheme", "order", "family", "properties", "source");
  for (size_t i = 0; scheme_at(i); i++) {
    const Scheme *const scheme = scheme_at(i);
    printf("%-24s %-5u %-20s %-38s %s\n", scheme->name, scheme->order, scheme_family_name(scheme),
           scheme_describe_properties(&arena, scheme), scheme->source);
  }
  arena_free(&arena);
}

static void print_models(void) {
  printf("%-24s %s\n", "model", "what it is");
  for (size_t i = 0; model_type_at(i); i++) {
    printf("%-24s %s\n", model_type_at(i)->name, model_type_at(i)->help);
  }
}

static void print_materials(void) {
  printf("%-24s %s\n", "material", "what it is");
  for (size_t i = 0; material_at(i); i++) {
    printf("%-24s %s\n", material_at(i)->name, material_at(i)->help);
  }
}

static void print_catalogue(void) {
  print_schemes();
  putchar('\n');
  print_models();
  putchar('\n');
  print_materials();
  puts("\n`sweep list keys` lists the keys of a study file.");
}

static const struct {
  const char *name;
  void (*print)(void);
} TOPICS[] = {
    {"schemes", print_schemes},
    {"models", print_models},
    {"materials", print_materials},
    {"keys", reference_print_text},
    {"markdown", reference_print_markdown},
    {"man", reference_print_man_page},
};

ExitCode command_list(const char *topic, Error *error) {
  if (!topic) {
    print_catalogue();
    return EXIT_FINE;
  }
  const char *names[COUNT(TOPICS)];
  for (size_t i = 0; i < COUNT(TOPICS); i++) {
    names[i] = TOPICS[i].name;
  }
  size_t position = 0;
  if (!name_find("topic", topic, &(TextList){.items = names, .count = COUNT(names)}, (Place){0},
                 &position, error)) {
    return error->code;
  }
  TOPICS[position].print();
  return EXIT_FINE;
}
