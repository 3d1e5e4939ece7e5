#include "results/trend.h"

#include "judge/round_off.h"
#include "ladder/resolution.h"

/* The most drift, relative to the energy's terms, that is put down to a solver's tolerance. */
static const double MOST_SOLVER_DRIFT = 1e-10;

/* The most, likewise, that is put down to the swing of a bounded error. */
static const double WIDEST_SWING = 0.25;

/* From this omega h on, a step does not follow the motion at all. */
static const double LONGEST_ANGLE = 2;

/* A gain of so many times the energy in play is a blow-up, as it is for a measured stable step. */
static const double BLOW_UP = 100;

static bool is_driven(const Model *model) {
  return (model->depends_on_time && model->unloaded_from == 0) || (model->features & FEATURE_FORCE);
}

/* Such a run conserves an energy near the true one (Hairer, Lubich and Wanner, Geometric Numerical
   Integration, chapters IX and XI). */
static bool has_modified_energy(const Run *run) {
  const Model *const model = &run->problem->model;
  const bool may_be_irreversible =
      (model->features & FEATURE_FIRST_ORDER) && !(model->features & FEATURE_ATTITUDE);
  return !may_be_irreversible &&
         (scheme_properties_on(run->scheme, model) & (SCHEME_SYMPLECTIC | SCHEME_REVERSIBLE)) &&
         (run->clock.steps > 0 || run->clock.jitter == 0) && !model->damping && !is_driven(model) &&
         run->solver.tolerance <= solver_default_tolerance(model);
}

/* The two energies differ by about (omega h)^p of their terms, which looks like a drift until the
   motion has come round. A solid's fastest modes carry little energy, resolved or not. */
static bool allows(const Job *job, double omega, double drift) {
  const double angle = omega * job->run.clock.end_time / job_steps(job);
  return drift <= pow(angle, job->run.scheme->order) &&
         (angle < LONGEST_ANGLE || job->run.problem->model.mesh);
}

/* On a large mesh the highest frequency can cost more than the run, so bounds are tried first. */
static bool is_within_swing(const Job *job, double drift) {
  const Problem *const problem = job->run.problem;
  const Model *const model = &problem->model;
  if (model->equation) {
    return drift <= WIDEST_SWING && allows(job, fastest_frequency(problem, job->record), drift);
  }
  const double at_start = frequency_of_one_unknown(model, problem->frequencies);
  const double *const end = job->record->arrays[ARRAY_POSITION].values;
  return drift <= WIDEST_SWING &&
         (allows(job, at_start, drift) ||
          allows(job, mode_highest(model, problem->frequencies).omega, drift) ||
          allows(job,
                 fmax(at_start, frequency_of_one_unknown_at(model, job->record->outcome.time, end)),
                 drift));
}

/* A damping scheme can recover from one. The energy in play is that of the start or of the calmest
   stretch, and the gain dwarfs the motion's other terms too. */
static bool blew_up(const EnergyBands *bands) {
  double calmest = INFINITY;
  for (size_t i = 0; i < BAND_COUNT; i++) {
    calmest = bands->kinetic[i] > 0 ? fmin(calmest, bands->kinetic[i]) : calmest;
  }
  return bands->highest > BLOW_UP * fmax(bands->start_scale, calmest) &&
         bands->highest > bands->scale / 2;
}

/* Far from the origin, the forces do work on the positions' rounding. They are at least about the
   kinetic energy over the length of the path. */
static double work_of_rounding(const Job *job) {
  const Outcome *const outcome = &job->record->outcome;
  const double path = outcome->velocity_scale * outcome->time;
  double kinetic = 0;
  for (size_t i = 0; i < BAND_COUNT; i++) {
    kinetic = fmax(kinetic, outcome->energy.kinetic[i]);
  }
  return path > 0 ? kinetic / path * round_off_worst(job_steps(job)) * outcome->position_scale : 0;
}

Trend trend_of(const Job *job) {
  const Outcome *const outcome = &job->record->outcome;
  const Model *const model = &job->run.problem->model;
  const EnergyBands *const bands = &outcome->energy;
  if (scheme_is_static(job->run.scheme)) {
    return TREND_UNKNOWN;
  }
  if (bands->count > 0 &&
      (outcome->status == STATUS_DIVERGED || (!is_driven(model) && blew_up(bands)))) {
    return TREND_GROWING;
  }
  const double solver = 2 * outcome->solver_velocity_error / outcome->velocity_scale;
  const double noise =
      round_off_worst(job_steps(job)) + (solver > 0 ? fmin(solver, MOST_SOLVER_DRIFT) : 0);
  const Trend trend =
      energy_trend(bands, noise * bands->scale + work_of_rounding(job), is_driven(model));
  if (trend == TREND_BOUNDED && model->damping && !is_driven(model) &&
      bands->last < bands->lowest / 2) {
    return TREND_DECAYING;
  }
  const bool is_swing = (trend == TREND_GROWING || trend == TREND_DECAYING) &&
                        has_modified_energy(&job->run) &&
                        is_within_swing(job, fmax(bands->highest, -bands->lowest) / bands->scale);
  return is_swing ? TREND_BOUNDED : trend;
}
