#include "scheme/stepping.h"

#include "expression/terms.h"
#include "scheme/family.h"

static Stepper *integrate(const char *name, const Model *model, double end_time, double tolerance) {
  Stepper *const stepper =
      stepper_create(&arena, scheme_find(name), model, (SolverSettings){0}, tolerance);
  for (double time = 0; time < end_time && stepper_step_adaptively(stepper, &time, end_time);) {
  }
  return stepper;
}

static const Model *ode(const char *rate, const char *start) {
  return model_from("ode",
                    text_format(&arena, "variables = x, y\nrate = %s\ninitial = %s", rate, start));
}

/* A wrong coefficient would only be caught by the defect, and so show as many short steps. */
static void check_against_gsl(const char *name, const Model *model) {
  const Stepper *const taylor = integrate("taylor", model, 1, 1e-14);
  const Stepper *const gsl = integrate("gsl_rk8pd", model, 1, 1e-14);
  assert_near_for(name, distance(gsl->state_size, taylor->position, gsl->position), 0, 1e-12);
  assert_between_for(name, (double)taylor->work.force_evaluations, 1, 600);
}

TEST(every_smooth_function_has_its_series) {
  for (size_t i = OP_POWER; i < OPERATION_COUNT; i++) {
    const OperationRow *const row = &OPERATIONS[i];
    if (row->slopes[0] && row->kink == KINK_NONE) {
      const char *const shift = text_equal(row->name, "acosh") ? "1.5" : "0.7";
      check_against_gsl(row->name,
                        ode(text_format(&arena, "%s(%s + x*y/20%s)/2, cos(t) - x", row->name, shift,
                                        row->of_two ? ", 1 + y^2" : ""),
                            "0.1, 0.2"));
    }
  }
}

TEST(so_have_powers_quotients_and_formulas) {
  const char *const rates[] = {"y^7 - x^3, 1 - x^4*y", "(1 + x)^-2 + 2^y, (2 + y)^1.5/(3 + x*y)",
                               "(x + 2)^1.3/sqrt(x + 2), sqrt((y - 3)^-2)*t"};
  for (size_t i = 0; i < COUNT(rates); i++) {
    check_against_gsl(rates[i], ode(rates[i], "0, 0"));
  }
  const char *const keys = "coordinates = x, y\npotential = -1/sqrt(x^2 + y^2) + x*sin(t)\n"
                           "position = 2, 0\nvelocity = 0, 0.7\nmass = 2, 3\ndamping = 0.1, 0.2\n";
  check_against_gsl("damped", model_from("formula", keys));
  check_against_gsl("forced",
                    model_from("formula", text_format(&arena, "%sforce = v_y, -v_x", keys)));
}

TEST(terms_that_vanish_do_not_lengthen_the_step) {
  /* All of this series is 0 at the start, and the first step goes to t = 1. */
  const Stepper *const stepper =
      integrate("taylor", ode("41*t^40*exp(-t^41), 0", "0, 0"), 16, 1e-12);
  assert_near(*stepper->position, 1, 1e-9);
}

TEST(any_unit_of_time_serves) {
  for (int power = -30; power <= 30; power += 30) {
    const Model *const model = ode(text_format(&arena, "1e%d*y, -1e%d*x", power, power), "1, 0");
    assert_near(*integrate("taylor", model, 100 * pow(10, -power), 1e-14)->position, cos(100),
                1e-12);
  }
}

TEST(a_pole_is_a_blow_up_and_a_root_of_zero_a_failure) {
  assert_true(integrate("taylor", ode("x^2, 0", "1, 0"), 2, 1e-10)->has_blown_up);
  assert_non_null(integrate("taylor", ode("sqrt(t), 0", "0, 0"), 2, 1e-10)->failure);
  assert_non_null(scheme_objection(scheme_find("taylor"), ode("abs(x), 0", "1, 0")));
  assert_non_null(scheme_objection(scheme_find("taylor"), model_from("particle", "")));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_smooth_function_has_its_series),
      cmocka_unit_test(so_have_powers_quotients_and_formulas),
      cmocka_unit_test(terms_that_vanish_do_not_lengthen_the_step),
      cmocka_unit_test(any_unit_of_time_serves),
      cmocka_unit_test(a_pole_is_a_blow_up_and_a_root_of_zero_a_failure),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
