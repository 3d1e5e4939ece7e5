/* Backward Euler on the model linearised at the start of the step:

     (M + h C + h^2 K) a = -(grad V + C v + h K v).

   K is the exact Hessian, so the matrix may be indefinite and the step is no minimum. */
#include "linalg/vector.h"
#include "scheme/coupled.h"

#include <string.h>

typedef struct {
  Model linearised;
  Stepper inner; /* solves on that model, whose evaluations are not forces */
  Coupled *solver;
  const double *origin;
  Matrix stiffness;
  double *gradient, *displacement, *rate;
} Loop;

/* The solver asks for no potential. */
static void evaluate_linearised(const Model *model, double time, const double *position,
                                const Evaluation *out) {
  (void)time;
  const Loop *const loop = model->private;
  if (out->gradient) {
    vector_add_scaled(model->size, position, -1, loop->origin, loop->displacement);
    matrix_multiply(&loop->stiffness, loop->displacement, out->gradient);
    vector_add_scaled(model->size, out->gradient, 1, loop->gradient, out->gradient);
  }
  if (out->hessian) {
    memcpy(out->hessian, loop->stiffness.values,
           pattern_value_count(model->pattern) * sizeof(double));
  }
}

static void start(Arena *arena, Stepper *stepper) {
  static const ModelType LINEARISED = {.evaluate = evaluate_linearised};
  const Model *const model = stepper->model;
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  *loop = (Loop){.linearised = *model,
                 .inner = *stepper,
                 .origin = stepper->position,
                 .stiffness = matrix_create(arena, model->pattern, MATRIX_BLOCKS),
                 .gradient = NEW(arena, double, model->size),
                 .displacement = NEW(arena, double, model->size),
                 .rate = NEW(arena, double, stepper->state_size)};
  loop->linearised.type = &LINEARISED;
  loop->linearised.private = loop;
  loop->linearised.scratch_size = 0;
  loop->inner.model = &loop->linearised;
  loop->solver = coupled_create_single(arena, &loop->inner);
}

static bool take_step(Stepper *stepper, double time, double step) {
  const Model *const model = stepper->model;
  Loop *const loop = stepper->private;
  model->type->evaluate(
      model, time + step, stepper->position,
      &(Evaluation){NULL, loop->gradient, loop->stiffness.values, stepper->scratch});
  const bool is_solved = coupled_solve(loop->solver, time, step, stepper->position, loop->rate);
  stepper->work.force_evaluations++;
  stepper->work.factorizations = loop->inner.work.factorizations;
  stepper->work.leftover = loop->inner.work.leftover;
  if (is_solved) {
    vector_add_scaled(stepper->state_size, stepper->position, step, loop->rate, stepper->position);
  }
  return is_solved;
}

const Family LINEARLY_IMPLICIT = {.name = "linearly implicit",
                                  .is_implicit = true,
                                  .start = start,
                                  .step = take_step,
                                  .objection = family_needs_vector_position};
