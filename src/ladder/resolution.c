#include "ladder/resolution.h"

#include "run/track.h"
#include "scheme/family.h"
#include "scheme/spectrum.h"

double load_step(const Problem *problem) {
  return model_timing(&problem->model, problem->end_time, problem->frequencies).pulse / 2;
}

/* An Equation's track holds whole states. Reactions often start with no stiffness at all. */
static double highest_frequency(const Problem *problem, const Record *record) {
  const Model *const model = &problem->model;
  const Array track = record->arrays[ARRAY_TRACK];
  if (!model->equation || track.count != CHECKPOINT_COUNT * model_state_size(model)) {
    return mode_highest(model, problem->frequencies).omega;
  }
  double times[CHECKPOINT_COUNT];
  for (size_t k = 0; k < CHECKPOINT_COUNT; k++) {
    times[k] = CHECKPOINTS[k] * problem->end_time;
  }
  return frequency_on_track(model, times, track, problem->frequencies);
}

/* The stiffness at the start may be far from that on the way, as for a pendulum let go from high
   up; the ratio of velocities to positions is then the better guess. */
double fastest_frequency(const Problem *problem, const Record *record) {
  const double known = highest_frequency(problem, record);
  const double of_motion = record->outcome.velocity_scale / record->outcome.position_scale;
  return isfinite(of_motion) && of_motion > known ? of_motion : known;
}

/* The error of a mode of frequency w over the whole run is of the order of (w T) (w h)^p. */
double resolved_step(const Trial *trial) {
  const Job *const finest = &trial_finest(trial)->job;
  const Clock *const clock = &finest->run.clock;
  const double omega = fastest_frequency(finest->run.problem, finest->record);
  const double angle =
      fmin(1, 2 * pow(2 * omega * clock->end_time, -1 / fmax(1, trial->ladder->order)));
  return omega > 0 ? angle / omega * fmax(1, (double)clock->substeps) : INFINITY;
}

bool scheme_takes_given_steps(const Scheme *scheme) {
  return scheme->family && scheme->family->step && !scheme_is_static(scheme);
}

static double limit_on_mode(const Scheme *scheme, Mode mode) {
  return mode.omega > 0
             ? spectrum_damped_limit(scheme, mode.damping / (2 * mode.omega)) / mode.omega
             : INFINITY;
}

/* A scheme that treats positions and velocities differently sees an overdamped spring, and not each
   of its two real eigenvalues. Their product is the spring's omega^2. */
static Mode as_seen_by(const Scheme *scheme, Mode mode, double stiffest) {
  const bool is_real = mode.omega > 0 && mode.damping >= 2 * mode.omega;
  return is_real && !(scheme->family->handles & FEATURE_FIRST_ORDER)
             ? (Mode){stiffest, mode.omega + stiffest * stiffest / mode.omega}
             : mode;
}

static double smaller_or_nan(double a, double b) {
  return isnan(a) || a < b ? a : b;
}

/* Damping may steady the highest mode more than the lowest. */
double stable_step(const Problem *problem, const Scheme *scheme) {
  const Model *const model = &problem->model;
  const Mode highest = mode_highest_met(model, problem->frequencies);
  if (isnan(highest.omega) || !scheme_takes_given_steps(scheme)) {
    return NAN;
  }
  if (scheme->properties & SCHEME_A_STABLE) {
    return INFINITY;
  }
  if (model->equation) {
    double step = INFINITY;
    const Frequencies *const known = problem->frequencies;
    for (size_t k = 0; k < COUNT(known->critical); k++) {
      step = smaller_or_nan(
          step, limit_on_mode(scheme, as_seen_by(scheme, known->critical[k], known->stiffest)));
    }
    return step;
  }
  return smaller_or_nan(
      limit_on_mode(scheme, highest),
      model->damping ? limit_on_mode(scheme, mode_lowest(model, problem->frequencies)) : INFINITY);
}
