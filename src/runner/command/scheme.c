#include "runner/command/scheme.h"

#include "runner/command/program.h"
#include "study/user_scheme_kinds.h"

static const char *objection(const Scheme *scheme, const Model *model) {
  (void)scheme;
  return model->mesh ? "a program's nodes cannot be matched with a solid's; give it a study of its "
                       "own, with type = command"
                     : NULL;
}

static Hash hash_program(Hash hash, const Scheme *scheme) {
  const Program *const program = scheme->coefficients;
  return hash_bytes(hash, &program->hash, sizeof program->hash);
}

static bool passes_on(const Scheme *scheme, const char *key) {
  const Program *const program = scheme->coefficients;
  return vocabulary_has_used(program->vocabulary, key);
}

const Family COMMAND_FAMILY = {.name = "command",
                               .handles = ~0U,
                               .objection = objection,
                               .hash = hash_program,
                               .passes_on = passes_on};

bool command_scheme_read(const SchemeSection *from) {
  static const char *const OF_NO_USE[] = {"errors", "exact", "index"};
  const Context *const context = from->context;
  Settings columns;
  if (!section_read(from->arena, context->columns, COLUMNS_SECTIONS->keys, context, &columns, NULL,
                    from->error)) {
    return false;
  }
  for (size_t i = 0; i < COUNT(OF_NO_USE); i++) {
    const Value *const value = setting(&columns, OF_NO_USE[i]);
    if (value->is_given) {
      return REFUSE(from->error, value->place,
                    "%s is for type = command; here the model says what the columns are measured "
                    "against",
                    OF_NO_USE[i]);
    }
  }
  TextList keys = {0};
  keys_add_names(from->arena, context->model_keys, &keys);
  Program *const program = NEW(from->arena, Program, 1);
  from->scheme->family = &COMMAND_FAMILY;
  from->scheme->coefficients = program;
  return program_read(from->arena, from->settings, &columns, &keys, program, from->error);
}
