/* Runs of x'' = -x from x = 1, built by hand so that the tests depend on no study file. */
#pragma once

#include "model/small.h"
#include "runner/builtin/runner.h"

static void evaluate_spring(const Model *model, double time, const double *position,
                            const Evaluation *out) {
  (void)model, (void)time;
  if (out->potential) {
    *out->potential = position[0] * position[0] / 2;
  }
  if (out->gradient) {
    out->gradient[0] = position[0];
  }
  if (out->hessian) {
    out->hessian[0] = 1;
  }
}

static inline Run spring_run(Arena *arena, const char *scheme, double end_time, uint64_t steps) {
  static const ModelType SPRING = {.name = "spring", .evaluate = evaluate_spring};
  static const double START[] = {1, 0};
  Problem *const problem = NEW(arena, Problem, 1);
  problem->model = (Model){.type = &SPRING,
                           .size = 1,
                           .position_size = 1,
                           .position = &START[0],
                           .velocity = &START[1],
                           .mass = matrix_create_diagonal(arena, 1),
                           .total_mass = 1,
                           .probe = FIRST_COORDINATES,
                           .pattern = pattern_dense(arena, 1, 1)};
  problem->model.mass.values[0] = 1;
  return (Run){.runner = &BUILTIN_RUNNER,
               .problem = problem,
               .scheme = scheme_find(scheme),
               .clock = {.end_time = end_time,
                         .dt = end_time / (double)steps,
                         .steps = steps,
                         .substeps = 1},
               .samples = 1000,
               .timeout = INFINITY};
}
