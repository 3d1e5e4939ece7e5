#include "report/escape.h"

#include "base/arena.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  uint32_t code;
  const char *bytes;
  size_t size;
} Letter;

/* Takes one letter off the text. The letters allowed are those of XML 1.0, less the controls. */
static Letter take_letter(const char **text) {
  static const Letter REPLACEMENT = {0xFFFD, "\xEF\xBF\xBD", 3};
  static const uint32_t LOWEST[] = {0, 0x20, 0xA0, 0x800, 0x10000};
  const unsigned char first = (unsigned char)**text;
  const size_t size = first < 0xC0 ? 1 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  Letter letter = {size == 1 ? first : first & (0xFFU >> size), (*text)++, 1};
  for (; letter.size < size && (**text & 0xC0) == 0x80; letter.size++) {
    letter.code = letter.code << 6 | ((unsigned char)*(*text)++ & 0x3FU);
  }
  const uint32_t code = letter.code;
  const bool is_allowed = letter.size == size && code >= LOWEST[size] && code <= 0x10FFFF &&
                          (size > 1 || code < 0x7F) && (code < 0xD800 || code > 0xDFFF) &&
                          code != 0xFFFE && code != 0xFFFF;
  return is_allowed || (first && strchr("\t\n\r", first)) ? letter : REPLACEMENT;
}

static void write_letter(FILE *file, Letter letter) {
  for (size_t i = 0; i < letter.size; i++) {
    fputc_unlocked(letter.bytes[i], file);
  }
}

/* How a language spells a letter, given the text after it; NULL where it stands for itself. */
typedef const char *Spelling(uint32_t code, const char *rest);

static void write_spelt(FILE *file, const char *text, Spelling *spelling) {
  while (*text) {
    const Letter letter = take_letter(&text);
    const char *const spelt = spelling(letter.code, text);
    if (spelt) {
      fputs(spelt, file);
    } else {
      write_letter(file, letter);
    }
  }
}

static const char *spell_xml(uint32_t code, const char *rest) {
  static const char *const ENTITIES[] = {
      ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
  (void)rest;
  return code < COUNT(ENTITIES) ? ENTITIES[code] : NULL;
}

static const char *spell_line(uint32_t code, const char *rest) {
  (void)rest;
  return code < ' ' ? " " : NULL;
}

/* A letter that LaTeX's default font lacks, and an accent over the letter before it. */
#define IN_T1(letter) "{\\fontencoding{T1}\\selectfont " letter "}"
#define OVER_LAST(accent) "\\llap{\\" accent "{}}"

static const char *spell_accented(uint32_t code) {
  static const struct {
    uint32_t code;
    const char *tex;
  } LETTERS[] = {
      {u'ą', IN_T1("ą")},       {u'Ą', IN_T1("Ą")},      {u'ę', IN_T1("ę")},
      {u'Ę', IN_T1("Ę")},       {u'į', IN_T1("į")},      {u'Į', IN_T1("Į")},
      {u'ų', IN_T1("ų")},       {u'Ų', IN_T1("Ų")},      {u'ð', IN_T1("ð")},
      {u'Ð', IN_T1("Ð")},       {u'þ', IN_T1("þ")},      {u'Þ', IN_T1("Þ")},
      {u'đ', IN_T1("đ")},       {u'Đ', IN_T1("Đ")},      {u'ŋ', IN_T1("ŋ")},
      {u'Ŋ', IN_T1("Ŋ")},       {u'«', IN_T1("«")},      {u'»', IN_T1("»")},
      {u'‹', IN_T1("‹")},       {u'›', IN_T1("›")},      {u'„', IN_T1("„")},
      {u'‚', IN_T1("‚")},       {u'ẋ', "\\.{x}"},        {u'ẏ', "\\.{y}"},
      {u'ẇ', "\\.{w}"},         {u'ṙ', "\\.{r}"},        {u'ṗ', "\\.{p}"},
      {u'ṡ', "\\.{s}"},         {u'ẍ', "\\\"{x}"},       {u'ẅ', "\\\"{w}"},
      {0x300, OVER_LAST("`")},  {0x301, OVER_LAST("'")}, {0x302, OVER_LAST("^")},
      {0x303, OVER_LAST("~")},  {0x304, OVER_LAST("=")}, {0x307, OVER_LAST(".")},
      {0x308, OVER_LAST("\"")}, {0x30C, OVER_LAST("v")},
  };
  for (size_t i = 0; i < COUNT(LETTERS); i++) {
    if (LETTERS[i].code == code) {
      return LETTERS[i].tex;
    }
  }
  return NULL;
}

static const struct {
  const char *letter, *tex;
} SYMBOLS[] = {
    {"α", "$\\alpha$"},  {"β", "$\\beta$"},   {"γ", "$\\gamma$"},   {"δ", "$\\delta$"},
    {"ζ", "$\\zeta$"},   {"η", "$\\eta$"},    {"θ", "$\\theta$"},   {"ε", "$\\varepsilon$"},
    {"ι", "$\\iota$"},   {"κ", "$\\kappa$"},  {"λ", "$\\lambda$"},  {"μ", "$\\mu$"},
    {"ν", "$\\nu$"},     {"ξ", "$\\xi$"},     {"π", "$\\pi$"},      {"ρ", "$\\rho$"},
    {"σ", "$\\sigma$"},  {"τ", "$\\tau$"},    {"υ", "$\\upsilon$"}, {"φ", "$\\varphi$"},
    {"χ", "$\\chi$"},    {"ψ", "$\\psi$"},    {"ω", "$\\omega$"},   {"Γ", "$\\Gamma$"},
    {"Δ", "$\\Delta$"},  {"Θ", "$\\Theta$"},  {"Λ", "$\\Lambda$"},  {"Ξ", "$\\Xi$"},
    {"Π", "$\\Pi$"},     {"Σ", "$\\Sigma$"},  {"Φ", "$\\Phi$"},     {"Ψ", "$\\Psi$"},
    {"Ω", "$\\Omega$"},  {"−", "$-$"},        {"≤", "$\\leq$"},     {"≥", "$\\geq$"},
    {"∞", "$\\infty$"},  {"≈", "$\\approx$"}, {"∂", "$\\partial$"}, {"∇", "$\\nabla$"},
    {"√", "$\\surd$"},   {"∑", "$\\sum$"},    {"∫", "$\\int$"},     {"≠", "$\\neq$"},
    {"∝", "$\\propto$"}, {"ϕ", "$\\phi$"},    {"ϵ", "$\\epsilon$"}, {"∆", "$\\Delta$"},
    {"₀", "$_0$"},       {"₁", "$_1$"},       {"₂", "$_2$"},        {"₃", "$_3$"},
    {"⁰", "$^0$"},       {"¹", "$^1$"},       {"²", "$^2$"},        {"³", "$^3$"},
    {"⁴", "$^4$"},       {"⁵", "$^5$"},       {"⁶", "$^6$"},        {"⁷", "$^7$"},
    {"⁸", "$^8$"},       {"⁹", "$^9$"},       {"×", "$\\times$"},   {"⁻", "$^-$"},
    {"\uFFFD", "?"},
};

const char *escape_letter_of_tex(const char *tex) {
  for (size_t i = 0; i < COUNT(SYMBOLS); i++) {
    if (strcmp(SYMBOLS[i].tex, tex) == 0) {
      return SYMBOLS[i].letter;
    }
  }
  return NULL;
}

/* With nothing but LaTeX's own commands, in any font encoding. */
static const char *spell_tex(uint32_t code, const char *rest) {
  static const char *const SPECIAL[] = {
      ['#'] = "\\#",
      ['$'] = "\\$",
      ['%'] = "\\%",
      ['&'] = "\\&",
      ['_'] = "\\_",
      ['{'] = "\\{",
      ['}'] = "\\}",
      ['['] = "{[}",
      ['*'] = "{*}",
      ['\\'] = "\\textbackslash{}",
      ['^'] = "\\textasciicircum{}",
      ['~'] = "\\textasciitilde{}",
      ['<'] = "\\textless{}",
      ['>'] = "\\textgreater{}",
      ['|'] = "\\textbar{}",
      ['`'] = "\\textasciigrave{}",
      ['\''] = "\\textquotesingle{}",
      ['"'] = "\\texttt{\\char34}",
  };
  for (size_t i = 0; code > 0x7F && i < COUNT(SYMBOLS); i++) {
    if (take_letter(&(const char *){SYMBOLS[i].letter}).code == code) {
      return SYMBOLS[i].tex;
    }
  }
  if (code > 0x7F) {
    return spell_accented(code);
  }
  if (code == '-' && *rest == '-') {
    return "-{}";
  }
  return code < COUNT(SPECIAL) && SPECIAL[code] ? SPECIAL[code] : spell_line(code, rest);
}

void escape_xml(FILE *file, const char *text) {
  write_spelt(file, text, spell_xml);
}

void escape_terminal(FILE *file, const char *text) {
  write_spelt(file, text, spell_line);
}

void escape_tex(FILE *file, const char *text) {
  write_spelt(file, text, spell_tex);
}

void escape_markdown(FILE *file, const char *text) {
  for (bool follows_word = false; *text;) {
    const Letter letter = take_letter(&text);
    const unsigned char first = (unsigned char)letter.bytes[0];
    const bool is_inside_word = follows_word && isalnum((unsigned char)*text);
    if (strchr("\\`*[]<>|&~$#", first) || (first == '_' && !is_inside_word)) {
      fputc('\\', file);
    }
    fwrite(first < ' ' ? " " : letter.bytes, 1, letter.size, file);
    follows_word = isalnum(first);
  }
}

/* gnuplot runs backticks and expands macros even in quotes, but never in an octal escape. Such an
   escape may swallow a fourth digit, so a digit after one is escaped too. */
void escape_gnuplot(FILE *file, const char *text) {
  for (bool follows_escape = false; *text;) {
    const Letter letter = take_letter(&text);
    for (size_t i = 0; i < letter.size; i++) {
      const unsigned char byte = letter.code < ' ' ? ' ' : (unsigned char)letter.bytes[i];
      follows_escape =
          isdigit(byte) ? follows_escape : !isalpha(byte) && !strchr(" .,-+=():/_", byte);
      fprintf(file, follows_escape ? "\\%03o" : "%c", byte);
    }
  }
}

void escape_through_gnuplot(FILE *file, const char *text, Escape *escape) {
  char *spelt = NULL;
  size_t size = 0;
  FILE *const memory = open_memstream(&spelt, &size);
  if (!memory) {
    exit_out_of_memory();
  }
  escape(memory, text);
  if (fclose(memory) != 0) {
    exit_out_of_memory();
  }
  escape_gnuplot(file, spelt);
  free(spelt);
}

static const char *spell_markup(uint32_t code, const char *rest) {
  if (code == '&' && (*rest == '#' || isalpha((unsigned char)*rest))) {
    return "&#x26;";
  }
  return code == ']' && *rest == '>' ? "&#x5D;" : NULL;
}

static void escape_markup(FILE *file, const char *text) {
  write_spelt(file, text, spell_markup);
}

void escape_gnuplot_markup(FILE *file, const char *text) {
  escape_through_gnuplot(file, text, escape_markup);
}

void escape_gnuplot_tex(FILE *file, const char *text) {
  escape_through_gnuplot(file, text, escape_tex);
}

static bool looks_like_formula(const char *text) {
  const char first = text[strspn(text, " \t\r\n")];
  if (!first || !strchr("=+-@", first)) {
    return false;
  }
  char *end = NULL;
  (void)strtod(text, &end);
  return *end != '\0';
}

void escape_csv(FILE *file, const char *text) {
  const bool is_quoted = strpbrk(text, ",;\"\t\r\n");
  if (is_quoted) {
    fputc_unlocked('"', file);
  }
  if (looks_like_formula(text)) {
    fputc_unlocked('\'', file);
  }
  while (*text) {
    const Letter letter = take_letter(&text);
    write_letter(file, letter);
    if (letter.code == '"') {
      fputc_unlocked('"', file);
    }
  }
  if (is_quoted) {
    fputc_unlocked('"', file);
  }
}

size_t escape_letter_count(const char *text) {
  size_t count = 0;
  for (; *text; count++) {
    take_letter(&text);
  }
  return count;
}
