/* The Kepler problem at e = 0.6 by GSL, called directly: the peer of the small models' timings.

     gsl_kepler rk8pd ORBITS TOLERANCE     adaptive; the tolerance is absolute and relative
     gsl_kepler rk4 ORBITS STEPS           equal steps, each of which GSL takes as two halves

   Prints its CPU seconds and the end position. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_math.h>
#include <gsl/gsl_odeiv2.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int find_rate(double time, const double *state, double *rate, void *unused) {
  (void)time;
  (void)unused;
  const double square = state[0] * state[0] + state[1] * state[1];
  const double pull = -1 / (square * sqrt(square));
  rate[0] = state[2];
  rate[1] = state[3];
  rate[2] = pull * state[0];
  rate[3] = pull * state[1];
  return GSL_SUCCESS;
}

static int run_rk8pd(const gsl_odeiv2_system *system, double end_time, double tolerance,
                     double *state) {
  gsl_odeiv2_driver *const driver =
      gsl_odeiv2_driver_alloc_y_new(system, gsl_odeiv2_step_rk8pd, 1e-3, tolerance, tolerance);
  double time = 0;
  const int status = gsl_odeiv2_driver_apply(driver, &time, end_time, state);
  gsl_odeiv2_driver_free(driver);
  return status;
}

/* The bare stepper, which spares GSL its driver's error control. */
static int run_rk4(const gsl_odeiv2_system *system, double end_time, long steps, double *state) {
  gsl_odeiv2_step *const stepper = gsl_odeiv2_step_alloc(gsl_odeiv2_step_rk4, 4);
  const double step = end_time / (double)steps;
  double errors[4];
  int status = GSL_SUCCESS;
  for (long i = 0; i < steps && status == GSL_SUCCESS; i++) {
    status =
        gsl_odeiv2_step_apply(stepper, step * (double)i, step, state, errors, NULL, NULL, system);
  }
  gsl_odeiv2_step_free(stepper);
  return status;
}

int main(int count, char **words) {
  const bool is_adaptive = count == 4 && strcmp(words[1], "rk8pd") == 0;
  if (!is_adaptive && (count != 4 || strcmp(words[1], "rk4") != 0)) {
    fputs("usage: gsl_kepler rk8pd ORBITS TOLERANCE | rk4 ORBITS STEPS\n", stderr);
    return 2;
  }
  const double end_time = 2 * M_PI * round(strtod(words[2], NULL));
  const double setting = strtod(words[3], NULL);
  const gsl_odeiv2_system system = {find_rate, NULL, 4, NULL};
  double state[] = {0.4, 0, 0, 2};
  const clock_t start = clock();
  const int status = is_adaptive ? run_rk8pd(&system, end_time, setting, state)
                                 : run_rk4(&system, end_time, lround(setting), state);
  printf("%.6g %.17g %.17g\n", (double)(clock() - start) / CLOCKS_PER_SEC, state[0], state[1]);
  return status != GSL_SUCCESS;
}
