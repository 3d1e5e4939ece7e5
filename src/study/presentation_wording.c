#include "study/presentation_wording.h"

#include "base/columns.h"
#include "study/keys.h"
#include "study/presentation_plotted.h"

#include <string.h>

bool wording_check_math(const Wording *wording, const char *text, Place place, Error *error) {
  bool is_math = false, is_sound = true;
  size_t depth = 0;
  for (const char *at = text; wording->has_math && is_sound && at && *at; at++) {
    if (*at == '\\' && at[1] && (is_math || at[1] == '$')) {
      at++;
    } else if (*at == '$') {
      is_math = !is_math;
      is_sound = depth == 0 && !(is_math && at[1] == '$');
    } else if (is_math) {
      is_sound = !strchr("%#&", *at) && (*at != '}' || depth > 0);
      depth = depth + (*at == '{') - (*at == '}');
    }
  }
  return (is_sound && !is_math) ||
         REFUSE(error, place,
                "the mathematics in `%.60s` is broken; pair each $ and each brace, and write \\$, "
                "\\%%, \\# or \\& for the sign itself",
                text);
}

static bool mentions_any(const Entry *entry, const TextList *names) {
  bool mentions = false;
  for (size_t i = 0; !mentions && i < names->count; i++) {
    mentions = entry_mentions(entry, names->items[i]);
  }
  return mentions;
}

/* The constant, and those that are computed from it. */
static TextList with_dependants(Arena *arena, const Section *constants, const char *key) {
  TextList names = {0};
  LIST_PUSH(arena, names, key);
  for (size_t done = 0; done < names.count; done++) {
    for (size_t i = 0; i < constants->entries.count; i++) {
      const Entry *const entry = &constants->entries.items[i];
      if (entry_mentions(entry, names.items[done]) &&
          !text_is_among(entry->key, names.items, names.count)) {
        LIST_PUSH(arena, names, entry->key);
      }
    }
  }
  return names;
}

/* A template is not read here, so it may use any constant. */
static bool section_uses(const Section *section, const TextList *names) {
  bool uses = false;
  for (size_t i = 0; !uses && i < section->entries.count; i++) {
    const Entry *const entry = &section->entries.items[i];
    uses = text_names(entry->key, "template") || mentions_any(entry, names);
  }
  return uses;
}

/* None if anything else that a run depends on uses them too. */
static TextList sole_users(Arena *arena, const Ini *ini, const Context *context,
                           const TextList *names) {
  static const char *const PASSIVE[] = {"constants", "figure", "expect", "labels"};
  TextList schemes = {0};
  for (size_t i = 0; i < ini->sections.count; i++) {
    const Section *const section = &ini->sections.items[i];
    const Entry *const end_time = ini_find_entry(section, "end_time");
    const bool uses = text_equal(section->kind, "study")
                          ? end_time && mentions_any(end_time, names)
                          : !text_is_among(section->kind, PASSIVE, COUNT(PASSIVE)) &&
                                section_uses(section, names);
    if (uses && !text_equal(section->kind, "scheme")) {
      return (TextList){0};
    }
    const size_t position =
        text_find_name(section->name, context->schemes.items, context->schemes.count);
    if (uses && position < context->schemes.count) {
      LIST_PUSH(arena, schemes, context->schemes.items[position]);
    }
  }
  return schemes;
}

static TextList find_coordinates(const Ini *ini) {
  const Section model = ini_find(ini, "model", (Place){0});
  const Entry *const coordinates = ini_find_entry(&model, "coordinates");
  const Entry *const entry = coordinates ? coordinates : ini_find_entry(&model, "variables");
  return entry ? entry->items : (TextList){0};
}

/* What --set has taken out of a sweep still counts: a key or constant that it has fixed, and a
   scheme that no longer runs. */
static TextList find_names(Arena *arena, const Ini *ini, const Context *context) {
  static const char *const NAMING[] = {"constants", "observe", "sweep"};
  TextList names = {0};
  LIST_PUSH(arena, names, "reference");
  plotted_add_names(arena, &names);
  keys_add_names(arena, context->model_keys, &names);
  const TextList lists[] = {context->schemes, context->swept, find_coordinates(ini)};
  for (size_t i = 0; i < COUNT(lists); i++) {
    for (size_t k = 0; k < lists[i].count; k++) {
      LIST_PUSH(arena, names, lists[i].items[k]);
    }
  }
  for (size_t i = 0; i < ini->sections.count; i++) {
    const Section *const section = &ini->sections.items[i];
    const bool is_naming = text_is_among(section->kind, NAMING, COUNT(NAMING));
    for (size_t k = 0; is_naming && k < section->entries.count; k++) {
      LIST_PUSH(arena, names, section->entries.items[k].key);
    }
  }
  return names;
}

bool wording_check_name(Arena *arena, const Wording *wording, const NamedText *label,
                        const TextList *more, Error *error) {
  TextList names = {0};
  for (size_t i = 0; i < wording->names.count + more->count; i++) {
    const char *const name =
        i < more->count ? more->items[i] : wording->names.items[i - more->count];
    if (text_names(label->name, name)) {
      return true;
    }
    LIST_PUSH(arena, names, name);
  }
  const char *const nearest = text_nearest(label->name, names.items, names.count);
  return columns_find("runs", label->name) ||
         REFUSE(error, label->place, "no scheme, quantity or swept key is named `%.60s`%s",
                label->name, nearest ? text_format(arena, "; did you mean `%s`?", nearest) : "");
}

bool wording_settle(Arena *arena, const Ini *ini, const Context *context, Wording *wording,
                    Error *error) {
  wording->coordinates = find_coordinates(ini);
  wording->names = wording->labels.count > 0 ? find_names(arena, ini, context) : (TextList){0};
  const Section constants = ini_find(ini, "constants", (Place){0});
  const bool has_own_schemes = ini_find(ini, "scheme", (Place){0}).entries.count > 0;
  for (size_t i = 0; has_own_schemes && i < context->swept.count; i++) {
    const char *const key = context->swept.items[i];
    const Entry *const definition = ini_find_entry(&constants, key);
    if (definition && text_equal(definition->key, key)) {
      const TextList names = with_dependants(arena, &constants, key);
      const Coefficient coefficient = {key, sole_users(arena, ini, context, &names)};
      if (coefficient.schemes.count > 0) {
        LIST_PUSH(arena, wording->coefficients, coefficient);
      }
    }
  }
  for (size_t i = 0; i < wording->labels.count; i++) {
    const NamedText *const label = &wording->labels.items[i];
    if (!wording_check_math(wording, label->text, label->place, error)) {
      return false;
    }
  }
  return true;
}
