/* What can be said of a run before it is done. */
#include "run/run.h"

#include "run/runner.h"

const char *const STATUS_NAMES[3] = {"ok", "diverged", "failed"};

Sampling run_sampling(const Run *run) {
  Sampling sampling = run->sampling ? *run->sampling : (Sampling){0};
  if (run->clock.steps > 0 && run->clock.steps < run->samples) {
    sampling.traced.count = 0;
    sampling.has_log_time = false;
  }
  return sampling;
}

/* A figure of what any run keeps asks for no new runs. */
static Hash sampling_hash(Hash hash, Sampling sampling) {
  for (size_t i = 0; i < sampling.observed.count; i++) {
    hash = hash_text(hash_text(hash, sampling.observed.items[i].name),
                     sampling.observed.items[i].text);
  }
  for (size_t i = 0; i < sampling.drawn.count; i++) {
    if (!text_is_among(sampling.drawn.items[i], OBSERVABLE_NAMES, OBSERVABLE_COUNT)) {
      hash = hash_text(hash_text(hash, "drawn"), sampling.drawn.items[i]);
    }
  }
  for (size_t i = 0; i < sampling.traced.count; i++) {
    hash = hash_text(hash_text(hash, "traced"), sampling.traced.items[i]);
  }
  return sampling.has_log_time ? hash_text(hash, "log") : hash;
}

/* The timeout is left out: it changes no record that may be reused. */
Hash run_hash_on(Hash problem, const Run *run) {
  const Clock *const clock = &run->clock;
  const struct {
    double reals[6];
    uint64_t wholes[7];
  } description = {
      {clock->end_time, clock->dt, clock->fps, clock->jitter, clock->tolerance,
       run->solver.tolerance},
      {clock->policy, clock->steps, clock->substeps, clock->seed, run->solver.max_iterations,
       run->samples, run->state_intervals},
  };
  const Hash hash = sampling_hash(scheme_hash(problem, run->scheme), run_sampling(run));
  return hash_bytes(hash, &description, sizeof description);
}

Hash run_hash(const Run *run) {
  const Hash whole = run_hash_on(run->problem->hash, run);
  return run->runner && run->runner->fingerprint ? run->runner->fingerprint(whole, run) : whole;
}

static double expected_steps(const Clock *clock) {
  if (clock->policy == CLOCK_ADAPTIVE) {
    /* As for a scheme of order 4. Square roots are exact, so every machine cuts the same shards. */
    return 10 / sqrt(sqrt(clock->tolerance));
  }
  return clock->end_time * clock_rate(clock);
}

double run_expected_steps(const Run *run) {
  return expected_steps(&run->clock) * fmax(1, (double)run->clock.substeps);
}

size_t run_record_size(const Run *run) {
  const Model *const model = &run->problem->model;
  const double steps = expected_steps(&run->clock);
  const double states = 1 + fmin((double)run->state_intervals, steps);
  const double samples = fmin((double)run->samples, steps + 1);
  const Sampling sampling = run_sampling(run);
  /* The time, the energy and the probe; and two extremes of three numbers each. */
  const double sample_size = 2 + 2 * fmin(3, (double)model_unknowns(model)) +
                             (double)(sampling.drawn.count + 6 * sampling.traced.count);
  const double numbers =
      states * (double)(model->position_size + model->size) + samples * sample_size;
  return sizeof(Record) + (size_t)numbers * sizeof(double);
}
