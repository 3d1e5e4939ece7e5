/* Values from other implementations, from publications, and from algebra. */
#include "scheme/stepping.h"

#include "scheme/family.h"

/* From a separate Python implementation, good to 1e-9. */
TEST(the_pendulum_ends_where_another_implementation_has_it) {
  const struct {
    const char *name;
    double angle, speed, energy;
  } ends[] = {
      {"forward_euler", 1.298218663520, -4.218967512231, 16.068846004765},
      {"symplectic_euler", -0.434507823765, 2.641419820563, 4.400120622587},
      {"backward_euler", 0.205284247244, 1.020634832753, 0.726827500774},
      {"bdf2", -0.479584669970, 2.595476287859, 4.474947671155},
      {"rk4", -0.463254701724, 2.636545766967, 4.509632975067},
      {"verlet", -0.459500868871, 2.641671859968, 4.506767420790},
      {"newmark", -0.470722732649, 2.623856515315, 4.509239850344},
      {"implicit_midpoint", -0.469314354879, 2.626465851625, 4.509832389717},
  };
  const Model *const model = model_from("pendulum", "position = 1");
  for (size_t i = 0; i < COUNT(ends); i++) {
    Stepper *const stepper = run(ends[i].name, model, 10, 500);
    assert_near_for(ends[i].name, observed(stepper, 10, OBSERVE_X), ends[i].angle, 1e-9);
    assert_near_for(ends[i].name, observed(stepper, 10, OBSERVE_VX), ends[i].speed, 1e-9);
    assert_near_for(ends[i].name, observed(stepper, 10, OBSERVE_ENERGY), ends[i].energy, 1e-9);
  }
}

static void check_tempus(const Scheme *scheme, double position_error, double velocity_error) {
  const Model *const model = model_from("oscillator", "omega = sqrt(39.4784176)\nvelocity = 1");
  const Stepper *const stepper = run_unevenly(scheme, model, 2.2, 44, 0);
  double position = 0;
  double velocity = 0;
  model->type->exact(model, 2.2, &position, &velocity);
  assert_near(fabs(*stepper->position - position) / position_error, 1, 1e-5);
  assert_near(fabs(*stepper->velocity - velocity) / velocity_error, 1, 1e-5);
}

TEST(errors_on_the_oscillator_are_those_of_trilinos_tempus) {
  check_tempus(scheme_find("newmark"), 0.00644755, 0.104392);
  check_tempus(scheme_find("verlet"), 0.00451069, 0.0551522);
  Scheme damped = *scheme_find("newmark");
  damped.coefficients = &(Newmark){.beta = 0.25, .gamma = 0.33};
  check_tempus(&damped, 0.048932, 0.393504);
}

TEST(energy_errors_on_the_kepler_problem_are_those_of_sundials) {
  const Model *const model = model_from("kepler", "eccentricity = 0.6");
  const char *const names[] = {"symplectic_euler", "verlet", "leapfrog"};
  const double changes[] = {-1.2973337430e-3, 3.2112992e-6, -1.032118e-7};
  for (size_t i = 0; i < COUNT(names); i++) {
    assert_near_for(names[i], observed(run(names[i], model, 50, 50000), 50, OBSERVE_ENERGY) + 0.5,
                    changes[i], 1e-12);
  }
}

static double largest_miss(const Model *model, size_t steps, const double *end) {
  const double *const position = run("rk4", model, 3, steps)->position;
  double miss = 0;
  for (size_t i = 0; i < model->size; i++) {
    miss = fmax(miss, fabs(position[i] - end[i]));
  }
  return miss;
}

/* The Bari test set for initial value problems. */
TEST(the_pleiades_end_where_published_and_rk4_has_the_published_slopes) {
  const Model *const model =
      model_from("nbody", "mass = 1, 2, 3, 4, 5, 6, 7\n"
                          "position = 3, 3, 3, -3, -1, 2, -3, 0, 2, 0, -2, -4, 2, 4\n"
                          "velocity = 0, 0, 0, 0, 0, 0, 0, -1.25, 0, 1, 1.75, 0, -1.5, 0");
  const double end[] = {0.3706139143970502,  -3.943437585517392, 3.237284092057233,
                        -3.271380973972550,  -3.222559032418324, 5.225081843456543,
                        0.6597091455775310,  -2.590612434977470, 0.3425581707156584,
                        1.198213693392275,   1.562172101400631,  -0.2429682344935824,
                        -0.7003092922212495, 1.091449240428980};
  assert_near(distance(14, run("blanes_casas8", model, 3, 6000)->position, end), 0, 1e-8);
  const double slopes[] = {4.73, 4.54, 4.41};
  double last_error = largest_miss(model, 3000, end);
  for (size_t i = 0; i < COUNT(slopes); i++) {
    const double error = largest_miss(model, 6000U << i, end);
    assert_near(log2(last_error / error), slopes[i], 0.01);
    last_error = error;
  }
}

TEST(forward_euler_multiplies_the_oscillators_energy_by_one_plus_omega_dt_squared) {
  const Model *const model = model_from("oscillator", "omega = 3\nposition = 1");
  assert_near(observed(run("forward_euler", model, 2, 20), 2, OBSERVE_ENERGY), 4.5 * pow(1.09, 20),
              1e-12);
}

/* At the top of this swing the Hessian is negative enough to make 1 + h^2 K negative. */
TEST(linearly_implicit_euler_solves_with_the_exact_matrix_where_that_is_indefinite) {
  const Stepper *const stepper =
      run("linearly_implicit_euler", model_from("pendulum", "position = 3\nvelocity = 0.2"), 1, 1);
  const double velocity = (0.2 - 9.81 * sin(3)) / (1 + 9.81 * cos(3));
  assert_near(*stepper->velocity, velocity, 1e-13);
  assert_near(*stepper->position, 3 + velocity, 1e-13);
}

TEST(lgvi_keeps_a_rotation_and_the_angular_momentum_at_long_steps) {
  const Model *const free_body = model_from("rigid_body", "inertia = 2, 3, 4\nvelocity = 1, 2, 1");
  Stepper *stepper = run("lgvi", free_body, 1000, 10000);
  assert_near(observed(stepper, 0, OBSERVE_ORTHOGONALITY), 0, 1e-12);
  assert_near(observed(stepper, 0, OBSERVE_ANGULAR_MOMENTUM_X), 2, 1e-11);
  assert_near(observed(stepper, 0, OBSERVE_ANGULAR_MOMENTUM_Y), 6, 1e-11);
  assert_near(observed(stepper, 0, OBSERVE_ENERGY), 9, 1e-11);

  const Model *const top = model_from("rigid_body", "inertia = 2, 3, 4\nvelocity = 1, 2, 1\n"
                                                    "offset = 0.1, 0, 0.5\ngravity = 0, 0, -10");
  stepper = run("lgvi", top, 1000, 20000);
  assert_near(observed(stepper, 0, OBSERVE_ANGULAR_MOMENTUM_Z), 4, 1e-11);
  assert_near(observed(stepper, 0, OBSERVE_ENERGY), 14, 0.1);
}

TEST(a_step_that_cannot_be_solved_leaves_the_state_as_it_was) {
  const Model *const body = model_from("rigid_body", "inertia = 2, 3, 4\nvelocity = 0, 0, 2");
  Stepper *stepper = start_stepper(scheme_find("lgvi"), body);
  assert_false(stepper_step(stepper, 0, 1));
  assert_near(distance(9, stepper->position, body->position), 0, 0);

  const Model *const pendulum = model_from("pendulum", "position = 2");
  stepper = stepper_create(&arena, scheme_find("gauss4"), pendulum, (SolverSettings){1e-14, 1}, 0);
  assert_false(stepper_step(stepper, 0, 0.5));
  assert_near(*stepper->position, 2, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_pendulum_ends_where_another_implementation_has_it),
      cmocka_unit_test(errors_on_the_oscillator_are_those_of_trilinos_tempus),
      cmocka_unit_test(energy_errors_on_the_kepler_problem_are_those_of_sundials),
      cmocka_unit_test(the_pleiades_end_where_published_and_rk4_has_the_published_slopes),
      cmocka_unit_test(
          forward_euler_multiplies_the_oscillators_energy_by_one_plus_omega_dt_squared),
      cmocka_unit_test(
          linearly_implicit_euler_solves_with_the_exact_matrix_where_that_is_indefinite),
      cmocka_unit_test(lgvi_keeps_a_rotation_and_the_angular_momentum_at_long_steps),
      cmocka_unit_test(a_step_that_cannot_be_solved_leaves_the_state_as_it_was),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
