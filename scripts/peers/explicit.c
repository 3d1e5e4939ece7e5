/* The clamped cantilever through the explicit schemes of GSL and ARKODE, which are the quickest
   way that either has to an accurate answer.
   usage: explicit NX NY END_TIME rkf45|rkck|rk8pd|arkode4|arkode5|arkode8 TOLERANCE */
#include "cantilever.h"

#include <arkode/arkode_erkstep.h>
#include <gsl/gsl_odeiv2.h>
#include <nvector/nvector_serial.h>

/* The state is the displacements, then the velocities. */
static int gsl_slope(double time, const double *state, double *rate, void *unused) {
  (void)time, (void)unused;
  double *const acceleration = rate + unknown_count;
  memcpy(rate, state + unknown_count, unknown_count * sizeof *rate);
  cantilever_gradient(state, acceleration);
  memset(acceleration, 0, held_count * sizeof *rate);
  for (int i = held_count; i < unknown_count; i++) {
    acceleration[i] /= -masses[i];
  }
  return 0;
}

static int arkode_slope(double time, N_Vector state, N_Vector rate, void *unused) {
  return gsl_slope(time, NV_DATA_S(state), NV_DATA_S(rate), unused);
}

static int run_gsl(const char *name, double end_time, double tolerance, double *state) {
  const gsl_odeiv2_step_type *const type = strcmp(name, "rkf45") == 0  ? gsl_odeiv2_step_rkf45
                                           : strcmp(name, "rkck") == 0 ? gsl_odeiv2_step_rkck
                                                                       : gsl_odeiv2_step_rk8pd;
  const gsl_odeiv2_system system = {gsl_slope, NULL, 2 * unknown_count, NULL};
  gsl_odeiv2_driver *const driver =
      gsl_odeiv2_driver_alloc_y_new(&system, type, 1e-5, tolerance, tolerance);
  return gsl_odeiv2_driver_apply(driver, &(double){0}, end_time, state);
}

static int run_arkode(int order, double end_time, double tolerance, double *state) {
  SUNContext context = NULL;
  SUNContext_Create(0, &context);
  N_Vector vector = N_VMake_Serial(2 * unknown_count, state, context);
  void *const stepper = ERKStepCreate(arkode_slope, 0, vector, context);
  ERKStepSetOrder(stepper, order);
  ERKStepSStolerances(stepper, tolerance, tolerance);
  ERKStepSetMaxNumSteps(stepper, -1);
  ERKStepSetStopTime(stepper, end_time);
  return ERKStepEvolve(stepper, end_time, vector, &(double){0}, ARK_NORMAL) < 0;
}

int main(int count, char **words) {
  if (count != 6) {
    return 2;
  }
  const double start = seconds();
  cantilever_create(atoi(words[1]), atoi(words[2]));
  double *const state = new_vector(2 * unknown_count);
  const char *const scheme = words[4];
  const int failure = strncmp(scheme, "arkode", 6) == 0
                          ? run_arkode(atoi(scheme + 6), atof(words[3]), atof(words[5]), state)
                          : run_gsl(scheme, atof(words[3]), atof(words[5]), state);
  print_result(start, state[unknown_count - 2], state[unknown_count - 1]);
  free(state);
  return failure != 0;
}
