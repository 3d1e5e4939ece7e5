/* From an entry's text to the checked value of its key. */
#include "study/section.h"

#include "base/input_limits.h"
#include "base/typography.h"
#include "study/numbers.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* No comes before yes in each pair. */
static const char *flag_at(size_t position) {
  static const char *const NAMES[] = {"no", "yes", "false", "true", "off", "on", "0", "1", NULL};
  return NAMES[position];
}

static bool read_choice(Arena *arena, const char *typed, Value *value, Error *error) {
  const bool is_flag = value->key->type == KEY_FLAG;
  const char *(*const choice)(size_t) = is_flag ? flag_at : value->key->choice;
  TextList names = {0};
  while (choice(names.count)) {
    LIST_PUSH(arena, names, choice(names.count));
  }
  size_t position = 0;
  if (!name_find(value->key->name, typed, &names, value->place, &position, error)) {
    return is_flag ? REFUSE(error, value->place, "%s is yes or no, not `%.60s`", value->key->name,
                            typed)
                   : false;
  }
  position = is_flag ? position % 2 : position;
  value->text = choice(position);
  value->number = (double)position;
  return true;
}

/* NXxNY or NXxNYxNZ. Whatever has other letters than those is a file. */
static bool read_mesh(Arena *arena, const char *typed, Value *value, Error *error) {
  const char *at = typography_plain(arena, typed);
  value->text = typed;
  if (at[strspn(at, "0123456789xX*,.+- \t")]) {
    return true;
  }
  double *const sides = NEW(arena, double, 3);
  const char *side_names[3];
  double node_count = 1;
  for (; value->count < 3 && (value->count == 0 || (*at && strchr("xX*", *at))); value->count++) {
    at += value->count > 0 ? 1 + strspn(at + 1, " \t") : 0;
    const size_t digits = strspn(at, "0123456789");
    sides[value->count] = strtod(text_copy(arena, at, digits), NULL);
    side_names[value->count] = text_format(arena, "%.0f", sides[value->count]);
    node_count *= sides[value->count] < 2 ? 0 : sides[value->count];
    at += digits + strspn(at + digits, " \t");
  }
  if (*at || value->count < 2 || !(node_count > 0)) {
    return REFUSE(error, value->place,
                  "a box is like 14x4 or 41x7x7, with at least 2 nodes a side, not `%.60s`", typed);
  }
  if (node_count > LIMIT_MESH_NODES) {
    return REFUSE(error, value->place, "the mesh %.60s is past the limit of %d nodes", typed,
                  LIMIT_MESH_NODES);
  }
  value->numbers = sides;
  value->text = text_join(arena, side_names, value->count, "x");
  return true;
}

static void set_numbers(Arena *arena, const double *numbers, size_t count, Value *value) {
  char *end = NEW(arena, char, count * sizeof(NumberText));
  value->text = end;
  for (size_t i = 0; i < count; i++) {
    end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), text_of_number(numbers[i]).text);
  }
  value->number = numbers[0];
  value->numbers = numbers;
  value->count = count;
}

static bool read_choices(Arena *arena, const char *const *items, size_t count, Value *value,
                         Error *error) {
  const char **const words = NEW(arena, const char *, count);
  double *const positions = NEW(arena, double, count);
  for (size_t i = 0; i < count; i++) {
    if (!read_choice(arena, items[i], value, error)) {
      return false;
    }
    words[i] = value->text;
    positions[i] = value->number;
  }
  value->text = text_join(arena, words, count, ", ");
  value->words = words;
  value->numbers = positions;
  value->count = count;
  return true;
}

/* `text` is the items together. */
static bool read_words(Arena *arena, const char *text, const char *const *items, size_t count,
                       Value *value, Error *error) {
  switch (value->key->type) {
  case KEY_TEXT:
    value->text = text;
    return true;
  case KEY_WORDS:
    value->text = text_join(arena, items, count, ", ");
    value->words = items;
    value->count = count;
    return true;
  case KEY_MESH:
    return read_mesh(arena, count > 1 ? text : items[0], value, error);
  case KEY_CHOICES:
    return read_choices(arena, items, count, value, error);
  default:
    return read_choice(arena, items[0], value, error);
  }
}

static bool check_items(const Key *key, const Entry *entry, Error *error) {
  if (entry->items.count == 0) {
    return REFUSE(error, entry->place, "%s has no value; give one, or leave the line out",
                  key->name);
  }
  if (entry->items.count > LIMIT_RUNS) {
    return REFUSE(error, entry->place, "%s is past the limit of %d values", key->name, LIMIT_RUNS);
  }
  if (key->type != KEY_MESH && entry->items.count > 1 && strchr("[{", entry->text[0])) {
    return REFUSE(error, entry->place, "write the list of %s without brackets", key->name);
  }
  for (size_t i = 0; i < entry->items.count; i++) {
    if (!entry->items.items[i][0]) {
      return REFUSE(error, entry->place, "item %zu of %s is empty; remove the extra comma", i + 1,
                    key->name);
    }
  }
  return true;
}

/* A file's name may have commas. */
static bool names_file(Arena *arena, const Key *key, const Entry *entry, const Context *context) {
  return key->type == KEY_MESH && context->folder &&
         access(path_from(arena, context->folder, entry->text), F_OK) == 0;
}

static bool refuse_several(const Key *key, const Entry *entry, Error *error) {
  return REFUSE(error, entry->place,
                "%s takes one value here, not `%.60s`; lists to try go in [sweep]", key->name,
                entry->text);
}

bool value_read(Arena *arena, const Key *key, const Entry *entry, const Context *context,
                Value *value, Error *error) {
  *value = (Value){.key = key, .place = entry->place, .is_given = true};
  if (key->type != KEY_TEXT && !check_items(key, entry, error)) {
    return false;
  }
  const bool takes_one = key->type != KEY_NUMBERS && key->type != KEY_CHOICES &&
                         key->type != KEY_WORDS && key->type != KEY_TEXT;
  if (key_is_numeric(key)) {
    NumberList numbers = {0};
    if (!numbers_check_commas(key, entry, takes_one ? WANT_ONE : WANT_VECTOR, error) ||
        !numbers_read(arena, key, entry, &context->constants, &numbers, error)) {
      return false;
    }
    set_numbers(arena, numbers.items, numbers.count, value);
    return !takes_one || numbers.count == 1 || refuse_several(key, entry, error);
  }
  if (takes_one && entry->items.count > 1 && !names_file(arena, key, entry, context)) {
    return refuse_several(key, entry, error);
  }
  return read_words(arena, entry->text, entry->items.items, entry->items.count, value, error);
}

bool value_read_each(Arena *arena, const Key *key, const Entry *entry, const Context *context,
                     ValueList *values, Error *error) {
  NumberList numbers = {0};
  if (!check_items(key, entry, error) ||
      (key_is_numeric(key) &&
       (!numbers_check_commas(key, entry, WANT_SERIES, error) ||
        !numbers_read(arena, key, entry, &context->constants, &numbers, error)))) {
    return false;
  }
  const bool is_file = names_file(arena, key, entry, context);
  const size_t count = key_is_numeric(key) ? numbers.count : is_file ? 1 : entry->items.count;
  *values = (ValueList){NEW(arena, Value, count), count, count};
  for (size_t i = 0; i < count; i++) {
    Value *const value = &values->items[i];
    *value = (Value){.key = key, .place = entry->place, .is_given = true};
    if (numbers.items) {
      set_numbers(arena, &numbers.items[i], 1, value);
      continue;
    }
    const char *const *const item = is_file ? &entry->text : &entry->items.items[i];
    if (!read_words(arena, *item, item, 1, value, error)) {
      return false;
    }
  }
  return true;
}

bool value_read_fallback(Arena *arena, const Key *key, const Section *section,
                         const Context *context, Value *value, Error *error) {
  *value = (Value){.key = key, .place = section->place};
  if (key->is_required) {
    return REFUSE(error, section->place, "[%s%s%.60s] needs the key `%s`: %s", section->kind,
                  section->name[0] ? " " : "", section->name, key->name, key->help);
  }
  if (!key->fallback) {
    return true;
  }
  const Entry entry = ini_entry(arena, key->name, key->fallback, section->place);
  const bool is_read = value_read(arena, key, &entry, context, value, error);
  value->is_given = false;
  return is_read;
}
