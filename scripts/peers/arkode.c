/* Backward Euler on the cantilever through SUNDIALS ARKODE, with its stock band solver.
   usage: arkode NX NY DT END_TIME TOLERANCE */
#include "cantilever.h"

#include <arkode/arkode_arkstep.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunmatrix/sunmatrix_band.h>

static double *u, *gradient;

/* The state interleaves displacement and velocity, which keeps the Jacobian banded. */
static void read_displacement(N_Vector state) {
  for (int i = 0; i < unknown_count; i++) {
    u[i] = NV_Ith_S(state, 2 * i);
  }
}

static int slope(double time, N_Vector state, N_Vector rate, void *unused) {
  (void)time, (void)unused;
  read_displacement(state);
  cantilever_gradient(u, gradient);
  for (int i = 0; i < unknown_count; i++) {
    NV_Ith_S(rate, 2 * i) = NV_Ith_S(state, 2 * i + 1);
    NV_Ith_S(rate, 2 * i + 1) = -gradient[i] / masses[i];
  }
  return 0;
}

static int jacobian(double time, N_Vector state, N_Vector rate, SUNMatrix matrix, void *unused,
                    N_Vector first, N_Vector second, N_Vector third) {
  (void)time, (void)rate, (void)unused, (void)first, (void)second, (void)third;
  read_displacement(state);
  for (int i = 0; i < unknown_count; i++) {
    SM_ELEMENT_B(matrix, 2 * i, 2 * i + 1) = 1;
    SM_ELEMENT_B(matrix, 2 * i + 1, 2 * i) = i < held_count ? -PENALTY / masses[i] : 0;
  }
  for (int e = 0; e < triangle_count; e++) {
    double hessian[6][6];
    triangle_hessian(e, u, hessian);
    for (int k = 0; k < 36; k++) {
      const int row = unknown_of(e, k / 6);
      SM_ELEMENT_B(matrix, 2 * row + 1, 2 * unknown_of(e, k % 6)) -=
          hessian[k / 6][k % 6] / masses[row];
    }
  }
  return 0;
}

int main(int count, char **words) {
  if (count != 6) {
    return 2;
  }
  const double start = seconds();
  const double h = atof(words[3]);
  const double end_time = atof(words[4]);
  cantilever_create(atoi(words[1]), atoi(words[2]));
  u = new_vector(unknown_count);
  gradient = new_vector(unknown_count);
  const int size = 2 * unknown_count;
  SUNContext context = NULL;
  SUNContext_Create(0, &context);
  N_Vector state = N_VNew_Serial(size, context);
  N_VConst(0, state);
  void *const stepper = ARKStepCreate(NULL, slope, 0, state, context);
  double one = 1;
  ARKStepSetTables(stepper, 1, 0, ARKodeButcherTable_Create(1, 1, 0, &one, &one, &one, NULL), NULL);
  SUNMatrix matrix = SUNBandMatrix(size, 2 * held_count + 7, 2 * held_count + 7, context);
  ARKStepSetLinearSolver(stepper, SUNLinSol_Band(state, matrix, context), matrix);
  ARKStepSetJacFn(stepper, jacobian);
  ARKStepSStolerances(stepper, atof(words[5]), atof(words[5]));
  ARKStepSetFixedStep(stepper, h);
  ARKStepSetPredictorMethod(stepper, 1);
  ARKStepSetMaxNonlinIters(stepper, 50);
  /* Step by step, so that no output is interpolated. */
  for (long left = lround(end_time / h); left > 0; left--) {
    if (ARKStepEvolve(stepper, 2 * end_time, state, &(double){0}, ARK_ONE_STEP) < 0) {
      return 1;
    }
  }
  print_result(start, NV_Ith_S(state, size - 4), NV_Ith_S(state, size - 2));
  return 0;
}
