#include "scheme/spectrum.h"

#include "scheme/family.h"

#include <assert.h>
#include <complex.h>
#include <gsl/gsl_eigen.h>
#include <math.h>

enum { MOST_VARIABLES = 32, BISECTIONS = 50, CUTS = 40 };

/* The search for a limit climbs from the first omega dt to the last by this ratio. */
static const double FIRST_PROBE = 1e-3, LAST_PROBE = 1e3, PROBE_RATIO = 1.06;

/* Growth by less than this in a step is not told from rounding. */
static const double GROWTH_SEEN = 1e-11;

/* Rounding splits a double root at zero into a complex pair of up to this size. */
static const double ZERO_ROOT = 1e-6;

/* Larger entries of a step's matrix overflow in the search for its roots. */
static const double OVERFLOWING = 1e100;

static void evaluate_spring(const Model *model, double time, const double *position,
                            const Evaluation *out) {
  (void)model;
  (void)time;
  if (out->potential) {
    *out->potential = *position * *position / 2;
  }
  if (out->gradient) {
    *out->gradient = *position;
  }
  if (out->hessian) {
    *out->hessian = 1;
  }
}

/* x'' + damping x' + x = 0 at rest, and a stepper on it. */
typedef struct {
  Arena arena;
  Model model;
  double mass, damping, zero;
  Matrix damping_matrix;
  Stepper *stepper;
} Bench;

static void open_bench(Bench *bench, const Scheme *scheme, double damping) {
  static const ModelType SPRING = {.evaluate = evaluate_spring};
  *bench = (Bench){
      .mass = 1, .damping = damping, .damping_matrix = {MATRIX_DIAGONAL, 1, NULL, &bench->damping}};
  bench->model = (Model){.type = &SPRING,
                         .size = 1,
                         .position_size = 1,
                         .position = &bench->zero,
                         .velocity = &bench->zero,
                         .mass = {MATRIX_DIAGONAL, 1, NULL, &bench->mass},
                         .total_mass = 1,
                         .damping = damping > 0 ? &bench->damping_matrix : NULL,
                         .pattern = pattern_dense(&bench->arena, 1, 1)};
  if (!scheme_objection(scheme, &bench->model) && !scheme_is_adaptive(scheme)) {
    bench->stepper =
        stepper_create(&bench->arena, scheme, &bench->model, (SolverSettings){1e-15, 50}, 0);
  }
}

static double *variable(const Stepper *stepper, size_t index) {
  if (index < stepper->state_size) {
    return &stepper->position[index];
  }
  index -= stepper->state_size;
  return &stepper->history[index / stepper->history_size][index % stepper->history_size];
}

/* A family's `step_matrix`, for one that declares its history. Column j is where a step takes the
   j-th unit vector. The steps before those leave a start behind. A step that cannot be taken counts
   as one that overflows. */
static size_t find_matrix(Stepper *stepper, double step, size_t most, double *matrix) {
  const size_t size = stepper->state_size + stepper->history_count * stepper->history_size;
  assert(size <= most);
  for (size_t turn = 0; turn < stepper->history_count + size; turn++) {
    const size_t column = turn < stepper->history_count ? 0 : turn - stepper->history_count;
    for (size_t i = 0; i < size; i++) {
      *variable(stepper, i) = i == column;
    }
    stepper->knows_force = false;
    bool is_finite = stepper_step(stepper, 0, step);
    for (size_t i = 0; i < size; i++) {
      matrix[i * size + column] = *variable(stepper, i);
      is_finite &= fabs(matrix[i * size + column]) < OVERFLOWING;
    }
    if (!is_finite) {
      matrix[0] = INFINITY;
      return 1;
    }
  }
  return size;
}

static bool find_eigenvalues(size_t size, double *matrix, double *parts) {
  gsl_matrix_view view = gsl_matrix_view_array(matrix, size, size);
  gsl_vector_complex_view values = gsl_vector_complex_view_array(parts, size);
  gsl_eigen_nonsymm_workspace *const workspace = gsl_eigen_nonsymm_alloc(size);
  if (!workspace) {
    exit_out_of_memory();
  }
  gsl_eigen_nonsymm_params(0, 1, workspace);
  const bool are_found = gsl_eigen_nonsymm(&view.matrix, &values.vector, workspace) == 0;
  gsl_eigen_nonsymm_free(workspace);
  return are_found;
}

typedef struct {
  double radius;            /* NaN if the step has no matrix */
  double complex principal; /* of the largest complex pair; NaN if there is none */
} Roots;

static Roots find_roots(const Bench *bench, double step) {
  double matrix[MOST_VARIABLES * MOST_VARIABLES] = {0};
  double parts[2 * MOST_VARIABLES];
  const Family *const family = bench->stepper->scheme->family;
  const size_t size = (family->step_matrix ? family->step_matrix : find_matrix)(
      bench->stepper, step, MOST_VARIABLES, matrix);
  if (size == 0) {
    return (Roots){NAN, NAN};
  }
  if (!(vector_largest(size * size, matrix) < OVERFLOWING) ||
      !find_eigenvalues(size, matrix, parts)) {
    return (Roots){INFINITY, NAN};
  }
  Roots roots = {0, NAN};
  for (size_t i = 0; i < size; i++) {
    const double complex root = parts[2 * i] + parts[2 * i + 1] * (double complex)I;
    roots.radius = fmax(roots.radius, cabs(root));

    if (cimag(root) > 0 && cabs(root) > ZERO_ROOT && !(cabs(roots.principal) > cabs(root))) {
      roots.principal = root;
    }
  }
  /* Of a one-step scheme's pair, it is the one that turns the way the state does. */
  roots.principal = size == 2 && matrix[1] < 0 ? conj(roots.principal) : roots.principal;
  return roots;
}

/* The principal root's angle, followed up from short steps since it may pass half a turn. */
static double follow_turn(const Bench *bench, double step, Roots roots) {
  const double angle = carg(roots.principal);
  if (step < 2 || isnan(angle)) {
    return angle;
  }
  const double shorter = fmin(step / 1.25, LAST_PROBE);
  const double before = follow_turn(bench, shorter, find_roots(bench, shorter));
  const double near = isnan(before) ? M_PI : before;
  return near + remainder(angle - near, 2 * M_PI);
}

/* A principal root is exp(W (-damping_ratio + i)), where the true one has W = omega dt (Hughes, The
   Finite Element Method, section 9.1). */
SpectrumPoint spectrum_measure(const Scheme *scheme, double omega_dt) {
  Bench bench;
  open_bench(&bench, scheme, 0);
  const Roots roots = bench.stepper ? find_roots(&bench, omega_dt) : (Roots){NAN, NAN};
  const double turn = follow_turn(&bench, omega_dt, roots);
  arena_free(&bench.arena);
  return (SpectrumPoint){roots.radius, -log(cabs(roots.principal)) / turn, omega_dt / turn - 1};
}

/* A step's rounding grows as its forces do. Past the last probe, damping holds them back. */
static double growth_seen(double step) {
  const double reach = fmin(step, LAST_PROBE);
  return GROWTH_SEEN + 1e-15 * reach * reach * (10 + reach);
}

static bool is_stable(Roots roots, double step) {
  return roots.radius <= 1 + growth_seen(step);
}

/* How far the principal roots are from meeting. */
static double separation(Roots roots) {
  return isnan(creal(roots.principal)) ? 0 : fabs(cimag(roots.principal));
}

/* Roots on the unit circle leave it where they meet, perhaps for a narrower range of steps than the
   probes resolve. Gives an unstable step from near where they come closest, or 0. */
static double search_meeting(const Bench *bench, double low, double high) {
  for (size_t i = 0; i < CUTS; i++) {
    const double steps[] = {low + 0.45 * (high - low), low + 0.55 * (high - low)};
    Roots roots[2];
    for (size_t k = 0; k < 2; k++) {
      roots[k] = find_roots(bench, steps[k]);
      if (!is_stable(roots[k], steps[k])) {
        return steps[k];
      }
    }
    if (separation(roots[0]) < separation(roots[1])) {
      high = steps[1];
    } else {
      low = steps[0];
    }
  }
  return 0;
}

/* A scheme that grows at every step, as a power of omega dt, is first seen to where that power
   rises out of the rounding. It is known by still growing well below there. */
static double locate_limit(const Bench *bench, double stable, double unstable) {
  for (size_t i = 0; i < BISECTIONS; i++) {
    const double middle = (stable + unstable) / 2;
    *(is_stable(find_roots(bench, middle), middle) ? &stable : &unstable) = middle;
  }
  const double below = 0.8 * stable;
  return find_roots(bench, below).radius > 1 + growth_seen(below) / 100 ? 0 : stable;
}

static double find_limit(const Bench *bench) {
  /* Weak damping allows forward Euler a step of `damping`, and strong of 2 / damping. */
  const double first =
      FIRST_PROBE * (bench->damping > 0 ? fmin(bench->damping, 1 / bench->damping) : 1);
  /* An overdamped mode creeps back in the time `damping`, which may set a splitting's limit. */
  const double last = LAST_PROBE * fmax(1, bench->damping);
  double separations[2] = {0, 0}; /* at the last probe, and at the one before */
  for (int probe = 0;; probe++) {
    const double step = first * pow(PROBE_RATIO, probe);
    if (step > last) {
      return INFINITY;
    }
    const Roots roots = find_roots(bench, step);
    if (isnan(roots.radius)) {
      return NAN;
    }
    if (!is_stable(roots, step)) {
      return probe == 0 ? 0 : locate_limit(bench, step / PROBE_RATIO, step);
    }
    if (roots.radius > 0.99 && separations[0] < fmin(separations[1], separation(roots))) {
      const double low = step / (PROBE_RATIO * PROBE_RATIO);
      const double unstable = search_meeting(bench, low, step);
      if (unstable > 0) {
        return locate_limit(bench, low, unstable);
      }
    }
    separations[1] = separations[0];
    separations[0] = separation(roots);
  }
}

double spectrum_damped_limit(const Scheme *scheme, double damping_ratio) {
  Bench bench;
  open_bench(&bench, scheme, 2 * damping_ratio);
  const double limit = bench.stepper ? find_limit(&bench) : NAN;
  arena_free(&bench.arena);
  return limit;
}

double spectrum_stability_limit(const Scheme *scheme) {
  return spectrum_damped_limit(scheme, 0);
}
