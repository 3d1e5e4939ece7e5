/* Order conditions, and the [scheme NAME] sections that they judge. */
#include "scheme/stepping.h"

#include "scheme/conditions.h"
#include "study/user_scheme.h"

#define RK4_MATRIX "family = runge_kutta\na = 0,0,0,0, 0.5,0,0,0, 0,0.5,0,0, 0,0,1,0\n"

static const Scheme *scheme_from(const char *keys) {
  Scheme *const scheme = NEW(&arena, Scheme, 1);
  Error error = {0};
  if (!user_scheme_read(&arena, section_from("scheme mine", keys), &(Context){0}, scheme, &error)) {
    fail_msg("%s", error.message);
  }
  return scheme;
}

static void check_refusal(const char *keys, const char *cause) {
  Scheme scheme;
  Error error = {0};
  assert_false(
      user_scheme_read(&arena, section_from("scheme mine", keys), &(Context){0}, &scheme, &error));
  assert_contains(error.message, cause);
}

static double order_on_pendulum(const Scheme *scheme) {
  const Model *const model = model_from("pendulum", "position = 1.5\nvelocity = 1");
  double truth[2];
  model->type->exact(model, 2.5, truth, truth + 1);
  return measured_order(scheme, model, 2.5, truth, 24, 1536, 0, 1e-12);
}

TEST(every_row_of_coefficients_meets_the_conditions_of_its_order_and_no_higher) {
  FOR_EACH_SCHEME(scheme) {
    const Family *const family = scheme->family;
    if (family == &SPLITTING) {
      assert_near_for(scheme->name,
                      conditions_of_splitting(&arena, scheme->coefficients, NULL).order,
                      scheme->order, 0);
    } else if (family == &EXPLICIT_RUNGE_KUTTA || family == &DIAGONALLY_IMPLICIT ||
               family == &FULLY_IMPLICIT) {
      assert_ptr_equal(tableau_family(scheme->coefficients), family);
      assert_near_for(scheme->name, conditions_of_tableau(&arena, scheme->coefficients, NULL).order,
                      scheme->order, 0);
    }
  }
}

TEST(a_typed_table_gives_the_bits_of_the_built_in_one) {
  const Scheme *const scheme = scheme_from(RK4_MATRIX "b = 1/6, 1/3, 1/3, 1/6");
  const Model *const model = model_from("pendulum", "position = 1");
  assert_int_equal(scheme->order, 4);
  assert_int_equal(scheme->soundness, COEFFICIENTS_SOUND);
  assert_near(*run_unevenly(scheme, model, 1, 10, 0)->position, *run("rk4", model, 1, 10)->position,
              0);
}

TEST(a_claim_that_does_not_hold_names_the_first_condition_that_fails) {
  const Scheme *scheme = scheme_from(RK4_MATRIX "b = 1/4, 1/4, 1/4, 1/4\norder = 4");
  assert_int_equal(scheme->order, 4);
  assert_contains(scheme->remark,
                  "order 2, not 4: order 3 needs sum b_i c_i^2 = 1/3, which is 0.375");
  scheme = scheme_from(RK4_MATRIX "b = 1/6, 1/2, 1/6, 1/6\norder = 4");
  assert_contains(scheme->remark, "sum b_i a_ij c_j = 1/6, which is 0.125");
  scheme = scheme_from(RK4_MATRIX "b = 1/6, 1/3, 1/3, 1/6\nc = 0, 0, 0, 0\norder = 4");
  assert_contains(scheme->remark, "sum b_i c_i = 1/2, which is 0 here (c is not");
  scheme = scheme_from("family = splitting\nkick = 1/2, 1/2\ndrift = 0.9");
  assert_contains(scheme->remark, "sum of the drifts = 1");
  scheme = scheme_from("family = newmark\ngamma = 0.6\norder = 2");
  assert_contains(scheme->remark, "gamma = 1/2");
}

TEST(short_decimals_are_recognised_as_rounded) {
  const Scheme *scheme = scheme_from(RK4_MATRIX "b = 0.1667, 0.3333, 0.3333, 1.667e-1");
  assert_int_equal(scheme->order, 4);
  assert_contains(scheme->remark, "4 digits");
  scheme = scheme_from("family = splitting\nkick = 0.675604, -0.175604, -0.175604, 0.675604\n"
                       "drift = 1.351207, -1.702414, 1.351207\norder = 4");
  assert_contains(scheme->remark, "6 digits");
  assert_int_equal(scheme->properties, SCHEME_SYMPLECTIC | SCHEME_REVERSIBLE);
}

TEST(a_mistyped_digit_is_not_taken_for_rounding) {
  const Scheme *const scheme =
      scheme_from(RK4_MATRIX "b = 0.166667, 0.333433, 0.333233, 0.166667\norder = 4");
  assert_contains(scheme->remark, "order 2, not 4");
}

TEST(implicit_tables_of_any_shape_run_at_their_order_and_show_their_properties) {
  const unsigned l_stable = SCHEME_A_STABLE | SCHEME_L_STABLE;
  const struct {
    const char *name, *table;
    unsigned order, properties;
  } cases[] = {
      {"Lobatto IIIA", "a = 0,0,0, 5/24,1/3,-1/24, 1/6,2/3,1/6\nb = 1/6,2/3,1/6", 4,
       SCHEME_REVERSIBLE | SCHEME_A_STABLE},
      {"Lobatto IIIB", "a = 1/6,-1/6,0, 1/6,1/3,0, 1/6,5/6,0\nb = 1/6,2/3,1/6", 4,
       SCHEME_REVERSIBLE | SCHEME_A_STABLE},
      {"Lobatto IIIC", "a = 1/2,-1/2, 1/2,1/2\nb = 1/2,1/2", 2, l_stable},
      {"Radau IIA", "a = 5/12,-1/12, 3/4,1/4\nb = 3/4,1/4", 3, l_stable},
      {"singular", "a = 1/4,1/4, 1/4,1/4\nb = 1/2,1/2", 2,
       SCHEME_SYMPLECTIC | SCHEME_REVERSIBLE | SCHEME_A_STABLE},
      {"theta = 0.4", "a = 0.4\nb = 1", 1, 0},
      {"negative diagonal", "a = -1\nb = 1", 1, 0},
  };
  for (size_t i = 0; i < COUNT(cases); i++) {
    const Scheme *const scheme =
        scheme_from(text_format(&arena, "family = runge_kutta\n%s", cases[i].table));
    assert_near_for(cases[i].name, scheme->order, cases[i].order, 0);
    assert_near_for(cases[i].name, scheme->properties, cases[i].properties, 0);
    assert_near_for(cases[i].name, order_on_pendulum(scheme), cases[i].order, 0.15);
  }
}

TEST(bdf_keeps_its_order_by_default_and_loses_it_to_a_poor_start) {
  for (unsigned order = 1; order <= BDF_MOST_STEPS; order++) {
    const Scheme *const scheme =
        scheme_from(text_format(&arena, "family = bdf\norder = %u", order));
    assert_int_equal(scheme->soundness, COEFFICIENTS_SOUND);
    assert_near(order_on_pendulum(scheme), order, 0.1 * order);
  }
  const Scheme *const poor = scheme_from("family = bdf\norder = 4\nstart = backward_euler");
  assert_contains(poor->remark, "order 2, not 4");
  assert_near(order_on_pendulum(poor), 2, 0.1);
}

TEST(newmark_with_no_beta_is_verlet) {
  const Model *const model = model_from("pendulum", "position = 1");
  assert_near(*run_unevenly(scheme_from("family = newmark\nbeta = 0"), model, 1, 10, 0)->position,
              *run("verlet", model, 1, 10)->position, 1e-14);
}

TEST(generalized_alpha_has_order_two_at_any_radius) {
  const char *const radii[] = {"0", "0.5", "1"};
  for (size_t i = 0; i < COUNT(radii); i++) {
    const Scheme *const scheme =
        scheme_from(text_format(&arena, "family = generalized_alpha\nrho_inf = %s", radii[i]));
    assert_near_for(radii[i], order_on_pendulum(scheme), 2, 0.05);
    assert_true(scheme->properties & SCHEME_A_STABLE);
  }
}

TEST(a_section_that_does_not_fit_its_family_is_refused_at_its_line) {
  check_refusal("family = runge_kutta\na = 0, 1, 0\nb = 1/2, 1/2", "test.ini:3: a has 3 numbers");
  check_refusal("family = runge_kutta\nb = 1", "needs the key a");
  check_refusal("family = newmark\nkick = 1", "test.ini:3: family newmark has no key kick");
  check_refusal("family = splitting\nkick = 1\ndrift = 1/2, 1/2", "make the first kick 0");
  check_refusal("family = bdf\norder = 7", "past order 6");
  check_refusal("family = bdf\norder = 3\nstart = gsl_rkf45", "its own steps");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_row_of_coefficients_meets_the_conditions_of_its_order_and_no_higher),
      cmocka_unit_test(a_typed_table_gives_the_bits_of_the_built_in_one),
      cmocka_unit_test(a_claim_that_does_not_hold_names_the_first_condition_that_fails),
      cmocka_unit_test(short_decimals_are_recognised_as_rounded),
      cmocka_unit_test(a_mistyped_digit_is_not_taken_for_rounding),
      cmocka_unit_test(implicit_tables_of_any_shape_run_at_their_order_and_show_their_properties),
      cmocka_unit_test(bdf_keeps_its_order_by_default_and_loses_it_to_a_poor_start),
      cmocka_unit_test(newmark_with_no_beta_is_verlet),
      cmocka_unit_test(generalized_alpha_has_order_two_at_any_radius),
      cmocka_unit_test(a_section_that_does_not_fit_its_family_is_refused_at_its_line),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
