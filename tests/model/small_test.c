#include "scheme/stepping.h"

typedef struct {
  const char *type, *keys;
} Case;

static const Case CASES[] = {
    {"particle", "acceleration = 1, -10, 2\nposition = 1, 2, 3\nvelocity = -1, 4, 0"},
    {"oscillator", "omega = 3\nposition = 0.4\nvelocity = -2"},
    {"pendulum", "length = 2\nmass = 3\nposition = 1\nvelocity = -1"},
    {"kepler", "eccentricity = 0.6"},
    {"kepler", "eccentricity = 0"},
    {"nbody", "mass = 1, 2, 3\nposition = -3, 0, 3"},
    {"nbody", "mass = 1, 2, 3\nposition = -3, 0, 0, 2, 3, 0\nconstant = 2"},
    {"nbody", "mass = 1, 2\nposition = 0, 0, 0, 2, 1, -1\nvelocity = 0, 1, 0, 0.5, 0, 1"},
};

static void check_derivatives_near_start(const Model *model, Random *random) {
  const size_t size = model->size;
  double *const position = NEW(&arena, double, size);
  for (size_t i = 0; i < size; i++) {
    position[i] = model->position[i] + random_between(random, 0, 0.5);
  }
  const double shift = 1e-6;
  double *const scratch = NEW(&arena, double, model->scratch_size);
  double *const gradient = NEW(&arena, double, size);
  Matrix hessian = matrix_create(&arena, model->pattern, MATRIX_BLOCKS);
  model->type->evaluate(model, 0, position, &(Evaluation){NULL, gradient, NULL, scratch});
  model->type->evaluate(model, 0, position, &(Evaluation){NULL, NULL, hessian.values, scratch});
  for (size_t j = 0; j < size; j++) {
    const double centre = position[j];
    double potentials[2];
    double *const gradients[] = {NEW(&arena, double, size), NEW(&arena, double, size)};
    for (size_t side = 0; side < 2; side++) {
      position[j] = centre + (side ? shift : -shift);
      model->type->evaluate(model, 0, position,
                            &(Evaluation){&potentials[side], gradients[side], NULL, scratch});
    }
    position[j] = centre;
    assert_near_for(model->type->name, (potentials[1] - potentials[0]) / (2 * shift), gradient[j],
                    1e-7);
    double *const unit = NEW(&arena, double, size);
    double *const column = NEW(&arena, double, size);
    unit[j] = 1;
    matrix_multiply(&hessian, unit, column);
    for (size_t i = 0; i < size; i++) {
      assert_near_for(model->type->name, (gradients[1][i] - gradients[0][i]) / (2 * shift),
                      column[i], 1e-6);
    }
  }
}

TEST(gradients_and_hessians_agree_with_differences) {
  Random random = {{1, 2, 3}};
  for (size_t turn = 0; turn < 10 * COUNT(CASES); turn++) {
    const Model *const model =
        model_from(CASES[turn % COUNT(CASES)].type, CASES[turn % COUNT(CASES)].keys);
    check_derivatives_near_start(model, &random);
  }
}

static void check_exact(const char *context, const Model *model, double time, double tolerance) {
  double *const state = NEW(&arena, double, 2 * model->size);
  model->type->exact(model, time, state, state + model->size);
  const Stepper *const stepper = run("blanes_casas8", model, time, 500);
  assert_near_for(context, distance(2 * model->size, state, stepper->position), 0, tolerance);
}

TEST(exact_solutions_agree_with_fine_steps) {
  for (size_t i = 0; i < COUNT(CASES); i++) {
    const Model *const model = model_from(CASES[i].type, CASES[i].keys);
    if (model->has_exact_solution) {
      check_exact(CASES[i].keys, model, 4, 1e-11);
      check_exact(CASES[i].keys, model, 8, 1e-10);
    }
  }
}

TEST(the_pendulums_solution_holds_from_any_start) {
  Random random = {{4, 5, 6}};
  for (size_t turn = 0; turn < 100; turn++) {
    const double angle = random_between(&random, -15, 15);
    const char *const keys = text_format(&arena, "position = %.17g\nvelocity = %.17g", angle,
                                         random_between(&random, -9, 9));
    check_exact(keys, model_from("pendulum", keys), random_between(&random, 0, 6), 1e-9);
  }
  check_exact("no gravity", model_from("pendulum", "gravity = 0\nvelocity = 2"), 3, 1e-11);
}

static double angle_at(const char *keys, double time) {
  const Model *const model = model_from("pendulum", keys);
  double angle = 0;
  double speed = 0;
  model->type->exact(model, time, &angle, &speed);
  return angle;
}

TEST(the_pendulums_solution_keeps_its_digits_at_the_extremes) {
  assert_near(angle_at("position = 1", 10), -0.463252768732, 1e-12);
  assert_near(angle_at("gravity = 1\nposition = 1e-12", 100), 1e-12 * cos(100), 1e-26);
  assert_near(angle_at("gravity = 1\nvelocity = 2", 3), 2 * atan(sinh(3)), 1e-15);
  assert_near(angle_at("gravity = 1\nvelocity = -2", 1e4), -M_PI, 1e-15);

  /* Within 1e-8 of the separatrix, K = log(4 / k') to round-off, and a half period is 2 K. */
  const double start = 3.14159265;
  const double quarter = log(4 / cos(start / 2));
  assert_near(angle_at("gravity = 1\nposition = 3.14159265", quarter), 0, 1e-13);
  assert_near(angle_at("gravity = 1\nposition = 3.14159265", 2 * quarter), -start, 1e-14);
  const double lap = 2 * log(4 / 1e-9);
  assert_near(angle_at("gravity = 1\nposition = pi\nvelocity = 2e-9", 100 * lap), 201 * M_PI,
              1e-12);
}

TEST(keplers_solution_returns_to_its_start_at_any_eccentricity) {
  const double eccentricities[] = {0, 0.6, 0.9, 0.999};
  for (size_t i = 0; i < COUNT(eccentricities); i++) {
    const double e = eccentricities[i];
    const Model *const model = model_from("kepler", text_format(&arena, "eccentricity = %g", e));
    double state[4];
    model->type->exact(model, 0, state, state + 2);
    assert_near(distance(4, state, model->position), 0, 1e-13);
    model->type->exact(model, M_PI / 2 - e + 20 * M_PI, state, state + 2);
    assert_near(distance(2, state, (const double[]){-e, sqrt(1 - e * e)}), 0, 1e-13 / (1 - e));
  }
}

TEST(the_momenta_that_a_model_reports_are_conserved) {
  for (size_t i = 0; i < COUNT(CASES); i++) {
    const Model *const model = model_from(CASES[i].type, CASES[i].keys);
    Stepper *const first = start_stepper(scheme_find("verlet"), model);
    Stepper *const last = run("verlet", model, 1, 100);
    for (Observable k = OBSERVE_MOMENTUM_X; k <= OBSERVE_ANGULAR_MOMENTUM_Z; k++) {
      if (!isnan(observed(first, 0, k))) {
        assert_near_for(CASES[i].keys, observed(last, 1, k), observed(first, 0, k), 1e-13);
      }
    }
  }
  Stepper *const pair = start_stepper(scheme_find("verlet"), model_from("nbody", CASES[7].keys));
  assert_near(observed(pair, 0, OBSERVE_MOMENTUM_Z), 2, 0);
  assert_near(observed(pair, 0, OBSERVE_ANGULAR_MOMENTUM_Y), -5, 0);
}

TEST(a_rigid_bodys_distance_is_the_angle_between_attitudes) {
  const Model *const from = model_from("rigid_body", "inertia = 1, 2, 3\nposition = 0.5, 0, 0");
  const double angles[] = {0, 1e-9, 1, 3};
  for (size_t i = 0; i < COUNT(angles); i++) {
    const Model *const to =
        model_from("rigid_body",
                   text_format(&arena, "inertia = 1, 2, 3\nposition = 0.5 + %g, 0, 0", angles[i]));
    double turn[3];
    to->type->difference(to, to->position, from->position, turn);
    assert_near(distance(3, turn, (const double[]){angles[i], 0, 0}), 0, 1e-15);
    assert_near(sqrt(matrix_quadratic_form(&to->mass, turn) / to->total_mass), angles[i], 1e-15);
  }
  assert_near(observed(start_stepper(scheme_find("lgvi"), from), 0, OBSERVE_Y), -sin(0.5), 1e-15);
}

/* Its third axis hangs from the pivot, and it swings about the first. */
TEST(a_rigid_body_on_a_level_axis_is_a_pendulum) {
  const Model *const body = model_from("rigid_body", "inertia = 8, 9, 2\nposition = 1, 0, 0\n"
                                                     "mass = 2\noffset = 0, 0, -2\n"
                                                     "gravity = 0, 0, -9.81");
  assert_near(observed(run("dopri5", body, 3, 600), 3, OBSERVE_Y),
              -sin(angle_at("length = 2\nposition = 1", 3)), 1e-10);
}

TEST(lists_that_do_not_fit_together_are_refused) {
  const struct {
    Case model;
    const char *cause;
  } refusals[] = {
      {{"particle", "acceleration = 0, -10\nvelocity = 1"},
       ":3: velocity has 1 number, but needs 2"},
      {{"particle", "position = 1, 2, 3, 4"}, "1 to 3 components"},
      {{"nbody", "dimension = 2\nmass = 1, 1\nposition = 0, 0, 1"}, "needs 4"},
      {{"nbody", "mass = 1, 1\nposition = 1, 2, 1, 2"}, "bodies 1 and 2"},
      {{"rigid_body", "inertia = 1, 2"}, "needs 3"},
  };
  for (size_t i = 0; i < COUNT(refusals); i++) {
    Model model;
    Error error = {0};
    assert_false(try_model(refusals[i].model.type, refusals[i].model.keys, &model, &error));
    assert_contains(error.message, refusals[i].cause);
  }
}

/* So that a new model is tested without a new test. */
TEST(each_models_example_has_the_right_derivatives_and_solution) {
  Random random = {{7, 8, 9}};
  for (size_t row = 0; model_type_at(row); row++) {
    const ModelType *const type = model_type_at(row);
    const char *keys = "";
    for (const Key *key = type->keys; key->name; key++) {
      keys =
          key->example ? text_format(&arena, "%s%s = %s\n", keys, key->name, key->example) : keys;
    }
    const Model *const model = model_from(type->name, keys);
    if (type->kind != MODEL_MECHANICAL || model->mesh) { /* a solid has tests of its own */
      continue;
    }
    check_derivatives_near_start(model, &random);
    if (model->has_exact_solution) {
      check_exact(type->name, model, 1, 1e-11);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_models_example_has_the_right_derivatives_and_solution),
      cmocka_unit_test(gradients_and_hessians_agree_with_differences),
      cmocka_unit_test(exact_solutions_agree_with_fine_steps),
      cmocka_unit_test(the_pendulums_solution_holds_from_any_start),
      cmocka_unit_test(the_pendulums_solution_keeps_its_digits_at_the_extremes),
      cmocka_unit_test(keplers_solution_returns_to_its_start_at_any_eccentricity),
      cmocka_unit_test(the_momenta_that_a_model_reports_are_conserved),
      cmocka_unit_test(a_rigid_bodys_distance_is_the_angle_between_attitudes),
      cmocka_unit_test(a_rigid_body_on_a_level_axis_is_a_pendulum),
      cmocka_unit_test(lists_that_do_not_fit_together_are_refused),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
