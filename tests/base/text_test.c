#include "base/hash.h"
#include "base/text.h"
#include "check.h"

TEST(names_ignore_case_spaces_and_dashes) {
  assert_true(text_names("Backward Euler", "backward_euler"));
  assert_true(text_names("Macklin-Mueller", "macklin_mueller"));
  assert_false(text_names("bdf", "bdf2"));
  assert_false(text_names("bdf22", "bdf2"));
}

TEST(the_nearest_name_is_offered_only_when_close) {
  const char *const names[] = {"rk4", "bdf2", "bdf3", "poisson"};
  assert_string_equal(text_nearest("bfd2", names, COUNT(names)), "bdf2");
  assert_string_equal(text_nearest("poison", names, COUNT(names)), "poisson");
  assert_null(text_nearest("temperature", names, COUNT(names)));
}

TEST(numbers_read_back_exactly) {
  assert_string_equal(text_of_number(0.02).text, "0.02");
  Random random = {{1, 2, 3}};
  for (int i = 0; i < 10000; i++) {
    const double number = random_between(&random, -1, 1) * exp(random_between(&random, -600, 600));
    assert_near(strtod(text_of_number(number).text, NULL), number, 0);
  }
}

TEST(an_index_finds_what_was_filed_first) {
  Arena arena = {0};
  HashIndex index = {0};
  for (size_t i = 0; i < 3000; i++) {
    const Hash key = hash_number((Hash){0}, (double)(i % 1000));
    assert_int_equal(hash_index_add(&arena, &index, key, i), i % 1000);
  }
  assert_int_equal(hash_index_find(&index, hash_number((Hash){0}, 7)), 7);
  assert_int_equal(hash_index_find(&index, hash_number((Hash){0}, -1)), HASH_ABSENT);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(names_ignore_case_spaces_and_dashes),
      cmocka_unit_test(the_nearest_name_is_offered_only_when_close),
      cmocka_unit_test(numbers_read_back_exactly),
      cmocka_unit_test(an_index_finds_what_was_filed_first),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
