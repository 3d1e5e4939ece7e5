#include "solve/newton.h"

#include "linalg/vector.h"
#include "solve/mixing.h"
#include "solve/renewal.h"

#include <float.h>
#include <string.h>

enum { PATIENCE = 3, MOST_HALVINGS = 40, TOO_FEW_TO_TELL = 8 };

/* On stiff springs, corrections grow and shrink by turns even on the straight way to a root. That
   takes at most so many. */
enum { DIRECT = 10 };

/* The plain method meets at least this tolerance, so that a looser one changes no choice of root.
 */
static const double FEW_DIGITS = 1e-6;

/* No unknown's scale is below this share of the largest, whose rounding leaks into it. */
static const double LEAST_SCALE = 1e-10;

/* Past this, a weight would vanish and let any correction pass. */
static const double OVERFLOWING_SCALE = 1e150;

/* Terms that cancel inside a formula round by more than its derivatives tell. A correction that has
   stopped shrinking is put down to that below this share of the scale, or with a residual within
   this multiple of its known rounding. */
static const double MOST_NOISE = 1e-7, HIDDEN_ROUNDING = 1e4;

/* What is known of noise fades by this factor at each root. */
static const double FADING = 0.99;

/* The first correction may solve the linear unknowns, and tell nothing of the others' rate. */
static const double FASTEST_RATE = 1e-4;

/* A factor is suspect where its terms are so many times those at the last root. */
static const double STEEP = 100;

/* A kept factor whose first correction leaves more than this share is stale. */
static const double STALE_RATE = 0.9;

/* A correction that leaves at most this share of the way shows a problem to be so. */
static const double NEARLY_LINEAR = 0.2;

struct Newton {
  RootProblem problem;
  SolverSettings settings;
  Work *work;
  Mixing mixing;
  Renewal renewal;
  bool has_factor, has_served, has_stalled, went_straight;
  double leftover; /* as a share of the newest correction */
  double *residual, *rounding;
  double *usual_rounding; /* of the last factor that served a root */
  double *stalled;        /* the residual of the last search, if it stalled */
  double *noise;          /* the same of the roots that were accepted, fading */
  double *peaks;          /* of the roots so far */
  double *weights;        /* of the squares in a norm */
  double *weighted, *best, *first;
};

Newton *newton_create(Arena *arena, RootProblem problem, SolverSettings settings, Work *work) {
  Newton *const self = NEW(arena, Newton, 1);
  *self = (Newton){problem, settings, work, .mixing = mixing_create(arena, problem.size)};
  double **const vectors[] = {
      &self->residual, &self->rounding, &self->usual_rounding, &self->stalled, &self->noise,
      &self->peaks,    &self->weights,  &self->weighted,       &self->best,    &self->first};
  for (size_t k = 0; k < COUNT(vectors); k++) {
    *vectors[k] = NEW(arena, double, problem.size);
  }
  return self;
}

static double larger(double first, double second) {
  return first > second ? first : second;
}

static bool evaluate(Newton *self, const double *x) {
  self->work->iterations++;
  self->problem.residual(self->problem.context, x, self->residual);
  return vector_is_finite(self->problem.size, self->residual);
}

static bool confine(const Newton *self, const double *from, double *x) {
  return self->problem.confine && self->problem.confine(self->problem.context, from, x);
}

static bool linearise(Newton *self, const double *x, bool exactly) {
  if (self->has_served) {
    vector_copy(self->problem.size, self->rounding, self->usual_rounding);
  }
  self->has_served = false;
  self->renewal = renewal_start(self->problem.linearise_cost);
  return self->has_factor =
             self->problem.linearise(self->problem.context, x, exactly, self->rounding);
}

static const double *correct(Newton *self) {
  double *const correction = mixing_open(&self->mixing);
  self->problem.solve(self->problem.context, self->residual, correction);
  return correction;
}

/* A norm then gives the root mean square of a correction, relative to the unknowns' scales. */
static void weigh(Newton *self, const double *x, const double *correction) {
  const size_t size = self->problem.size;
  double *const weights = self->weights;
  for (size_t i = 0; i < size; i++) {
    weights[i] = larger(self->peaks[i], fabs(x[i] - correction[i]));
  }
  const bool has_one_scale = self->problem.has_one_scale;
  const double largest = vector_largest(size, weights), most = self->problem.common_scale;
  const double least =
      larger(sqrt(DBL_MIN), has_one_scale ? vector_length(size, weights) / sqrt((double)size)
                                          : LEAST_SCALE * (largest < most ? largest : most));
  for (size_t i = 0; i < size; i++) {
    const double scale = has_one_scale ? least : larger(weights[i], least);
    weights[i] = scale < OVERFLOWING_SCALE ? 1 / (scale * scale * (double)size) : (double)NAN;
  }
}

static double norm(const Newton *self, const double *correction) {
  return sqrt(vector_weighted_square(self->problem.size, self->weights, correction));
}

static bool is_within_rounding(const Newton *self, double multiple) {
  for (size_t i = 0; i < self->problem.size; i++) {
    if (!(fabs(self->residual[i]) <= multiple * self->rounding[i] + self->noise[i])) {
      return false;
    }
  }
  return true;
}

/* For a correction of that size that has stopped shrinking, though the factor is fresh. */
static bool blame_noise(Newton *self, double size) {
  if (!(size <= MOST_NOISE) && !is_within_rounding(self, HIDDEN_ROUNDING)) {
    return false;
  }
  vector_copy(self->problem.size, self->residual, self->stalled);
  return self->has_stalled = true;
}

/* After a correction of that size, at that rate of convergence. */
static bool meets_tolerance(Newton *self, double tolerance, double size, double rate) {
  const bool meets = rate < 1 && size * rate <= tolerance * (1 - rate);
  self->leftover = meets ? rate / (1 - rate) : 0;
  return meets;
}

static void take_mixed_step(Newton *self, double *x) {
  const Mixing *const mixing = &self->mixing;
  vector_add_scaled(mixing->size, x, -1, mixing->corrections[0], mixing->targets[0]);
  double weights[ANDERSON_DEPTH];
  mixing_weights(mixing, weights);
  memcpy(x, mixing->targets[0], mixing->size * sizeof *x);
  for (size_t k = 1; k < mixing->count; k++) {
    for (size_t i = 0; i < mixing->size; i++) {
      x[i] += weights[k] * (mixing->targets[k][i] - mixing->targets[0][i]);
    }
  }
}

typedef enum { ROUND_SOLVED, ROUND_CLOSER, ROUND_STUCK } RoundEnd;

/* How a round of iterations with one factor is going. Sizes are of corrections. */
typedef struct {
  uint64_t done, failures;
  double first, least, last, contraction;
} Round;

/* Good iterations often alternate with poor ones, so the worse of the last two counts. */
static double measure_rate(Round *round, double size) {
  const double former = round->contraction;
  round->contraction = round->done > 0 ? size / round->last : 0;
  round->first = round->done > 0 ? round->first : size;
  round->last = size;
  return round->done > 0 ? larger(FASTEST_RATE, larger(round->contraction, former)) : 0.5;
}

static bool linearising_is_quicker(const Newton *self, const Round *round) {
  return round->done > PATIENCE && round->failures == 0 &&
         log(round->least / self->settings.tolerance) * (double)round->done >
             log(round->first / round->least) * (2 * self->problem.linearise_cost + 8);
}

/* Where each unknown has its own scale, a stale factor can hide one behind the others. So a loose
   tolerance may not end a round at a correction that is still large. */
static bool may_end(const Newton *self, double size) {
  return self->problem.has_one_scale || size <= MOST_NOISE;
}

/* A Jacobian from far up an exponential makes any correction look small, and any residual like
   rounding. */
static bool is_steep(const Newton *self) {
  bool is_steeper = false;
  for (size_t i = 0; i < self->problem.size; i++) {
    is_steeper |= self->rounding[i] > STEEP * self->usual_rounding[i];
  }
  return is_steeper;
}

/* So does a scale that was taken from a wild first correction. */
static bool had_wild_scale(Newton *self, const double *x, const double *correction, double size) {
  weigh(self, x, correction);
  return !(norm(self, correction) <= STEEP * size);
}

/* Unless it solves, it leaves x at the best point that it found. */
static RoundEnd iterate(Newton *self, double *x, bool is_fresh, uint64_t *allowance) {
  const size_t bytes = self->problem.size * sizeof *x;
  Round round = {.least = INFINITY};
  self->mixing.count = 0;
  memcpy(self->best, x, bytes);
  for (; *allowance > 0 && evaluate(self, x); round.done++) {
    --*allowance;
    const double *const correction = correct(self);
    if (round.done == 0) {
      weigh(self, x, correction);
    }
    vector_multiply(self->problem.size, self->weights, correction, self->weighted);
    const double size = mixing_measure(&self->mixing, self->weighted);
    const double rate = measure_rate(&round, size);
    round.failures = size < round.least ? 0 : round.failures + 1;
    if ((may_end(self, size) && meets_tolerance(self, self->settings.tolerance, size, rate)) ||
        (isfinite(size) && is_within_rounding(self, 1)) ||
        (is_fresh && self->problem.is_large && round.failures == PATIENCE &&
         blame_noise(self, size))) {
      const bool is_suspect =
          round.done > 0 &&
          ((is_fresh && !self->problem.is_large && is_steep(self)) ||
           (round.first > NEARLY_LINEAR && had_wild_scale(self, x, correction, size)));
      vector_add_scaled(self->problem.size, x, -1, correction, x);
      renewal_count_solve(&self->renewal, (double)round.done + 1);
      return is_suspect ? ROUND_CLOSER : ROUND_SOLVED;
    }
    if (round.failures == 0) {
      round.least = size;
      memcpy(self->best, x, bytes);
    }
    if (round.failures == PATIENCE || (!is_fresh && round.done == 1 && !(rate < STALE_RATE)) ||
        linearising_is_quicker(self, &round)) {
      break;
    }
    take_mixed_step(self, x);
    if (confine(self, self->best, x)) {
      break;
    }
  }
  memcpy(x, self->best, bytes);
  return round.least < round.first / 4 ? ROUND_CLOSER : ROUND_STUCK;
}

bool newton_solve_nearby(Newton *newton, double *x) {
  newton->has_stalled = false;
  confine(newton, NULL, x);
  uint64_t allowance = newton->settings.max_iterations;
  for (bool is_fresh = !newton->has_factor || renewal_is_due(&newton->renewal); allowance > 0;
       is_fresh = true) {
    if (is_fresh && !linearise(newton, x, false)) {
      return false;
    }
    const RoundEnd end = iterate(newton, x, is_fresh, &allowance);
    if (end == ROUND_SOLVED || (end == ROUND_STUCK && is_fresh)) {
      return newton->has_factor = end == ROUND_SOLVED;
    }
  }
  return newton->has_factor = false;
}

/* Deuflhard's natural monotonicity test, by the factor of the step's start. */
static bool is_nearer_than(Newton *self, double size) {
  self->problem.solve(self->problem.context, self->residual, self->first);
  return norm(self, self->first) < size;
}

/* A step is halved until the residual is defined at its end, and if it is damped, smaller. */
static bool take_step(Newton *self, bool is_damped, const double *correction, double *x) {
  memcpy(self->best, x, self->problem.size * sizeof *x);
  for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
    vector_add_scaled(self->problem.size, self->best, -ldexp(1, -halvings), correction, x);
    confine(self, self->best, x);
    if (evaluate(self, x) && (!is_damped || is_nearer_than(self, norm(self, correction)))) {
      return true;
    }
  }
  return false;
}

bool newton_solve_plainly(Newton *newton, Attempt attempt, double *x) {
  const double tolerance =
      fmin(FEW_DIGITS, attempt == ATTEMPT_WAYSIDE ? 1 : newton->settings.tolerance);
  const uint64_t most_iterations = newton->settings.max_iterations;
  const uint64_t unconditional = attempt <= ATTEMPT_DIRECT  ? DIRECT
                                 : newton->problem.is_large ? 2 * DIRECT
                                                            : most_iterations;
  Newton *const self = newton;
  uint64_t shrinking = 0; /* how many corrections in a row were */
  self->mixing.count = 0;
  self->has_stalled = false;
  self->went_straight = true;
  confine(self, NULL, x);
  bool is_finite = evaluate(self, x);
  for (uint64_t done = 0; done < most_iterations; done++) {
    if ((done >= unconditional && shrinking + 1 < done) || !is_finite ||
        !linearise(self, x, true)) {
      return self->has_factor = false;
    }
    const double *const correction = correct(self);
    weigh(self, x, correction);
    const double size = norm(self, correction);
    const double rate = done > 0 ? size / norm(self, self->mixing.corrections[1]) : 1;
    /* One rate can be luck, so the correction itself must be within the tolerance. */
    if (meets_tolerance(self, tolerance, size, larger(0.5, rate)) ||
        (isfinite(size) && is_within_rounding(self, 1)) ||
        (done > 1 && rate > 0.9 && rate < 1.5 && blame_noise(self, size))) {
      self->leftover *= fmin(rate, 1);
      vector_add_scaled(self->problem.size, x, -1, correction, x);
      return true;
    }
    self->went_straight &= done == 0 || rate <= 0.5;
    shrinking = rate < 1 ? shrinking + 1 : 0;
    is_finite = take_step(self, attempt == ATTEMPT_DAMPED, correction, x);
  }
  self->work->lacked_iterations |=
      shrinking >= TOO_FEW_TO_TELL || most_iterations <= TOO_FEW_TO_TELL;
  return self->has_factor = false;
}

bool newton_went_straight(const Newton *newton) {
  return newton->went_straight;
}

/* Between the start and a place just beside it, two on the way and the root, the corrections must
   differ as the places do. Uneven shares keep a periodic force from hiding between them. */
bool newton_leads_to(Newton *newton, const double *start, const double *root,
                     const double *weights) {
  static const double SHARES[] = {1e-3, 0.38, 0.71, 1};
  const size_t size = newton->problem.size;
  double *const place = newton->best, *const first = newton->first, *const miss = newton->weighted;
  if ((!newton->has_factor && !linearise(newton, root, false)) || !evaluate(newton, start)) {
    return false;
  }
  newton->problem.solve(newton->problem.context, newton->residual, first);
  vector_add_scaled(size, start, -1, root, miss);
  const double way = vector_weighted_square(size, weights, miss);
  for (size_t k = COUNT(SHARES); k-- > 0;) {
    const double share = SHARES[k];
    vector_combine(size, 2, (const double[]){1 - share, share}, (const double *[]){start, root},
                   place);
    if (share == 1) {
      vector_clear(size, miss);
    } else if (evaluate(newton, place)) {
      newton->problem.solve(newton->problem.context, newton->residual, miss);
    } else {
      return false;
    }
    vector_combine(size, 4, (const double[]){1, -1, 1, -1},
                   (const double *[]){miss, first, start, place}, miss);
    if (!(vector_weighted_square(size, weights, miss) <=
          NEARLY_LINEAR * NEARLY_LINEAR * share * share * way)) {
      return false;
    }
  }
  return true;
}

void newton_forget(Newton *newton) {
  newton->has_factor = false;
}

const double *newton_accept(Newton *newton, const double *x) {
  newton->has_served = true;
  for (size_t i = 0; i < newton->problem.size; i++) {
    newton->peaks[i] = larger(newton->peaks[i], fabs(x[i]));
    newton->noise[i] = larger(newton->has_stalled ? 2 * fabs(newton->stalled[i]) : 0,
                              newton->noise[i] > DBL_MIN ? FADING * newton->noise[i] : 0);
    newton->weighted[i] = newton->leftover * newton->mixing.corrections[0][i];
  }
  return newton->weighted;
}
