#include "ladder/rounding.h"

#include "judge/round_off.h"

/* A rounded position shifts the velocities too, as a motion of so many radians in all would. */
static const double TYPICAL_ANGLE = 10;

/* Two runs show how errors grow while their distance is between these shares of the motion. */
static const double LEAST_APART = 1e-11, MOST_APART = 0.1;

/* With the judge's margin on round-off, this still leaves five digits right. */
static const double MOST_NEGLIGIBLE = 1e-9;

/* A format that counts significant digits gains a place or two on smaller numbers. More than that,
   on a state of about the same size, means that zeros were dropped. */
static const double FINER_FORMAT = 1e-3, SAME_SIZE = 2;

const Quantity *record_quantity(const Record *record, const char *name, size_t hint) {
  const size_t count = record->quantities.count;
  for (size_t i = 0; i < count; i++) {
    const Quantity *const quantity = &record->quantities.items[(hint + i) % count];
    if (quantity->count > 0 && text_equal(quantity->name, name)) {
      return quantity;
    }
  }
  return NULL;
}

/* The largest difference of a component, as a share of the positions' or the velocities' size. */
static double relative_distance(const Record *first, const Record *second, size_t checkpoint) {
  double largest = 0;
  for (size_t i = 0; i < first->quantities.count; i++) {
    const Quantity *const quantity = &first->quantities.items[i];
    const double scale = quantity->role == QUANTITY_VELOCITY ? second->outcome.velocity_scale
                                                             : second->outcome.position_scale;
    for (size_t k = 0; k < quantity->count; k++) {
      const double apart = fabs(track_at(first, ARRAY_TRACK, checkpoint, quantity)[k] -
                                track_at(second, ARRAY_TRACK, checkpoint, quantity)[k]) -
                           track_at(first, ARRAY_TRACK_DOUBT, checkpoint, quantity)[k];
      largest = apart > largest * scale ? apart / scale : largest;
    }
  }
  return largest;
}

/* What rounding has left by the first checkpoint grows from there as the runs' own errors do. Each
   pair of runs bounds that growth from above, since a later impact or load adds to its distance. */
static void note_growth(const Job *coarse, const Job *fine, double *growth) {
  if (!job_is_ok(coarse) || !job_is_ok(fine) ||
      track_width(coarse->record) != track_width(fine->record)) {
    return;
  }
  const double first = relative_distance(coarse->record, fine->record, 1);
  double apart = first;
  for (size_t k = 2; first > LEAST_APART && k < CHECKPOINT_COUNT; k++) {
    apart = fmax(apart, relative_distance(coarse->record, fine->record, k));
    if (apart < MOST_APART) {
      growth[k] = fmin(growth[k], apart / first * sqrt(CHECKPOINTS[1] / CHECKPOINTS[k]));
    } else {
      growth[CHECKPOINT_COUNT + k] = fmax(growth[CHECKPOINT_COUNT + k], apart / first);
    }
  }
}

/* However it has grown, rounding is no more than what lies between two runs. */
static double most_growth(const Attempt *reference) {
  const Job *const fine = &reference->job, *const coarse = &reference->near;
  if (!job_is_ok(coarse) || !job_is_ok(fine) ||
      track_width(coarse->record) != track_width(fine->record)) {
    return INFINITY;
  }
  double apart = 0;
  for (size_t k = 1; k < CHECKPOINT_COUNT; k++) {
    apart = fmax(apart, relative_distance(coarse->record, fine->record, k));
  }
  return apart / round_off_typical(job_steps(fine));
}

void rounding_find_amplification(Case *subject) {
  double growth[2 * CHECKPOINT_COUNT]; /* the second half is from runs that parted altogether */
  for (size_t k = 0; k < COUNT(growth); k++) {
    growth[k] = NAN;
  }
  for (size_t i = 0; subject->truth != TRUTH_LIMIT && i < subject->trials.count; i++) {
    const Trial *const trial = subject->trials.items[i];
    for (size_t k = 1; k < trial->rungs.count; k++) {
      note_growth(&trial->rungs.items[k - 1].job, &trial->rungs.items[k].job, growth);
    }
  }
  double most = INFINITY;
  for (size_t i = 0; i < subject->attempts.count; i++) {
    const Attempt *const attempt = &subject->attempts.items[i];
    most = fmin(most, most_growth(attempt));
    note_growth(&attempt->far, &attempt->near, growth);
    note_growth(&attempt->near, &attempt->job, growth);
  }
  for (size_t k = 0; k < CHECKPOINT_COUNT; k++) {
    const double seen = fmax(1, isnan(growth[k]) ? growth[CHECKPOINT_COUNT + k] : growth[k]);
    subject->amplification[k] = fmin(seen, fmax(1, most));
  }
}

/* A stage's matrix is conditioned like its stiffest mode: rounded forces move the solution by about
   omega h roundings. */
static double share_rounded(const Case *subject, const Job *job, size_t checkpoint) {
  const Problem *const problem = job->run.problem;
  const double steps = job_steps(job);
  const double stages = scheme_is_implicit(job->run.scheme) ? 1 : scheme_step_cost(job->run.scheme);
  const double angle = scheme_is_implicit(job->run.scheme) && problem->model.mesh
                           ? frequency_of_one_unknown(&problem->model, problem->frequencies) *
                                 problem->end_time / steps
                           : 1;
  return round_off_typical(steps * stages) * fmax(1, angle) * subject->amplification[checkpoint];
}

static double velocity_of_rounding(const Job *job) {
  const double end_time = job->run.clock.end_time;
  return end_time > 0 ? TYPICAL_ANGLE * job->record->outcome.position_scale / end_time : 0;
}

double rounding_of(const Case *subject, const Job *job, QuantityRole role, double scale,
                   size_t checkpoint) {
  return share_rounded(subject, job, checkpoint) *
         (role == QUANTITY_VELOCITY ? fmax(scale, velocity_of_rounding(job)) : scale);
}

double rounding_at_end(Case *subject, const Job *job) {
  return share_rounded(subject, job, LAST_CHECKPOINT) * ruler_scale(&subject->ruler, job->record);
}

double rounding_negligible(double rounding, double scale) {
  return fmin(rounding, MOST_NEGLIGIBLE * scale);
}

static bool shows_more_digits(const Record *record, const Job *other) {
  if (!job_is_ok(other)) {
    return false;
  }
  const Outcome *const own = &record->outcome, *const theirs = &other->record->outcome;
  return theirs->printed_resolution > 0 &&
         theirs->printed_resolution < FINER_FORMAT * own->printed_resolution &&
         SAME_SIZE * theirs->position_scale >= own->position_scale;
}

static double finer_of(double resolution, const Record *record, const Job *other) {
  return shows_more_digits(record, other)
             ? fmin(resolution, other->record->outcome.printed_resolution)
             : resolution;
}

double rounding_of_print(const Trial *trial, const Record *record, double resolution) {
  for (size_t i = 0; resolution > 0 && i < trial->rungs.count; i++) {
    resolution = finer_of(resolution, record, &trial->rungs.items[i].job);
  }
  for (size_t i = 0; i < trial->strays.count; i++) {
    resolution = finer_of(resolution, record, &trial->strays.items[i]);
  }
  const Attempt *const reference = reference_chosen(trial->subject);
  return reference ? finer_of(resolution, record, &reference->job) : resolution;
}

double rounding_of_last_row(const Trial *trial, const Record *record) {
  return ruler_uniform(&trial->subject->ruler, record,
                       rounding_of_print(trial, record, record->outcome.position_resolution),
                       rounding_of_print(trial, record, record->outcome.printed_resolution));
}
