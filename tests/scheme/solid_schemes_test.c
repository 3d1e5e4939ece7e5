/* The catalogue on the solid: sparse matrices, a consistent mass, and real stiffness. */
#include "scheme/stepping.h"

#include "scheme/family.h"

static const char *const CANTILEVER = "size = 2, 0.3\nmesh = 14x4\nmaterial = macklin_mueller\n"
                                      "young = 500\npoisson = 0.4\ndensity = 1\n"
                                      "gravity = 0, -9.8\nclamp = xmin\npenalty = 1e7";

static void check_orders(const char *mass_matrix) {
  const Model *const model = model_from(
      "solid", text_format(&arena,
                           "size = 2, 1\nmesh = 3x2\nyoung = 4\npoisson = 0.3\ndensity = 1\n"
                           "gravity = 0, -0.2\nclamp = xmin\nload_on = xmax\n"
                           "load = 0.3*cos(3*t), 0.2*sin(2*t)\ndamping_mass = 0.3\n"
                           "damping_stiffness = 0.02\nmass_matrix = %s",
                           mass_matrix));
  const double *const truth = run("dopri5", model, 1.5, 3000)->position;
  FOR_EACH_SCHEME(scheme) {
    if (takes_fixed_steps(scheme, model)) {
      const double order = measured_order(scheme, model, 1.5, truth, 6, 768, 0.3, 2e-13);
      assert_order(scheme, order);
    }
  }
}

TEST(every_scheme_keeps_its_order_with_a_lumped_mass_damping_loads_and_uneven_steps) {
  check_orders("lumped");
}

TEST(every_scheme_keeps_its_order_with_a_consistent_mass_too) {
  check_orders("consistent");
}

static Stepper *run_by_default(const Scheme *scheme, const Model *model, double step,
                               size_t steps) {
  Stepper *const stepper = stepper_create(
      &arena, scheme, model, (SolverSettings){solver_default_tolerance(model), 200}, 0);
  for (size_t i = 0; i < steps; i++) {
    if (!stepper_step(stepper, step * (double)i, step)) {
      fail_msg("%s gave up at step %zu of %g", scheme->name, i + 1, step);
    }
  }
  return stepper;
}

TEST(stable_schemes_carry_the_stiff_cantilever_at_long_steps) {
  const Model *const model = model_from("solid", CANTILEVER);
  const double tip = observed(run("bdf2", model, 0.6, 1000), 0.6, OBSERVE_Y);
  FOR_EACH_SCHEME(scheme) {
    if (scheme->properties & SCHEME_A_STABLE) {
      assert_near_for(scheme->name, observed(run_by_default(scheme, model, 0.1, 6), 0.6, OBSERVE_Y),
                      tip, scheme->order == 1 ? 1 : 0.3);
    }
  }
}

TEST(coupled_stages_keep_their_factor_for_many_steps) {
  const Model *const model = model_from("solid", CANTILEVER);
  FOR_EACH_SCHEME(scheme) {
    if (scheme->family == &FULLY_IMPLICIT) {
      const Work work = run_by_default(scheme, model, 0.0025, 200)->work;
      const double stages = (double)((const Tableau *)scheme->coefficients)->stages;
      assert_between_for(scheme->name, (double)work.factorizations, 1, 20);
      assert_between_for(scheme->name, (double)work.force_evaluations / (200 * stages), 1, 12);
      assert_between_for(scheme->name, work.leftover, 1e-20, 1e-5);
    }
  }
}

TEST(dense_adaptive_schemes_are_refused_a_large_mesh) {
  const Model *const model =
      model_from("solid", "size = 2, 1\nmesh = 20x10\nyoung = 4\npoisson = 0.3\ndensity = 1");
  assert_contains(scheme_objection(scheme_find("gsl_bsimp"), model), "dense");
  assert_null(scheme_objection(scheme_find("gsl_rk8pd"), model));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(
          every_scheme_keeps_its_order_with_a_lumped_mass_damping_loads_and_uneven_steps),
      cmocka_unit_test(every_scheme_keeps_its_order_with_a_consistent_mass_too),
      cmocka_unit_test(stable_schemes_carry_the_stiff_cantilever_at_long_steps),
      cmocka_unit_test(coupled_stages_keep_their_factor_for_many_steps),
      cmocka_unit_test(dense_adaptive_schemes_are_refused_a_large_mesh),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
