#include "check.h"

#include "report/escape.h"

static void assert_escapes(Escape *escape, const char *text, const char *expected) {
  char written[256] = "";
  FILE *const file = fmemopen(written, sizeof written, "w");
  escape(file, text);
  fclose(file);
  assert_string_equal(written, expected);
}

TEST(markup_stays_text_in_xml) {
  assert_escapes(escape_xml, "<a b=\"c\">&']]>", "&lt;a b=&quot;c&quot;&gt;&amp;&#39;]]&gt;");
}

TEST(what_xml_cannot_hold_is_replaced) {
  const char *const FORBIDDEN[] = {
      "\x01",     "\x7F",         "\x80",         "\xC0\xAF", "\xC2\x9B",
      "\xE2\x82", "\xED\xA0\x80", "\xEF\xBF\xBE", "\xFF",     "\xF4\x90\x80\x80",
  };
  for (size_t i = 0; i < sizeof FORBIDDEN / sizeof *FORBIDDEN; i++) {
    assert_escapes(escape_xml, FORBIDDEN[i], "\xEF\xBF\xBD");
  }
  assert_escapes(escape_xml, "é€😀\n", "é€😀\n");
  assert_int_equal(escape_letter_count("é€😀a"), 4);
}

TEST(gnuplot_gets_no_backtick_quote_or_macro) {
  assert_escapes(escape_gnuplot, "`a` \"@m\" \\1 2", "\\140a\\140 \\042\\100m\\042 \\134\\061 2");
}

TEST(tex_gets_no_command) {
  assert_escapes(escape_tex, "\\input{x} 5% a_b -- ω",
                 "\\textbackslash{}input\\{x\\} 5\\% a\\_b -{}- $\\omega$");
  assert_escapes(escape_tex, "ẋ q\u0308 ą",
                 "\\.{x} q\\llap{\\\"{}} {\\fontencoding{T1}\\selectfont ą}");
}

TEST(markdown_gets_no_markup_and_names_stay_plain) {
  assert_escapes(escape_markdown, "_a_ | <b> rk_4", "\\_a\\_ \\| \\<b\\> rk_4");
}

TEST(a_spreadsheet_gets_no_formula) {
  assert_escapes(escape_csv, "=1+1", "'=1+1");
  assert_escapes(escape_csv, " @a", "' @a");
  assert_escapes(escape_csv, "-1+f(\"a\",b)", "\"'-1+f(\"\"a\"\",b)\"");
  assert_escapes(escape_csv, "-0.5", "-0.5");
  assert_escapes(escape_csv, "", "");
}

TEST(a_terminal_gets_no_control_sequence) {
  assert_escapes(escape_terminal, "a\x1B[2J\rb", "a\xEF\xBF\xBD[2J b");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(markup_stays_text_in_xml),
      cmocka_unit_test(what_xml_cannot_hold_is_replaced),
      cmocka_unit_test(gnuplot_gets_no_backtick_quote_or_macro),
      cmocka_unit_test(tex_gets_no_command),
      cmocka_unit_test(markdown_gets_no_markup_and_names_stay_plain),
      cmocka_unit_test(a_spreadsheet_gets_no_formula),
      cmocka_unit_test(a_terminal_gets_no_control_sequence),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
