#include "study/user_scheme.h"

#include "study/user_scheme_kinds.h"

typedef struct {
  const char *name;
  SchemeReader *read;
  const char *keys[4]; /* besides `family` and `order` */
  size_t required_count;
  bool sees_constants; /* any of them, and not only those that its section names */
} Kind;

/* Only the runner of programs knows what such a section means. */
static bool read_command(const SchemeSection *from) {
  SchemeReader *const read = from->context->read_command;
  return read ? read(from) : REFUSE(from->error, from->section->place, "no program can run here");
}

static const Kind KINDS[] = {
    {"runge_kutta", user_scheme_runge_kutta, {"a", "b", "c"}, 2, false},
    {"splitting", user_scheme_splitting, {"kick", "drift"}, 2, false},
    {"bdf", user_scheme_bdf, {"order", "start"}, 1, false},
    {"newmark", user_scheme_newmark, {"beta", "gamma"}, 0, false},
    {"generalized_alpha",
     user_scheme_generalized_alpha,
     {"rho_inf", "alpha_m", "alpha_f"},
     0,
     false},
    {"c", user_scheme_c, {"source"}, 1, true},
    {"command", read_command, {"run", "inputs", "template", "output"}, 1, true},
};

static const char *kind_name(size_t position) {
  return position < COUNT(KINDS) ? KINDS[position].name : NULL;
}

#define COEFFICIENTS KEY_NUMBERS, RANGE_CLOSED, -1e6, 1e6

const Key SCHEME_KEYS[] = {
    {"family", KEY_CHOICE, .choice = kind_name, .is_required = true,
     .help = "the loop that runs the scheme"},
    {"order", KEY_INTEGER, RANGE_CLOSED, 1, 20,
     .help = "the order claimed, worked out if left out; for bdf, which formula"},
    {"a", COEFFICIENTS, .help = "runge_kutta: the whole matrix, row by row"},
    {"b", COEFFICIENTS, .help = "runge_kutta: the weights"},
    {"c", COEFFICIENTS, .help = "runge_kutta: the stages' times; the sums of the rows if left out"},
    {"kick", COEFFICIENTS, .help = "splitting: applied as kick 1, drift 1, kick 2, ..."},
    {"drift", COEFFICIENTS, .help = "splitting: as many as there are kicks, or one fewer"},
    {"start", KEY_TEXT,
     .help = "bdf: the built-in scheme that takes the first steps; by default one that keeps the "
             "order"},
    {"beta", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = "1/4",
     .help = "newmark: the new acceleration's weight in the position"},
    {"gamma", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = "1/2",
     .help = "newmark: the new acceleration's weight in the velocity"},
    {"rho_inf", KEY_NUMBER, RANGE_CLOSED, 0, 1, .fallback = "0.8",
     .help = "generalized_alpha: the spectral radius at infinite frequency"},
    {"alpha_m", KEY_NUMBER, RANGE_OPEN_AT_TOP, -10, 1,
     .help = "generalized_alpha, in place of rho_inf: the old step's weight in the inertia; 0 if "
             "only alpha_f is given"},
    {"alpha_f", KEY_NUMBER, RANGE_OPEN_AT_TOP, -10, 1,
     .help = "generalized_alpha, in place of rho_inf: the old step's weight in the force; 0 if "
             "only alpha_m is given"},
    {"source", KEY_TEXT, .help = "c: the file that defines sweep_step; `sweep init c` prints one"},
    {"run", KEY_TEXT, .help = "command: the program and its arguments, with {placeholders}"},
    {"inputs", KEY_WORDS, .help = "command: the files that its results depend on"},
    {"template", KEY_WORDS,
     .help = "command: files that are copied for each run, with their placeholders filled in"},
    {"output", KEY_TEXT, .help = "command: the file to read in place of standard output"},
    {0},
};

static bool check_keys(const SchemeSection *from, const Kind *kind) {
  size_t count = 0;
  while (count < COUNT(kind->keys) && kind->keys[count]) {
    count++;
  }
  for (size_t v = 0; v < from->settings->count; v++) {
    const Value *const value = &from->settings->values[v];
    const char *const name = value->key->name;
    size_t place = 0;
    while (place < count && !text_equal(kind->keys[place], name)) {
      place++;
    }
    if (!value->is_given && place < kind->required_count) {
      return REFUSE(from->error, value->place, "a scheme of family %s needs the key %s", kind->name,
                    name);
    }
    if (value->is_given && place == count && !text_equal(name, "family") &&
        !text_equal(name, "order")) {
      return REFUSE(from->error, value->place, "family %s has no key %s; its keys are %s",
                    kind->name, name, text_join(from->arena, kind->keys, count, ", "));
    }
  }
  return true;
}

static bool sees_constants(const Entry *entry) {
  for (const Kind *kind = KINDS; kind < KINDS + COUNT(KINDS); kind++) {
    if (text_names(entry->key, "family") && text_names(entry->text, kind->name)) {
      return kind->sees_constants;
    }
  }
  return false;
}

Hash user_scheme_hash(Hash hash, const Section *section, const Constants *constants) {
  const Scope present = constants_scope(constants);
  for (size_t i = 0; i < section->entries.count; i++) {
    const Entry *const entry = &section->entries.items[i];
    hash = constants_hash_in(constants, hash, entry->text);
    for (size_t k = 0; k < present.constant_count && sees_constants(entry); k++) {
      hash = hash_number(hash, present.constants[k].value);
    }
  }
  return hash;
}

bool user_scheme_read(Arena *arena, const Section *section, const Context *context, Scheme *scheme,
                      Error *error) {
  Settings *const settings = NEW(arena, Settings, 1);
  if (!section_read(arena, section, SCHEME_KEYS, context, settings, NULL, error)) {
    return false;
  }
  *scheme = (Scheme){.name = section->name,
                     .source = "the study file",
                     .order = (unsigned)setting(settings, "order")->number,
                     .soundness = COEFFICIENTS_UNKNOWN};
  const SchemeSection from = {arena, section, context, settings, scheme, error};
  const Kind *const kind = &KINDS[(size_t)setting(settings, "family")->number];
  if (!check_keys(&from, kind)) {
    return false;
  }
  if (kind->sees_constants) {
    settings->scope = context->constants;
    settings->scope.constants = arena_copy(arena, context->constants.constants,
                                           context->constants.constant_count, sizeof(Constant));
  }
  return kind->read(&from);
}
