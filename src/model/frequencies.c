/* K x = omega^2 M x. The highest mode is the largest eigenvalue of M^-1 K, and the lowest that of
   K^-1 M. With C = a M + b K, the same modes give the largest of M^-1 C and of K^-1 C. */
#include "model/frequencies.h"

#include "linalg/factor.h"
#include "linalg/inverse.h"
#include "linalg/lanczos.h"
#include "linalg/vector.h"
#include "model/eigenvalues.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The map x -> divisor^-1 numerator x, where the divisor has either an inverse or a factor. */
typedef struct {
  const Matrix *numerator;
  Inverse *inverse;
  Factor *factor;
} Quotient;

static void apply(void *context, const double *x, double *y) {
  const Quotient *const quotient = context;
  matrix_multiply(quotient->numerator, x, y);
  if (quotient->inverse) {
    inverse_apply(quotient->inverse, y, y);
  } else {
    factor_solve(quotient->factor, y, y);
  }
}

static double largest_eigenvalue(Quotient divisor, const Matrix *numerator, const Matrix *weight) {
  divisor.numerator = numerator;
  return numerator ? lanczos_largest_eigenvalue(apply, &divisor, weight) : 0;
}

static bool has_stiffness(const Model *model) {
  return model->type->kind == MODEL_MECHANICAL && !model->equation;
}

static Matrix stiffness_at(Arena *arena, const Model *model, double time, const double *position) {
  const Matrix stiffness = matrix_create(arena, model->pattern, MATRIX_BLOCKS);
  const Evaluation wanted = {.hessian = stiffness.values,
                             .scratch = NEW(arena, double, model->scratch_size)};
  model->type->evaluate(model, time, position, &wanted);
  return stiffness;
}

static Mode find_highest(const Model *model, double time, const double *position) {
  Arena arena = {0};
  const Matrix stiffness = stiffness_at(&arena, model, time, position);
  const Quotient by_mass = {.inverse = inverse_create(&arena, &model->mass)};
  const double square = largest_eigenvalue(by_mass, &stiffness, &model->mass);
  const double damping = largest_eigenvalue(by_mass, model->damping, &model->mass);
  arena_free(&arena);
  return (Mode){square <= 0 ? 0 : sqrt(square), damping};
}

static Mode find_lowest(const Model *model, double highest) {
  Arena arena = {0};
  const Matrix stiffness = stiffness_at(&arena, model, 0, model->position);
  const Quotient by_stiffness = {.factor = factor_create(&arena, model->pattern, FACTOR_PRECISE)};
  const double square = factor_compute(by_stiffness.factor, &stiffness)
                            ? 1 / largest_eigenvalue(by_stiffness, &model->mass, &model->mass)
                            : 0;
  /* Round-off can leave a free mode barely positive. */
  const Mode mode =
      square <= DBL_EPSILON * highest * highest
          ? (Mode){0}
          : (Mode){sqrt(square),
                   square * largest_eigenvalue(by_stiffness, model->damping, &stiffness)};
  arena_free(&arena);
  return mode;
}

double frequency_of_one_unknown_at(const Model *model, double time, const double *position) {
  if (!has_stiffness(model)) {
    return NAN;
  }
  Arena arena = {0};
  const Matrix stiffness = stiffness_at(&arena, model, time, position);
  double *const stiffnesses = NEW(&arena, double, model->size);
  double *const masses = NEW(&arena, double, model->size);
  matrix_diagonal(&stiffness, stiffnesses);
  matrix_diagonal(&model->mass, masses);
  double square = 0;
  for (size_t i = 0; i < model->size; i++) {
    square = fmax(square, fabs(stiffnesses[i]) / masses[i]);
  }
  arena_free(&arena);
  return isfinite(square) ? sqrt(square) : NAN;
}

double frequency_of_one_unknown(const Model *model, Frequencies *known) {
  if (!known->knows_one_unknown) {
    known->of_one_unknown = frequency_of_one_unknown_at(model, 0, model->position);
    known->knows_one_unknown = true;
  }
  return known->of_one_unknown;
}

static const Mode UNKNOWN = {NAN, NAN};

/* Rounding splits a double eigenvalue at 0 by up to this share of the largest. */
static const double SPLIT_ZERO = 1e-7;

/* Growth limits no step, so a growing mode counts only by its turning. */
static Mode mode_of(const double *eigenvalue) {
  const double size = hypot(eigenvalue[0], eigenvalue[1]);
  return eigenvalue[0] < -1e-12 * size ? (Mode){size, -2 * eigenvalue[0]}
                                       : (Mode){fabs(eigenvalue[1]), 0};
}

/* The highest and the lowest mode at a state. Any of them may become one of `critical`. */
static void meet_stiffness(const Model *model, double time, const double *state,
                           Frequencies *known) {
  if (model->features & FEATURE_FIRST_ORDER || known->critical[DAMPING_CLASSES - 1].omega == 0) {
    return;
  }
  const Eigenvalues found = eigenvalues_undamped_at(model, time, state);
  for (size_t i = 0; i < found.count; i++) {
    known->stiffest = fmax(known->stiffest, mode_of(found.values[i]).omega);
  }
}

static void survey_state(const Model *model, double time, const double *state, Mode *extremes,
                         Mode *critical) {
  const Eigenvalues found = eigenvalues_at(model, time, state);
  Mode highest = found.count > 0 ? (Mode){0} : UNKNOWN;
  for (size_t i = 0; i < found.count; i++) {
    highest = mode_of(found.values[i]).omega > highest.omega ? mode_of(found.values[i]) : highest;
  }
  extremes[0] = extremes[1] = highest;
  for (size_t i = 0; i < found.count; i++) {
    const Mode mode = mode_of(found.values[i]);
    if (!(mode.omega > SPLIT_ZERO * highest.omega)) {
      continue;
    }
    extremes[1] = mode.omega < extremes[1].omega ? mode : extremes[1];
    Mode *const peer = &critical[lround(mode.damping / mode.omega / 2 * (DAMPING_CLASSES - 1))];
    Mode *const least = &critical[DAMPING_CLASSES];
    *peer = mode.omega > peer->omega ? mode : *peer;
    if (mode.damping * least->omega * least->omega <= least->damping * mode.omega * mode.omega &&
        (found.is_whole || mode.omega > highest.omega / 2)) {
      *least = mode;
    }
  }
  extremes[1] = found.is_whole ? extremes[1] : UNKNOWN;
}

static void survey_start(const Model *model, Frequencies *known) {
  Arena arena = {0};
  double *const state = NEW(&arena, double, model_state_size(model));
  Mode extremes[2];
  model_initial_state(model, state);
  survey_state(model, 0, state, extremes, known->critical);
  meet_stiffness(model, 0, state, known);
  known->highest = extremes[0];
  known->lowest = extremes[1];
  known->knows_highest = known->knows_lowest = true;
  arena_free(&arena);
}

Mode mode_highest(const Model *model, Frequencies *known) {
  if (!known->knows_highest && model->equation) {
    survey_start(model, known);
  } else if (!known->knows_highest) {
    known->highest = has_stiffness(model) ? find_highest(model, 0, model->position) : UNKNOWN;
    known->knows_highest = true;
  }
  return known->highest;
}

Mode mode_lowest(const Model *model, Frequencies *known) {
  const double highest = mode_highest(model, known).omega;
  if (!known->knows_lowest) {
    known->lowest = isnan(highest) ? UNKNOWN : find_lowest(model, highest);
    known->knows_lowest = true;
  }
  return known->lowest;
}

double frequency_on_track(const Model *model, const double *times, Array states,
                          Frequencies *known) {
  const size_t size = model_state_size(model);
  const Hash track = hash_bytes((Hash){0}, states.values, states.count * sizeof(double));
  if (!hash_equal(track, known->track)) {
    known->track = track;
    known->on_track = mode_highest(model, known).omega;
    for (size_t k = 0; k < states.count / size; k++) {
      Mode extremes[2];
      survey_state(model, times[k], states.values + k * size, extremes,
                   (Mode[DAMPING_CLASSES + 1]){{0}});
      known->on_track = fmax(known->on_track, extremes[0].omega);
    }
  }
  return known->on_track;
}

static void meet_eigenvalues(const Model *model, Array times, Array positions, Array velocities,
                             Frequencies *known) {
  Arena arena = {0};
  double *const state = NEW(&arena, double, model_state_size(model));
  for (size_t k = 0; k < times.count; k++) {
    memcpy(state, positions.values + k * model->position_size,
           model->position_size * sizeof *state);
    for (size_t i = 0; i < model->size; i++) {
      state[model->position_size + i] = velocities.values[k * model->size + i];
    }
    Mode extremes[2];
    survey_state(model, times.values[k], state, extremes, known->critical);
    meet_stiffness(model, times.values[k], state, known);
    known->highest_met =
        extremes[0].omega > known->highest_met.omega ? extremes[0] : known->highest_met;
  }
  arena_free(&arena);
}

/* A Hessian costs about its entries, and eigenvalues the square of their count for each unknown. */
double modes_affordable_states(const Model *model) {
  const double size = (double)model_state_size(model);
  return model->equation ? fmax(8, 2e7 / (size * pow(fmin(size, MOST_EIGENVALUES), 2)))
                         : fmax(64, 1e7 / (double)pattern_value_count(model->pattern));
}

/* The cheap bound picks a few states, where it peaks, for Lanczos' method. */
void modes_meet(const Model *model, Array times, Array positions, Array velocities,
                Frequencies *known) {
  enum { STRETCHES = 32 };
  if (known->knows_highest_met) {
    return;
  }
  known->highest_met = mode_highest(model, known);
  known->knows_highest_met = true;
  if (model->equation) {
    meet_eigenvalues(model, times, positions, velocities, known);
    return;
  }
  for (size_t stretch = 0; stretch < STRETCHES; stretch++) {
    size_t stiffest = times.count;
    double highest = 0;
    for (size_t i = stretch * times.count / STRETCHES; i < (stretch + 1) * times.count / STRETCHES;
         i++) {
      const double omega =
          frequency_of_one_unknown_at(model, times.values[i], positions.values + i * model->size);
      stiffest = omega > highest ? i : stiffest;
      highest = fmax(highest, omega);
    }
    if (stiffest < times.count) {
      const Mode mode =
          find_highest(model, times.values[stiffest], positions.values + stiffest * model->size);
      known->highest_met = mode.omega > known->highest_met.omega ? mode : known->highest_met;
    }
  }
}

Mode mode_highest_met(const Model *model, Frequencies *known) {
  return known->knows_highest_met ? known->highest_met : mode_highest(model, known);
}

/* x -> x - (M + tau^2 K)^-1 M x multiplies a mode by s / (1 + s), where s = (omega tau)^2. Eight
   passes leave under 1e-5 of one at half of 1/tau, and over 0.6 of one at four times that. */
enum { FILTER_PASSES = 8 };

/* The share of x that lasts to the end, were it one mode. */
static double survival(const Model *model, const Matrix *stiffness, const double *x,
                       double end_time) {
  if (!model->damping) {
    return 1;
  }
  const double mass = matrix_quadratic_form(&model->mass, x);
  const double square = matrix_quadratic_form(stiffness, x) / mass;
  const double damping = matrix_quadratic_form(model->damping, x) / mass;
  const double decay = damping * damping < 4 * square ? damping / 2 : square / damping;
  return decay > 0 ? exp(-decay * end_time) : 1;
}

/* How far the modes that are left of a displacement or a velocity x swing at the end. The slowest
   of them swing furthest and longest, and one more solve brings those out. */
static Amplitude filter(const Model *model, Factor *factor, const Matrix *stiffness, double tau,
                        bool is_velocity, double *x, double end_time) {
  Arena arena = {0};
  double *const momentum = NEW(&arena, double, model->size);
  double *const slow = NEW(&arena, double, model->size);
  for (size_t pass = 1; pass <= FILTER_PASSES; pass++) {
    vector_add_scaled(model->size, x, -1, slow, x);
    matrix_multiply(&model->mass, x, momentum);
    factor_solve(factor, momentum, slow);
  }
  const double size = vector_dot(model->size, momentum, x);
  const double position = is_velocity ? tau * tau * vector_dot(model->size, momentum, slow) : size;
  const double velocity = is_velocity ? size : fabs(matrix_quadratic_form(stiffness, x));
  const Amplitude swing = {
      sqrt(position / model->total_mass) * survival(model, stiffness, slow, end_time),
      sqrt(velocity / model->total_mass) * survival(model, stiffness, x, end_time)};
  arena_free(&arena);
  return swing;
}

/* The first pass of the filter on the velocity. Under a load, the fast modes swing about an
   equilibrium that moves at -K^-1 times the gradient's rate of change. */
static void start_on_velocity(Arena *arena, const Model *model, Factor *factor, double tau,
                              double moment, double *x) {
  double *const room = NEW(arena, double, model->size);
  const Evaluation wanted = {.gradient = room, .scratch = NEW(arena, double, model->scratch_size)};
  matrix_multiply(&model->mass, model->velocity, x);
  static const double DIFFERENCE[] = {-1.5, 2, -0.5};
  for (size_t k = 0; model->depends_on_time && k < COUNT(DIFFERENCE); k++) {
    model->type->evaluate(model, (double)k * moment, model->position, &wanted);
    vector_add_scaled(model->size, x, -tau * tau * DIFFERENCE[k] / moment, room, x);
  }
  factor_solve(factor, x, x);
  vector_add_scaled(model->size, model->velocity, -1, x, x);
}

static bool factor_shifted(Arena *arena, const Model *model, const Matrix *stiffness, double tau,
                           Factor *factor) {
  Matrix *const shifted = NEW(arena, Matrix, 1);
  *shifted = matrix_scaled(arena, stiffness, tau * tau);
  matrix_add(shifted, 1, &model->mass);
  return factor_compute(factor, shifted);
}

/* The first pass turns the force into a displacement. A mode that is followed out of phase is off
   by up to twice its size. */
static Amplitude find_beyond(const Model *model, double omega, double end_time, double pulse) {
  Arena arena = {0};
  const double tau = 2 / omega;
  Factor *const factor = factor_create(&arena, model->pattern, FACTOR_PRECISE);
  Matrix stiffness = stiffness_at(&arena, model, 0, model->position);
  bool has_modes = factor_shifted(&arena, model, &stiffness, tau, factor);
  /* A solid that starts from an unstable shape leaves it, and rings in its modes at rest. */
  if (!has_modes && model->mesh) {
    stiffness = stiffness_at(&arena, model, 0, NEW(&arena, double, model->position_size));
    has_modes = factor_shifted(&arena, model, &stiffness, tau, factor);
  }
  Amplitude sum = {0};
  if (has_modes) {
    double *const x = NEW(&arena, double, model->size);
    model->type->evaluate(
        model, 0, model->position,
        &(Evaluation){.gradient = x, .scratch = NEW(&arena, double, model->scratch_size)});
    factor_solve(factor, x, x);
    vector_scale(model->size, tau * tau, x, x);
    const Amplitude of_force = filter(model, factor, &stiffness, tau, false, x, end_time);
    start_on_velocity(&arena, model, factor, tau, 1e-5 * fmin(end_time, pulse), x);
    const Amplitude of_velocity = vector_largest(model->size, x) > 0
                                      ? filter(model, factor, &stiffness, tau, true, x, end_time)
                                      : (Amplitude){0};
    sum = (Amplitude){2 * hypot(of_force.position, of_velocity.position),
                      2 * hypot(of_force.velocity, of_velocity.velocity)};
  }
  arena_free(&arena);
  return sum;
}

Amplitude modes_beyond(const Model *model, double omega, double end_time, Frequencies *known) {
  enum { MOST_ABOVE_ONE_UNKNOWN = 4 };
  if (!(MOST_ABOVE_ONE_UNKNOWN * frequency_of_one_unknown(model, known) > omega)) {
    return (Amplitude){0};
  }
  for (size_t i = 0; i < known->cut_count && i < REMEMBERED_CUTS; i++) {
    if (known->cuts[i] == omega) {
      return known->beyond[i];
    }
  }
  const size_t slot = known->cut_count++ % REMEMBERED_CUTS;
  known->cuts[slot] = omega;
  return known->beyond[slot] =
             find_beyond(model, omega, end_time, model_timing(model, end_time, known).pulse);
}

Timing model_timing(const Model *model, double end_time, Frequencies *known) {
  if (!known->knows_timing) {
    known->timing = timing_find(&model->loads, end_time);
    known->knows_timing = true;
  }
  return known->timing;
}
