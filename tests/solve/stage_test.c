/* The solver against a plain dense Newton, on every stage that implicit schemes pose on seeded
   problems. SWEEP_SEED and SWEEP_PROBLEMS vary the sample. */
#include "scheme/stepping.h"

/* The schemes call the stage_solve below, which checks this one. */
#define stage_solve solve_unchecked
#include "solve/stage.c" /* NOLINT(bugprone-suspicious-include) */
#undef stage_solve

#include "linalg/dense.h"
#include "model/residual.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>

enum { MOST_STAGES = 3, MOST_SIZE = 6, MOST_UNKNOWNS = MOST_STAGES * MOST_SIZE };
enum { STEPS = 6, MOST_ITERATIONS = 200 };

static double decades(Random *random, double lowest, double highest) {
  return pow(10, random_between(random, lowest, highest));
}

#define NUMBER(lowest, highest) random_between(random, lowest, highest)

/* A pendulum of two bars. */
static const Model *stiff_problem(Random *random) {
  const double stiffness = decades(random, 3, 10), first = NUMBER(-3, 3), second = NUMBER(-3, 3);
  const double speed = NUMBER(-4, 4);
  return model_from(
      "formula",
      text_format(&arena,
                  "coordinates = a, b, c, d\nmass = 1, 1, %g, %g\npotential = 9.81*(b + d) + "
                  "%g*((a^2 + b^2 - 1)^2/4 + (hypot(c - a, d - b) - 1)^2)\n"
                  "position = %.17g, %.17g, %.17g, %.17g\nvelocity = 0, 0, %.17g, %.17g",
                  decades(random, -1, 1), decades(random, -1, 1), stiffness, cos(first), sin(first),
                  cos(first) + cos(second), sin(first) + sin(second), -speed * sin(second),
                  speed * cos(second)));
}

/* Springs that give way. */
static const Model *soft_problem(Random *random) {
  return model_from(
      "formula",
      text_format(
          &arena,
          "coordinates = a, b\ndamping = %g, 0\npotential = %g*log(cosh(a)) - %g*cos(a - b) "
          "- %g*exp(-b^2) - b*sin(t)\nposition = %.17g, %.17g\nvelocity = %.17g, %.17g",
          decades(random, -2, 1), decades(random, 0, 4), decades(random, 0, 3),
          decades(random, 0, 3), NUMBER(-3, 3), NUMBER(-3, 3), NUMBER(-5, 5), NUMBER(-5, 5)));
}

/* A compressed column of three springs, nearly straight. */
static const Model *buckling_problem(Random *random) {
  const double length = NUMBER(1.01, 1.5), flaw = decades(random, -6, -1);
  return model_from(
      "formula",
      text_format(
          &arena,
          "coordinates = a, b, c, d\npotential = %g*((hypot(a, b) - %g)^2 + (hypot(c - a, "
          "d - b) - %g)^2 + (hypot(3 - c, d) - %g)^2) + %g*d\nposition = 1, %.17g, 2, %.17g",
          decades(random, 0, 6), length, length, length, NUMBER(0, 1), flaw, flaw * NUMBER(-1, 1)));
}

/* Robertson's reactions, at other rates. */
static const Model *reacting_problem(Random *random) {
  const double slow = decades(random, -2, 1), middle = decades(random, 1, 5);
  const double fast = decades(random, 3, 8);
  return model_from("ode", text_format(&arena,
                                       "variables = a, b, c\ninitial = 1, 0, 0\nrate = -%g*a + "
                                       "%g*b*c, %g*a - %g*b*c - %g*b^2, %g*b^2",
                                       slow, middle, slow, middle, fast, fast));
}

/* A diode on an oscillator, and a rate that saturates, in any units. */
static const Model *switching_problem(Random *random) {
  const double unit = decades(random, -12, 20);
  return model_from(
      "ode",
      text_format(&arena,
                  "variables = a, b, c, d\nmass = 1, 1, 0, 1\ninitial = 0, %g, 0, %g\nrate = b, "
                  "-%g*a, (a - c)/%g - 1e-12*expm1(c/0.026), %g*(0.1 - %g*d/(%g + d))",
                  decades(random, 0, 2), unit, decades(random, 0, 2), decades(random, 2, 4), unit,
                  decades(random, 0, 1), unit * decades(random, -1, 0)));
}

/* Van der Pol's oscillator, with a mass that varies. */
static const Model *relaxing_problem(Random *random) {
  return model_from("formula",
                    text_format(&arena,
                                "coordinates = a\nkinetic = (1 + a^2)*v_a^2/2\nforce = "
                                "%g*(1 - a^2)*v_a - a\nposition = %.17g\nvelocity = %.17g",
                                decades(random, -1, 4), NUMBER(-3, 3), NUMBER(-1, 1)));
}

/* The same pendulum, with rigid bars. */
static const Model *constrained_problem(Random *random) {
  const double first = NUMBER(-3, 3), second = NUMBER(-3, 3), speed = NUMBER(-4, 4);
  const double mass = decades(random, -1, 2);
  return model_from(
      "formula",
      text_format(&arena,
                  "coordinates = a, b, c, d\nmass = 1, 1, %g, %g\npotential = 9.81*(b + %g*d)\n"
                  "constraints = a^2 + b^2 - 1, hypot(c - a, d - b) - 1\n"
                  "position = %.17g, %.17g, %.17g, %.17g\nvelocity = 0, 0, %.17g, %.17g",
                  mass, mass, mass, cos(first), sin(first), cos(first) + cos(second),
                  sin(first) + sin(second), -speed * sin(second), speed * cos(second)));
}

/* The stages that a scheme has posed. */
typedef struct {
  const Model *model;
  const Stage *stages;
  size_t count, size;
  const double *matrix;
  double square[MOST_STAGES * MOST_STAGES];
  Sparsity sparsity;
  Residual at;
} Posed;

/* The rows of stage i from `first_row` on. */
static void linearise(const Posed *posed, const Stage *stage, size_t i, size_t first_row,
                      const double *x, double *residual, gsl_matrix *jacobian) {
  const size_t count = posed->count, size = posed->size;
  const size_t positions = residual_position_count(posed->model);
  const double *const row = posed->matrix + i * count, *const square = posed->square + i * count;
  const double weight = positions > 0 ? stage->velocity_weight : stage->position_weight;
  double q[MOST_SIZE], w[MOST_SIZE];
  memcpy(q, stage->position, positions * sizeof *q);
  memcpy(w, positions > 0 ? stage->velocity : stage->position, size * sizeof *w);
  for (size_t j = 0; j < count; j++) {
    vector_add_scaled(positions, q, stage->position_weight * square[j], x + j * size, q);
    vector_add_scaled(size, w, weight * row[j], x + j * size, w);
  }
  const Residual *const at = &posed->at;
  residual_evaluate(posed->model, stage->time, q, w, x + i * size, at);
  vector_copy(size - first_row, at->residual + first_row, residual + i * size + first_row);
  for (size_t k = 0; k < posed->sparsity.count; k++) {
    for (size_t j = 0; j < count && posed->sparsity.rows[k] >= first_row; j++) {
      gsl_matrix_set(jacobian, i * size + posed->sparsity.rows[k],
                     j * size + posed->sparsity.columns[k],
                     (i == j) * at->by_rate[k] + weight * row[j] * at->by_rest[k] +
                         stage->position_weight * square[j] * at->by_position[k]);
    }
  }
}

typedef enum { PLAIN_FAILED, PLAIN_SOLVED, PLAIN_NEARBY } PlainEnd;

/* The root is nearby if each correction at least halves the last. */
static PlainEnd solve_plainly(const Posed *posed, double *x) {
  const size_t total = posed->count * posed->size;
  double values[MOST_UNKNOWNS * MOST_UNKNOWNS], correction[MOST_UNKNOWNS], last = INFINITY;
  gsl_matrix_view jacobian = gsl_matrix_view_array(values, total, total);
  gsl_vector_view right = gsl_vector_view_array(correction, total);
  gsl_permutation order = {total, (size_t[MOST_UNKNOWNS]){0}};
  PlainEnd end = PLAIN_NEARBY;
  for (size_t k = 0; k < MOST_ITERATIONS; k++) {
    gsl_matrix_set_zero(&jacobian.matrix);
    for (size_t i = 0; i < posed->count; i++) {
      const Stage *const stage = &posed->stages[i];
      linearise(posed, stage, i, 0, x, correction, &jacobian.matrix);
      if (stage->constrained) {
        linearise(posed, stage->constrained, i, posed->model->size, x, correction,
                  &jacobian.matrix);
      }
    }
    gsl_linalg_LU_decomp(&jacobian.matrix, &order, &(int){0});
    if (gsl_linalg_LU_svx(&jacobian.matrix, &order, &right.vector) != 0) {
      break;
    }
    vector_add_scaled(total, x, -1, correction, x);
    const double length = vector_length(total, correction);
    if (length <= 1e-9 * vector_length(total, x) && isfinite(length)) {
      return end;
    }
    end = length <= last / 2 ? end : PLAIN_SOLVED;
    last = length;
  }
  return PLAIN_FAILED;
}

/* The size of the accelerations, or the distance of first-order stages from the last state. */
static double reach(const Posed *posed, const double *last, const double *x) {
  double sum = 0;
  for (size_t i = 0; i < posed->count; i++) {
    const Stage *const stage = &posed->stages[i];
    if (residual_position_count(posed->model) > 0) {
      sum += matrix_quadratic_form(&posed->model->mass, x + i * posed->size);
      continue;
    }
    double state[MOST_SIZE];
    vector_copy(posed->size, stage->position, state);
    for (size_t j = 0; j < posed->count; j++) {
      vector_add_scaled(posed->size, state,
                        stage->position_weight * posed->matrix[i * posed->count + j],
                        x + j * posed->size, state);
    }
    sum += pow(distance(posed->size, state, last), 2);
  }
  return sqrt(sum);
}

/* To the tolerance, or to the rounding of the positions. */
static bool is_same(const StageSolver *solver, const Stage *stages, const double *x,
                    const double *y) {
  const double scale = fmax(solver->peak, vector_length(solver->size, y));
  const double most = (1e-7 + 1e3 * solver->settings.tolerance) * scale +
                      1e-13 / stage_end(stages)->position_weight;
  bool is_close = true;
  for (size_t at = 0; at < solver->size; at += solver->stride) {
    is_close &= distance(solver->moved, x + at, y + at) <= most;
  }
  return is_close;
}

/* Plain Newton stays there, unless rounding keeps it from ending. A loose tolerance is met only by
   an estimate, which stiff springs can fool. */
static bool is_root(const StageSolver *solver, const Posed *posed, const double *x) {
  double polished[MOST_UNKNOWNS];
  vector_copy(solver->size, x, polished);
  return solver->settings.tolerance > 1e-14 || solve_plainly(posed, polished) == PLAIN_FAILED ||
         is_same(solver, posed->stages, x, polished);
}

/* After long wandering, a change in the last digits of the guess leads elsewhere. */
static bool is_luck(const Posed *posed, const double *root) {
  const size_t total = posed->count * posed->size;
  double x[MOST_UNKNOWNS];
  for (size_t i = 0; i < total; i++) {
    x[i] = 1e-13 * fabs(root[i]);
  }
  return solve_plainly(posed, x) == PLAIN_FAILED ||
         !(distance(total, x, root) <= 1e-6 * vector_length(total, root));
}

static const char *context;
static size_t nearby_count, far_count, missed_count;

bool stage_solve(StageSolver *solver, const Stage *stages, double *accelerations);
bool stage_solve(StageSolver *solver, const Stage *stages, double *accelerations) {
  Arena scratch = {0};
  Posed posed = {solver->model,
                 stages,
                 solver->count,
                 solver->stride,
                 solver->matrix,
                 .sparsity = residual_sparsity(&scratch, solver->model),
                 .at = residual_create(&scratch, solver->model, true)};
  dense_square(posed.count, posed.matrix, posed.square);
  double plain[MOST_UNKNOWNS] = {0}, last[MOST_SIZE];
  vector_copy(solver->moved, solver->last_position, last);
  const PlainEnd end = solve_plainly(&posed, plain);
  const bool is_solved = solve_unchecked(solver, stages, accelerations);
  if (end != PLAIN_FAILED && !(is_solved && vector_is_finite(solver->size, accelerations)) &&
      (end == PLAIN_NEARBY || !is_luck(&posed, plain))) {
    fail_msg("%s: gave up at t = %g, where plain Newton does not", context, stages->time);
  }
  if (is_solved && vector_is_finite(solver->size, accelerations) &&
      !is_root(solver, &posed, accelerations)) {
    fail_msg("%s: accepted no root at t = %g", context, stages->time);
  }
  /* Of two roots that are about as far, neither is the nearby one. */
  if (end == PLAIN_NEARBY && !is_same(solver, stages, accelerations, plain) &&
      !(reach(&posed, last, accelerations) < 1.1 * reach(&posed, last, plain))) {
    print_message("%s: found a farther root than plain Newton at t = %g\n", context, stages->time);
    missed_count++;
  }
  arena_free(&scratch);
  nearby_count += end == PLAIN_NEARBY;
  far_count += end == PLAIN_SOLVED;
  return is_solved;
}

static void check_steps(const Scheme *scheme, const Model *model, double step, double tolerance) {
  Stepper *const stepper =
      stepper_create(&arena, scheme, model, (SolverSettings){tolerance, MOST_ITERATIONS}, 0);
  size_t done = 0;
  while (done < STEPS && stepper_step(stepper, (double)done * step, step) &&
         vector_is_finite(stepper->state_size, stepper->position)) {
    done++;
  }
}

static unsigned long from_environment(const char *name, unsigned long fallback) {
  const char *const text = getenv(name);
  return text ? strtoul(text, NULL, 10) : fallback;
}

TEST(it_finishes_where_plain_newton_does_and_finds_its_nearby_root) {
  const Model *(*const kinds[])(Random *) = {
      stiff_problem,    soft_problem,        buckling_problem, reacting_problem,
      relaxing_problem, constrained_problem, switching_problem};
  const char *const names[] = {"backward_euler",
                               "bdf2",
                               "implicit_midpoint",
                               "trbdf2",
                               "newmark",
                               "generalized_alpha",
                               "gauss4",
                               "gauss6",
                               "radau5",
                               "avf",
                               "rattle"};
  const unsigned long seed = from_environment("SWEEP_SEED", 1);
  const unsigned long count = from_environment("SWEEP_PROBLEMS", 1200);
  Random random = {{0x330e, (unsigned short)seed, (unsigned short)(seed >> 16)}};
  for (unsigned long k = 0; k < count; k++) {
    const Model *const model = kinds[k % COUNT(kinds)](&random);
    const double step = decades(&random, -3, 0), tolerance = k % 5 < 2 ? 1e-6 : 1e-14;
    for (size_t i = 0; i < COUNT(names); i++) {
      context = text_format(&arena, "problem %lu, %s, step %g", k, names[i], step);
      if (!scheme_objection(scheme_find(names[i]), model)) {
        check_steps(scheme_find(names[i]), model, step, tolerance);
      }
    }
    arena_free(&arena);
  }
  assert_true(nearby_count > 5 * count && far_count > count);
  /* About one stage in a million has a second root that looks as near: where a step spans periods
     of a force, or where the motion has followed that root smoothly. */
  assert_true(missed_count <= 3 + nearby_count / 100000);
}

int main(void) {
  gsl_set_error_handler_off();
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_finishes_where_plain_newton_does_and_finds_its_nearby_root),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
