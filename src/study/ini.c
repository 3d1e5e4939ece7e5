#include "study/ini.h"

#include "base/hash.h"
#include "base/input_limits.h"
#include "base/typography.h"
#include "expression/expression.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

enum { LONGEST_SPACE = 3 }; /* in bytes */

/* Cuts the spaces off both ends, in place. */
static char *trim(char *text) {
  while (typography_space(text)) {
    text += typography_space(text);
  }
  char *end = text + strlen(text);
  for (char *at = end; at > text && end - at < LONGEST_SPACE;) {
    at--;
    end = at + typography_space(at) == end ? at : end;
  }
  *end = '\0';
  return text;
}

/* If a quote opens at `text` and is closed later, where it closes; else NULL. */
static char *closing_quote(char *text) {
  const size_t opening = typography_quote(text);
  for (char *at = text + opening; opening && *at; at++) {
    if (typography_quote(at)) {
      return at;
    }
  }
  return NULL;
}

/* Past the quoted stretch that opens at `text`, or else past one byte. */
static char *skip(char *text) {
  char *const closing = closing_quote(text);
  return closing ? closing + typography_quote(closing) : text + 1;
}

static char *unquote(char *text) {
  char *const closing = closing_quote(text);
  if (!closing || closing[typography_quote(closing)]) {
    return text;
  }
  *closing = '\0';
  return text + typography_quote(text);
}

/* Single quotes only wrap a list or its items: in a title or a command they are text. */
static char *without_single_quotes(char *text) {
  char *const closing = text[0] == '\'' ? strchr(text + 1, '\'') : NULL;
  if (!closing || closing[1]) {
    return text;
  }
  *closing = '\0';
  return text + 1;
}

static char *copy_trimmed(Arena *arena, const char *text) {
  return trim(text_duplicate(arena, text));
}

static TextList cut_at_commas(Arena *arena, char *text) {
  TextList items = {0};
  while (*text) {
    char *end = text;
    for (long depth = 0; *end && (*end != ',' || depth > 0); end = skip(end)) {
      depth += (*end == '(') - (*end == ')');
    }
    char *const next = *end ? end + 1 : end;
    *end = '\0';
    LIST_PUSH(arena, items, unquote(without_single_quotes(trim(text))));
    text = next;
  }
  return items;
}

Entry ini_entry(Arena *arena, const char *key, const char *value, Place place) {
  const char *const text = unquote(copy_trimmed(arena, value));
  return (Entry){copy_trimmed(arena, typography_plain(arena, key)), place, text,
                 cut_at_commas(arena, without_single_quotes(copy_trimmed(arena, text)))};
}

Section ini_section(Arena *arena, const char *heading, Place place) {
  char *const whole = copy_trimmed(arena, heading);
  char *name = whole;
  for (; *name && !typography_space(name); name++) {
    *name = (char)tolower((unsigned char)*name);
  }
  const char *const kind = typography_plain(arena, text_copy(arena, whole, (size_t)(name - whole)));
  return (Section){.kind = kind, .name = unquote(trim(name)), .place = place};
}

Section ini_find(const Ini *ini, const char *kind, Place otherwise) {
  for (size_t i = 0; i < ini->sections.count; i++) {
    if (text_equal(ini->sections.items[i].kind, kind)) {
      return ini->sections.items[i];
    }
  }
  return (Section){.kind = kind, .name = "", .place = otherwise};
}

const Entry *ini_find_entry(const Section *section, const char *name) {
  for (size_t i = 0; i < section->entries.count; i++) {
    if (text_names(section->entries.items[i].key, name)) {
      return &section->entries.items[i];
    }
  }
  return NULL;
}

bool ini_check_text(const char *line, Place place, Error *error) {
  bool is_ascii = true;
  for (const char *at = line; *at; at++) {
    if (iscntrl((unsigned char)*at) && *at != '\t' && *at != '\f') {
      return REFUSE(error, place, "there is a control character (code %d); remove it", *at);
    }
    is_ascii = is_ascii && isascii(*at);
  }
  if (is_ascii) {
    return true;
  }
  Arena scratch = {0};
  size_t left = strlen(line);
  size_t room = left * sizeof(uint32_t);
  char *from = text_copy(&scratch, line, left);
  char *to = NEW(&scratch, char, room);
  iconv_t decoder = iconv_open("UCS-4", "UTF-8");
  iconv(decoder, &from, &left, &to, &room);
  iconv_close(decoder);
  arena_free(&scratch);
  return left == 0 || REFUSE(error, place,
                             "this is not UTF-8 text, perhaps Latin-1 or Windows-1252; save the "
                             "file as UTF-8");
}

static char *without_comment(char *line) {
  bool may_start = true;
  for (char *at = strpbrk(line, "#;") ? line : strchr(line, '\0'); *at;) {
    if (may_start && (*at == '#' || *at == ';')) {
      *at = '\0';
      break;
    }
    const size_t space = typography_space(at);
    may_start = space > 0;
    at = space ? at + space : skip(at);
  }
  return trim(line);
}

typedef struct {
  Arena *arena;
  Ini *ini;
  HashIndex headings;
  size_t item_count;

  /* The entry that the next line may go on with. Its value grows in place. */
  const char *key;
  char *value, *value_end;
  Place key_place;
} Reader;

static bool finish_entry(Reader *reader, Error *error) {
  if (!reader->key) {
    return true;
  }
  if (typography_quote(reader->value) && !closing_quote(reader->value)) {
    return REFUSE(error, reader->key_place, "the closing quote is missing");
  }
  Section *const section = &reader->ini->sections.items[reader->ini->sections.count - 1];
  LIST_PUSH(reader->arena, section->entries,
            ini_entry(reader->arena, reader->key, reader->value, reader->key_place));
  reader->key = NULL;
  return true;
}

static bool start_section(Reader *reader, char *line, Place place, Error *error) {
  char *const last = line + strlen(line) - 1;
  if (*last != ']') {
    return REFUSE(error, place, "a section's heading is like [model], alone on its line");
  }
  *last = '\0';
  const Section section = ini_section(reader->arena, line + 1, place);
  const char *const folded =
      text_as_name(reader->arena, text_format(reader->arena, "%s %s", section.kind, section.name));
  const size_t first_line =
      hash_index_add(reader->arena, &reader->headings, hash_text((Hash){0}, folded), place.line);
  if (first_line != place.line) {
    return REFUSE(error, place,
                  "[%.60s] already stands on line %zu; join the two, or give each its own name",
                  line + 1, first_line);
  }
  LIST_PUSH(reader->arena, reader->ini->sections, section);
  return true;
}

/* Whether the line goes on with the last value. A comparison such as x <= 1 is no key. */
static bool is_continuation(const Reader *reader, const char *line) {
  const char *const sign = line + strcspn(line, "=<>!\"");
  return reader->key && reader->value_end > reader->value &&
         strchr(",+-*/(", reader->value_end[-1]) && line[0] != '[' &&
         (sign[0] != '=' || sign[1] == '=');
}

/* For a line that is neither a key nor a section. */
static const char *advice_for(const char *line) {
  const char sign = line[strcspn(line, ":<>")];
  if (!isalpha((unsigned char)line[0]) || !sign) {
    return "A comment starts with #, and a list goes on only after a comma";
  }
  return sign == ':' ? "Write = for the colon, or start a comment with #"
                     : "A bound is written like error = < 1e-3";
}

static bool read_line(Reader *reader, char *line, Place place, Error *error) {
  const size_t length = strlen(line);
  if (length == 0) {
    return true;
  }
  if (is_continuation(reader, line)) {
    *reader->value_end++ = ' ';
    reader->value_end = (char *)memmove(reader->value_end, line, length + 1) + length;
    return true;
  }
  if (++reader->item_count > LIMIT_STUDY_ENTRIES) {
    return REFUSE(error, place, "the study is past the limit of %d keys and sections",
                  LIMIT_STUDY_ENTRIES);
  }
  if (!finish_entry(reader, error)) {
    return false;
  }
  if (line[0] == '[') {
    return start_section(reader, line, place, error);
  }
  char *const sign = strchr(line, '=');
  if (!sign || sign == line) {
    return REFUSE(error, place, "`key = value` or `[section]` is wanted, not `%.60s`. %s", line,
                  advice_for(line));
  }
  if (reader->ini->sections.count == 0) {
    return REFUSE(error, place, "this key belongs to no section; start with one such as [study]");
  }
  *sign = '\0';
  reader->key = line;
  reader->key_place = place;
  reader->value = trim(sign + 1);
  reader->value_end = reader->value + strlen(reader->value);
  return true;
}

bool ini_parse(Arena *arena, const char *path, Bytes text, Ini *ini, Error *error) {
  *ini = (Ini){0};
  Place place = {path, 1};
  if (memchr(text.data, '\0', text.size)) {
    return REFUSE(error, place,
                  "this is not UTF-8 text, perhaps UTF-16 or a binary file; a study file is saved "
                  "as UTF-8");
  }
  Reader reader = {.arena = arena, .ini = ini};
  for (char *line = text_copy(arena, text.data, text.size); *line; place.line++) {
    char *const end = line + strcspn(line, "\r\n");
    char *const next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    if (!ini_check_text(line, place, error) ||
        !read_line(&reader, without_comment(line), place, error)) {
      return false;
    }
    line = next;
  }
  return finish_entry(&reader, error);
}

bool entry_mentions(const Entry *entry, const char *name) {
  Arena scratch = {0};
  size_t length = 0;
  const char *at = typography_plain(&scratch, entry->text);
  while ((at = expression_next_name(at, &length)) &&
         (strncmp(at, name, length) != 0 || name[length])) {
    at += length;
  }
  arena_free(&scratch);
  return at != NULL;
}

bool entry_is_single(const Entry *entry) {
  Arena scratch = {0};
  const bool is_range = strstr(typography_plain(&scratch, entry->text), "..");
  arena_free(&scratch);
  return entry->items.count == 1 && !is_range;
}
