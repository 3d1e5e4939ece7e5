/* The average vector field scheme is the midpoint rule, with the gradient averaged along the step:

     grad W(m) = integral from 0 to 1 of grad V(q + 2 s (m - q)) ds.

   That is the gradient of W(m) = integral of V(q + 2 s (m - q)) / (2 s) ds, so the stage
   solver can minimise it as it would any model. The energy is kept as well as Gauss's rule gives
   the integral, so the rule grows until the work along the step equals the change in V. Past
   the largest it is split into panels, which close in on a kink or a barrier. */
#include "linalg/vector.h"
#include "scheme/family.h"
#include "scheme/line_rule.h"
#include "solve/stage.h"

#include <float.h>
#include <math.h>

static const size_t RULE_SIZES[] = {2, 3, 4, 6, 10, 20};
enum {
  LARGEST_RULE = COUNT(RULE_SIZES) - 1,
  PANEL_RULE = 3,
  FIRST_PATIENCE = 16,
  MOST_ADAPTATIONS = 20
};

/* Noise is at most this share of the energy, and what is known of it fades by this factor a step.
 */
static const double MOST_NOISE = 1e-8, FADING = 0.99;

typedef struct {
  Stepper *stepper;
  Model averaged;
  StageSolver *solver;
  Rule rules[COUNT(RULE_SIZES)];
  Rule composite;
  const Rule *in_use;
  size_t rule, steps_on_rule;

  /* The steps before a smaller rule is tried. It doubles when one has failed, since rules that take
     turns make errors add up that each alone would undo. */
  uint64_t patience;
  double potential;    /* V at the state */
  double energy_scale; /* the largest |V| + kinetic energy so far */
  double noise;        /* the defect that no rule mends: rounding, and the solver's leftover */
  double end_potential, work; /* of the last solution: V at its end, and grad W times its move */
  double *point, *gradient, *hessian, *midpoint, *acceleration, *move;
} Loop;

/* sum = scale term at the first point, and sum += scale term at the others. */
static void accumulate(size_t size, size_t point, double scale, const double *term, double *sum) {
  vector_combine(size, point == 0 ? 1 : 2, (const double[]){scale, 1},
                 (const double *[]){term, sum}, sum);
}

static void evaluate_averaged(const Model *averaged, double time, const double *midpoint,
                              const Evaluation *out) {
  const Loop *const loop = averaged->private;
  const Model *const model = loop->stepper->model;
  const Rule *const rule = loop->in_use;
  double potential = 0;
  double sum = 0;
  const Evaluation at_point = {out->potential ? &potential : NULL,
                               out->gradient ? loop->gradient : NULL,
                               out->hessian ? loop->hessian : NULL, out->scratch};
  for (size_t k = 0; k < rule->count; k++) {
    const double reach = 2 * rule->nodes[k];
    const double weight = rule->weights[k];
    vector_add_scaled(model->size, midpoint, -1, loop->stepper->position, loop->point);
    vector_add_scaled(model->size, loop->stepper->position, reach, loop->point, loop->point);
    model->type->evaluate(model, time, loop->point, &at_point);
    sum += weight * potential / reach;
    if (out->gradient) {
      accumulate(model->size, k, weight, loop->gradient, out->gradient);
    }
    if (out->hessian) {
      accumulate(pattern_value_count(model->pattern), k, weight * reach, loop->hessian,
                 out->hessian);
    }
  }
  if (out->potential) {
    *out->potential = sum;
  }
  if (out->gradient) {
    loop->stepper->work.force_evaluations += rule->count - 1; /* the solver counts one */
  }
}

/* It is the step's end, 2 m - q, that must stay clear of the obstacles. */
static bool confine_averaged(const Model *averaged, double time, const double *from, double *to,
                             double *scratch) {
  const Loop *const loop = averaged->private;
  const Model *const model = loop->stepper->model;
  const double *const start = loop->stepper->position;
  const double to_end[] = {2, -1}, to_middle[] = {0.5, 0.5};
  double *const first = loop->point, *const last = loop->gradient;
  vector_combine(model->size, 2, to_end, (const double *[]){from, start}, first);
  vector_combine(model->size, 2, to_end, (const double *[]){to, start}, last);
  if (!model->type->confine(model, time, first, last, scratch)) {
    return false;
  }
  vector_combine(model->size, 2, to_middle, (const double *[]){last, start}, to);
  return true;
}

static void start(Arena *arena, Stepper *stepper) {
  static const ModelType AVERAGED = {.evaluate = evaluate_averaged, .confine = confine_averaged};
  const Model *const model = stepper->model;
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  *loop = (Loop){.stepper = stepper,
                 .averaged = *model,
                 .patience = FIRST_PATIENCE,
                 .point = NEW(arena, double, model->size),
                 .gradient = NEW(arena, double, model->size),
                 .hessian = NEW(arena, double, pattern_value_count(model->pattern)),
                 .midpoint = NEW(arena, double, model->size),
                 .acceleration = NEW(arena, double, model->size),
                 .move = NEW(arena, double, model->size)};
  for (size_t i = 0; i < COUNT(RULE_SIZES); i++) {
    loop->rules[i] = rule_of_gauss(arena, RULE_SIZES[i]);
  }
  loop->composite = rule_create_composite(arena, &loop->rules[PANEL_RULE]);
  loop->averaged.type = &AVERAGED;
  loop->averaged.private = loop;
  /* A looser solve would lose the energy that the scheme is for. */
  stepper->solver.tolerance = fmin(stepper->solver.tolerance, solver_default_tolerance(model));
  loop->solver = stage_solver_create(arena, &loop->averaged, stepper->solver, 1, &stepper->work);
}

/* By the equation of the stage, grad W = -M a - C v at its solution. */
static bool solve_by(Loop *loop, const Rule *rule, const Stage *stage, const Line *line) {
  const Model *const model = loop->stepper->model;
  const size_t size = model->size;
  const double step = 2 * stage->velocity_weight;
  loop->in_use = rule;
  stage_fall_back_on(loop->solver, stage->time - step / 2, loop->stepper->position);
  if (!stage_solve(loop->solver, stage, loop->acceleration)) {
    return false;
  }
  vector_combine(size, 2, (const double[]){step * step / 2, step},
                 (const double *[]){loop->acceleration, stage->velocity}, loop->move);
  matrix_multiply(&model->mass, loop->acceleration, loop->gradient);
  loop->work = -vector_dot(size, loop->gradient, loop->move);
  loop->work -= model->damping ? matrix_quadratic_form(model->damping, loop->move) / step : 0;
  loop->end_potential = line_potential(line, 1);
  return true;
}

static double defect(const Loop *loop) {
  return fabs(loop->end_potential - loop->potential - loop->work);
}

static double round_off(const Loop *loop) {
  return 8 * DBL_EPSILON * loop->energy_scale;
}

static bool is_kept(const Loop *loop) {
  return defect(loop) <= fmax(loop->noise, round_off(loop));
}

/* A defect that a better rule would not mend is noise, if it is at most so large. */
static bool blame_noise(Loop *loop, const Line *line, const Rule *better, double most) {
  const double shortfall = line_work(line, better) - line_work(line, loop->in_use);
  const bool is_noise =
      defect(loop) <= most && fabs(shortfall) <= fmax(round_off(loop), defect(loop) / 100);
  loop->noise = is_noise ? 4 * defect(loop) : loop->noise;
  return is_noise;
}

/* A smooth V cannot jump, so there even a large defect that no rule mends is its rounding. */
static bool solve_by_panels(Loop *loop, const Stage *stage, const Line *line, double most_noise) {
  Stepper *const stepper = loop->stepper;
  for (size_t k = 0; k < MOST_ADAPTATIONS; k++) {
    const double former = line_work(line, loop->in_use);
    const double miss = rule_adapt(line, &loop->rules[PANEL_RULE],
                                   fmax(loop->noise, round_off(loop)) / 4, &loop->composite);
    const bool is_rounding = !stepper->model->has_kinks && miss <= 10 * defect(loop) &&
                             fabs(former - loop->work) <= most_noise;
    if (fabs(line_work(line, &loop->composite) - former) <= defect(loop) / 100 &&
        (defect(loop) <= most_noise || is_rounding)) {
      loop->noise = 4 * defect(loop);
      return true;
    }
    if (!solve_by(loop, &loop->composite, stage, line)) {
      return false;
    }
    if (is_kept(loop)) {
      return true;
    }
  }
  if (defect(loop) <= most_noise) {
    return true;
  }
  stepper->failure =
      "avf needs a smaller step, or a potential without jumps: it could not keep the energy";
  return false;
}

static bool solve_keeping_energy(Loop *loop, const Stage *stage) {
  Stepper *const stepper = loop->stepper;
  const Line line = {stepper, stage->time, loop->move, loop->point, loop->gradient};
  const double kinetic = matrix_quadratic_form(&stepper->model->mass, stepper->velocity) / 2;
  loop->energy_scale = fmax(loop->energy_scale, kinetic + fabs(loop->potential));
  for (;; loop->rule++, loop->steps_on_rule = 0) {
    if (!solve_by(loop, &loop->rules[loop->rule], stage, &line)) {
      return false;
    }
    const double scale = loop->energy_scale > 0 ? loop->energy_scale : fabs(loop->work);
    const double most_noise = fmax(MOST_NOISE, 10 * stepper->solver.tolerance) * scale;
    const bool is_largest = loop->rule == LARGEST_RULE;
    if (isnan(loop->work) || is_kept(loop) ||
        (!is_largest && blame_noise(loop, &line, &loop->rules[LARGEST_RULE], most_noise))) {
      return true;
    }
    if (is_largest) {
      return solve_by_panels(loop, stage, &line, most_noise);
    }
  }
}

static bool take_step(Stepper *stepper, double time, double step) {
  Loop *const loop = stepper->private;
  const Model *const model = stepper->model;
  const size_t size = model->size;
  vector_add_scaled(size, stepper->position, step / 2, stepper->velocity, loop->midpoint);
  const Stage stage = {.time = time + step / 2,
                       .position = loop->midpoint,
                       .velocity = stepper->velocity,
                       .position_weight = step * step / 4,
                       .velocity_weight = step / 2};
  if (!stepper->knows_force) {
    loop->potential = stepper_potential_at(stepper, stage.time, stepper->position);
  }
  if (++loop->steps_on_rule > loop->patience && loop->rule > 0) {
    loop->rule--;
    loop->steps_on_rule = 0;
  }
  loop->noise *= FADING;
  const size_t first_rule = loop->rule;
  if (!solve_keeping_energy(loop, &stage)) {
    return false;
  }
  if (loop->rule > first_rule && loop->patience < UINT32_MAX) {
    loop->patience *= 2;
  }
  vector_add_scaled(size, stepper->position, 1, loop->move, stepper->position);
  vector_add_scaled(size, stepper->velocity, step, loop->acceleration, stepper->velocity);
  loop->potential = loop->end_potential;
  stepper->knows_force = !model->depends_on_time;
  stepper->potential = model->depends_on_time ? NAN : loop->end_potential;
  return true;
}

static size_t stage_count(const Scheme *scheme) {
  (void)scheme;
  return RULE_SIZES[1];
}

const Family AVERAGE_VECTOR_FIELD = {.name = "average vector field",
                                     .is_implicit = true,
                                     .start = start,
                                     .step = take_step,
                                     .stage_count = stage_count};
