#include "study/outline_read.h"

#include "base/input_limits.h"
#include "base/typography.h"
#include "study/swept_keys.h"

#include <ctype.h>
#include <string.h>

/* [sweep.fine] and [sweep_fine] mean [sweep fine]. Always false. */
static bool explain_joined_name(const Section *section, Error *error) {
  for (const SectionType *type = SECTIONS; type->kind; type++) {
    const size_t length = strlen(type->kind);
    if (type->naming != NAMED_NEVER && strncmp(section->kind, type->kind, length) == 0 &&
        ispunct((unsigned char)section->kind[length])) {
      return REFUSE(error, section->place, "a section's name follows a space, as in [%s NAME]",
                    type->kind);
    }
  }
  return false;
}

static bool check_headings(Arena *arena, const Ini *ini, Error *error) {
  TextList kinds = {0};
  section_add_kinds(arena, &kinds);
  for (size_t i = 0; i < ini->sections.count; i++) {
    const Section *const section = &ini->sections.items[i];
    size_t type = 0;
    if (!name_find("section", section->kind, &kinds, section->place, &type, error)) {
      return explain_joined_name(section, error);
    }
    const Naming naming = section_type_find(kinds.items[type])->naming;
    if (naming == NAMED_NEVER && section->name[0]) {
      return REFUSE(error, section->place, "this section takes no name; write [%s]", section->kind);
    }
    if (naming == NAMED_ALWAYS && !section->name[0]) {
      return REFUSE(error, section->place, "this section needs a name; write [%s NAME]",
                    section->kind);
    }
  }
  return true;
}

static bool read_text(Arena *arena, const StudySource *source, Ini *ini, Error *error) {
  if (!ini_parse(arena, source->path, source->text, ini, error)) {
    return false;
  }
  for (size_t i = 0; i < source->overrides.count; i++) {
    if (!ini_override(arena, ini, source->overrides.items[i], error)) {
      return false;
    }
  }
  if (ini->sections.count == 0) {
    return REFUSE(error, ((Place){source->path, 1}),
                  "the study is empty; `sweep init MODEL` prints one to start from");
  }
  return check_headings(arena, ini, error) && ini_check_overrides(arena, ini, error);
}

/* The keys of [model] are `type`, and then that type's own. */
static bool read_model_type(Arena *arena, Outline *outline, const Section *model,
                            const Entry ***entries, Error *error) {
  const Entry *const entry = ini_find_entry(model, "type");
  for (size_t i = 0; !entry && i < model->entries.count; i++) {
    const Entry *const other = &model->entries.items[i];
    if (text_names(other->key, "model") || text_nearest(other->key, &MODEL_KEYS->name, 1)) {
      return REFUSE(error, other->place, "unknown key `%s`; did you mean `type`?", other->key);
    }
  }
  Value type;
  if (!(entry ? value_read(arena, MODEL_KEYS, entry, &outline->context, &type, error)
              : value_read_fallback(arena, MODEL_KEYS, model, &outline->context, &type, error))) {
    return false;
  }
  outline->type = model_type_at((size_t)type.number);
  outline->context.model_keys = outline->type->keys;
  const size_t count = keys_count(outline->type->keys);
  Key *const keys = NEW(arena, Key, count + 2);
  memcpy(keys, outline->type->keys, count * sizeof *keys);
  keys[count] = MODEL_KEYS[0];
  for (const Key *key = outline->type->keys; key->name; key++) {
    outline->context.mesh_key = text_equal(key->name, "mesh") ? key : outline->context.mesh_key;
  }
  return section_match(arena, model, keys, &outline->context, entries, NULL, error);
}

/* Gives the position of the first slot that it adds. */
static size_t add_slots(Arena *arena, Outline *outline, const char *kind, const Key *keys,
                        size_t count, const Entry *const *entries) {
  const Section *const section = outline_section(arena, outline, kind);
  for (size_t i = 0; i < count; i++) {
    LIST_PUSH(arena, outline->slots,
              (Slot){&keys[i], section, entries ? entries[i] : NULL, .constant = HASH_ABSENT});
  }
  return outline->slots.count - count;
}

static bool read_study_section(Arena *arena, Outline *outline, const Entry *const *entries,
                               Error *error) {
  const Entry *const end_time = entries[STUDY_END_TIME];
  outline->title = entries[STUDY_TITLE] ? entries[STUDY_TITLE]->text : "";
  if (!end_time) {
    constants_forget_end_time(&outline->constants);
    return outline->type->passes_on ||
           keys_refuse_no_end_time(outline_section(arena, outline, "study")->place, error);
  }
  if (constants_vary_in(&outline->constants, end_time->text)) {
    constants_set_end_time(&outline->constants, NAN);
    return true;
  }
  Settings settings;
  if (!section_read(arena, outline_section(arena, outline, "study"), STUDY_KEYS, &outline->context,
                    &settings, NULL, error)) {
    return false;
  }
  outline->context.end_time = settings.values[STUDY_END_TIME].number;
  constants_set_end_time(&outline->constants, outline->context.end_time);
  return true;
}

static bool match(Arena *arena, const Outline *outline, const char *kind, const Key *keys,
                  const Entry ***entries, Error *error) {
  return section_match(arena, outline_section(arena, outline, kind), keys, &outline->context,
                       entries, NULL, error);
}

static bool lay_out_slots(Arena *arena, Outline *outline, const Entry *const *model, Error *error) {
  const Entry **study = NULL;
  const Entry **reference = NULL;
  const Entry **clock = NULL;
  if (!match(arena, outline, "study", STUDY_KEYS, &study, error) ||
      !read_study_section(arena, outline, study, error) ||
      !match(arena, outline, "reference", REFERENCE_KEYS, &reference, error) ||
      !match(arena, outline, "clock", CLOCK_KEYS, &clock, error)) {
    return false;
  }
  for (size_t i = 0; i < outline->constants.varying.count; i++) {
    const size_t position = outline->constants.varying.items[i];
    Definition *const definition = &outline->constants.definitions[position];
    definition->slot = outline->slots.count;
    LIST_PUSH(arena, outline->slots,
              (Slot){&definition->key,
                     .entry = definition->key.is_required ? NULL : definition->entry,
                     .constant = position});
  }
  const Key *const keys = outline->type->keys;
  outline->reference_scheme = reference[REFERENCE_KEY_SCHEME];
  outline->end_time_slot =
      add_slots(arena, outline, "study", &STUDY_KEYS[STUDY_END_TIME], 1, &study[STUDY_END_TIME]);
  outline->reference_dt_slot =
      add_slots(arena, outline, "reference", &REFERENCE_KEYS[REFERENCE_KEY_DT], 1,
                &reference[REFERENCE_KEY_DT]);
  outline->first_model_slot = add_slots(arena, outline, "model", keys, keys_count(keys), model);
  outline->scheme_slot = add_slots(arena, outline, "sweep", &SWEEP_KEYS[SWEEP_SCHEME], 1, NULL);
  outline->first_clock_slot =
      add_slots(arena, outline, "clock", CLOCK_KEYS, keys_count(CLOCK_KEYS), clock);
  outline->dt_slot = add_slots(arena, outline, "sweep", &SWEEP_KEYS[SWEEP_DT],
                               SWEEP_TOLERANCE - SWEEP_DT + 1, NULL);
  return true;
}

/* A command takes any name for a scheme. */
static void list_command_schemes(Arena *arena, Outline *outline) {
  HashIndex seen = {0};
  TextList *const names = &outline->context.schemes;
  for (size_t i = 0; i < outline->sweeps.count; i++) {
    const Entry *const entry = ini_find_entry(outline->sweeps.items[i].section, "scheme");
    for (size_t j = 0; entry && j < entry->items.count; j++) {
      const char *const name = entry->items.items[j];
      if (hash_index_append(arena, &seen, hash_text((Hash){0}, name))) {
        LIST_PUSH(arena, *names, name);
      }
    }
  }
}

static bool list_schemes(Arena *arena, Outline *outline, Error *error) {
  if (outline->type->passes_on) {
    list_command_schemes(arena, outline);
    return outline->user_schemes.count == 0 ||
           REFUSE(error, outline->user_schemes.items[0]->place,
                  "a command does its own stepping, so it cannot use [scheme]; remove the section");
  }
  for (size_t i = 0; i < outline->user_schemes.count; i++) {
    const Section *const section = outline->user_schemes.items[i];
    const char *const name = typography_plain(arena, section->name);
    if (scheme_find(name) || text_names_any(name, REFERENCE_WORDS, REFERENCE_NAMED)) {
      return REFUSE(error, section->place, "the name `%s` is taken; choose another", name);
    }
    if (i == LIMIT_NAMES) {
      return REFUSE(error, section->place, "this is past the limit of %d schemes", LIMIT_NAMES);
    }
    LIST_PUSH(arena, outline->context.schemes, name);
  }
  scheme_add_names(arena, &outline->context.schemes);
  return true;
}

static bool declares(const SectionType *types, const char *kind) {
  while (types && types->kind && !text_equal(types->kind, kind)) {
    types++;
  }
  return types && types->kind;
}

static bool has_command_scheme(const Outline *outline) {
  for (size_t i = 0; i < outline->user_schemes.count; i++) {
    const Entry *const family = ini_find_entry(outline->user_schemes.items[i], "family");
    if (family && text_names(family->text, "command")) {
      return true;
    }
  }
  return false;
}

static bool find_model_sections(Arena *arena, Outline *outline, Error *error) {
  for (size_t i = 0; i < outline->ini.sections.count; i++) {
    const Section *const section = &outline->ini.sections.items[i];
    if (declares(outline->type->sections, section->kind)) {
      LIST_PUSH(arena, outline->model_sections, section);
    } else if (!declares(SECTIONS, section->kind) &&
               !(text_equal(section->kind, "columns") && has_command_scheme(outline))) {
      return REFUSE(error, section->place, "a model of type %s has no [%s]; remove the section",
                    outline->type->name, section->kind);
    }
  }
  return true;
}

bool outline_read(Arena *arena, const StudySource *source, Outline *outline, Error *error) {
  *outline = (Outline){.path = source->path,
                       .context = {.folder = path_folder(arena, source->path),
                                   .read_command = source->read_command}};
  if (!read_text(arena, source, &outline->ini, error)) {
    return false;
  }
  for (size_t i = 0; i < outline->ini.sections.count; i++) {
    const Section *const section = &outline->ini.sections.items[i];
    if (text_equal(section->kind, "sweep")) {
      LIST_PUSH(arena, outline->sweeps, (Sweep){.section = section});
    } else if (text_equal(section->kind, "scheme")) {
      LIST_PUSH(arena, outline->user_schemes, section);
    }
  }
  outline->context.columns = outline_section(arena, outline, "columns");
  outline->observed = outline_section(arena, outline, "observe");
  const Entry **model = NULL;
  if (!read_model_type(arena, outline, outline_section(arena, outline, "model"), &model, error) ||
      !find_model_sections(arena, outline, error)) {
    return false;
  }
  const Section undeclared = swept_keys_undeclared(arena, outline);
  if (!constants_declare(arena, outline_section(arena, outline, "constants"), &undeclared,
                         &outline->constants, error)) {
    return false;
  }
  outline->context.constants = constants_scope(&outline->constants);
  constants_find_named(arena, &outline->constants, &outline->ini);
  return swept_keys_find(arena, outline, error) &&
         constants_evaluate(arena, &outline->constants, error) &&
         lay_out_slots(arena, outline, model, error) && swept_keys_attach(arena, outline, error) &&
         list_schemes(arena, outline, error);
}
