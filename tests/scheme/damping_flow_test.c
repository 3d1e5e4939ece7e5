/* The flow of a damping that is not diagonal, against GSL's exponential of the dense matrix. */
#include "scheme/stepping.h"

#include "scheme/damping_flow.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>

/* exp(span [0, 1; 0, -D]) times the stepper's state */
static const double *flow_by_gsl(const Motion *motion, double span) {
  const size_t size = motion->model->size, count = 2 * size;
  gsl_matrix_view rate = gsl_matrix_view_array(NEW(&arena, double, (count * count)), count, count);
  gsl_matrix_view flow = gsl_matrix_view_array(NEW(&arena, double, (count * count)), count, count);
  for (size_t j = 0; j < size; j++) {
    double *const unit = NEW(&arena, double, size), *const column = NEW(&arena, double, size);
    unit[j] = 1;
    matrix_multiply(motion->model->damping, unit, column);
    motion_divide_by_mass(motion, column);
    gsl_matrix_set(&rate.matrix, j, size + j, span);
    for (size_t i = 0; i < size; i++) {
      gsl_matrix_set(&rate.matrix, size + i, size + j, -span * column[i]);
    }
  }
  gsl_linalg_exponential_ss(&rate.matrix, &flow.matrix, GSL_PREC_DOUBLE);
  const gsl_vector_view start = gsl_vector_view_array(motion->stepper->position, count);
  gsl_vector_view end = gsl_vector_view_array(NEW(&arena, double, count), count);
  gsl_blas_dgemv(CblasNoTrans, 1, &flow.matrix, &start.vector, 0, &end.vector);
  return end.vector.data;
}

static void check_flow(const char *mass_matrix, double span, double tolerance) {
  const Model *const model = model_from(
      "solid", text_format(&arena,
                           "size = 2, 1\nmesh = 4x3\nyoung = 4\npoisson = 0.3\ndensity = 1\n"
                           "damping_stiffness = 0.5\nmass_matrix = %s",
                           mass_matrix));
  Stepper *const stepper = start_stepper(scheme_find("verlet"), model);
  Random random = {{3, 1, 4}};
  for (size_t i = 0; i < 2 * model->size; i++) {
    stepper->position[i] = random_between(&random, -1, 1);
  }
  const Motion *const motion = motion_create(&arena, stepper);
  const double *const expected = flow_by_gsl(motion, span);
  damping_flow_follow(damping_flow_create(&arena, motion), span);
  for (size_t i = 0; i < 2 * model->size; i++) {
    assert_near_for(text_format(&arena, "%s, span %g", mass_matrix, span), stepper->position[i],
                    expected[i], tolerance * (1 + fabs(expected[i])));
  }
}

/* The body is free, so its rigid motions have no damping at all. */
TEST(the_flow_is_exact_from_slight_damping_to_very_stiff) {
  for (int power = -9; power <= 2; power++) {
    const double span = pow(10, power);
    check_flow("lumped", span, 1e-12 * (1 + 100 * span));
    check_flow("consistent", span, 1e-12 * (1 + 100 * span));
  }
}

TEST(the_flow_runs_backwards_as_high_order_splittings_need) {
  check_flow("lumped", -1e-4, 1e-13);
  check_flow("lumped", -0.05, 1e-11);
  check_flow("consistent", -0.01, 1e-11);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_flow_is_exact_from_slight_damping_to_very_stiff),
      cmocka_unit_test(the_flow_runs_backwards_as_high_order_splittings_need),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
