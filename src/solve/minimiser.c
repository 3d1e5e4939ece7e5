/* The search starts from an extrapolated guess and iterates with a preconditioner kept from earlier
   stages. Where that stalls it rebuilds it, which at worst is Newton's method with a line search.
 */
#include "solve/minimiser.h"

#include "linalg/vector.h"
#include "solve/descent.h"
#include "solve/mixing.h"
#include "solve/preconditioner.h"
#include "solve/renewal.h"
#include "solve/subspace.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Bounds on the rate of convergence that an error estimate may assume. */
static const double FASTEST_RATE = 1e-4;
static const double SLOWEST_RATE = 0.9;

/* A preconditioner serves position weights within a factor of two of its own. */
static const double MOST_MISMATCH = 1. / 3;

/* A step above this share of the forces is still far from the solution. */
static const double FAR_STEP = 1e-3;

/* An objective that has fallen so many times its size, and is still no minimum, has none. */
static const double DEEPEST_FALL = 1e6;

/* A stage that outlasts the trusted iterations must make its objective fall. */
enum { TRUSTED_ITERATIONS = 8 };

struct Minimiser {
  Descent descent;
  SolverSettings settings;
  double *rates; /* of convergence, in each series */
  Preconditioner *preconditioner;
  PreconditionerKind kind;
  double built_weight; /* the position weight of the last build; NaN before the first */
  Renewal renewal;
  Mixing mixing;
  Subspace *subspace;           /* NULL unless the model is linear, and it pays */
  double mass_sum;              /* of the diagonal of M, which weights every norm */
  double size_sum, solve_count; /* of the accelerations so far */
  double potential;
  uint64_t iterations; /* of the search under way */
  bool is_cautious;
};

Minimiser *minimiser_create(Arena *arena, const Model *model, SolverSettings settings,
                            size_t series_count, Work *work) {
  const size_t size = model->size;
  Minimiser *const self = NEW(arena, Minimiser, 1);
  *self = (Minimiser){
      .descent = descent_create(arena, model, work),
      .settings = settings,
      .rates = NEW(arena, double, series_count),
      .preconditioner = preconditioner_create(arena, model, work),
      .kind = PRECONDITIONER_CHEAPEST,
      .built_weight = NAN,
      .mixing = mixing_create(arena, size),
  };
  if (model->is_linear) {
    self->subspace = subspace_create(arena, model, self->preconditioner);
  }
  for (size_t k = 0; k < series_count; k++) {
    self->rates[k] = SLOWEST_RATE;
  }
  for (size_t i = 0; i < size; i++) {
    self->mass_sum += self->descent.masses[i];
  }
  return self;
}

/* A guess can land where V is undefined, as in an inverted element. The last solution cannot. */
static bool start(Minimiser *self, const double *guess, const double *last_position) {
  const Stage *const stage = self->descent.stage;
  Iterate *const current = &self->descent.current;
  vector_add_scaled(self->descent.model->size, stage->position, stage->position_weight, guess,
                    current->position);
  vector_copy(self->descent.model->size, guess, current->acceleration);
  descent_confine(&self->descent, last_position, current);
  if (descent_evaluate(&self->descent, current)) {
    return true;
  }
  const double reciprocal = 1 / stage->position_weight;
  vector_combine(self->descent.model->size, 2, (const double[]){reciprocal, -reciprocal},
                 (const double *const[]){last_position, stage->position}, current->acceleration);
  return descent_place_and_evaluate(&self->descent, last_position, current);
}

static bool rebuild(Minimiser *self) {
  const Stage *const stage = self->descent.stage;
  const bool is_built = preconditioner_build(self->preconditioner, self->kind, stage->time,
                                             self->descent.current.position, stage->position_weight,
                                             stage->velocity_weight);
  self->built_weight = is_built ? stage->position_weight : NAN;
  self->renewal = renewal_start(preconditioner_build_cost(self->preconditioner));
  return is_built;
}

static double precondition(Minimiser *self, const Iterate *iterate) {
  preconditioner_apply(self->preconditioner, iterate->residual, mixing_open(&self->mixing));
  return mixing_measure(&self->mixing, iterate->residual);
}

/* Sizes are in the mass norm. */
typedef struct {
  double step, acceleration, position;
  double potential; /* at the proposal, supposing that it solves the stage */
} Proposal;

/* Puts the next acceleration and position in the trial. */
static Proposal propose(Minimiser *self) {
  const Iterate *const current = &self->descent.current;
  const Mixing *const mixing = &self->mixing;
  ProposalArguments arguments = {.acceleration = current->acceleration,
                                 .correction = mixing->corrections[0],
                                 .gradient = current->gradient,
                                 .residual = current->residual,
                                 .masses = self->descent.masses,
                                 .origin = self->descent.stage->position,
                                 .position_weight = self->descent.stage->position_weight,
                                 .count = mixing->count,
                                 .next = self->descent.trial.acceleration,
                                 .position = self->descent.trial.position};
  memcpy(arguments.targets, mixing->targets, sizeof arguments.targets);
  mixing_weights(mixing, arguments.weights);
  double sums[PROPOSAL_SUM_COUNT];
  pass_run(self->descent.kernels->propose, &arguments, mixing->size, PROPOSAL_SUM_COUNT, sums);
  self->iterations++;
  /* The trapezoidal rule, with the far gradient from r = 0 there. */
  const double mean_slope =
      sums[SUM_STEP_GRADIENT] - (sums[SUM_STEP_RESIDUAL] + sums[SUM_STEP_SQUARED]) / 2;
  return (Proposal){sqrt(sums[SUM_STEP_SQUARED] / self->mass_sum),
                    sqrt(sums[SUM_NEXT_SQUARED] / self->mass_sum),
                    sqrt(sums[SUM_POSITION_SQUARED] / self->mass_sum),
                    current->potential + arguments.position_weight * mean_slope};
}

/* Near equilibrium the acceleration is a small difference of forces, so the run's mean counts. */
static double force_scale(const Minimiser *self, const Proposal *proposal) {
  return fmax(proposal->acceleration, self->size_sum / (self->solve_count + 1));
}

static bool is_round_off(const Minimiser *self, const Proposal *proposal) {
  return self->descent.stage->position_weight * proposal->step <=
             100 * DBL_EPSILON * proposal->position ||
         proposal->step <= 1e4 * DBL_EPSILON * force_scale(self, proposal);
}

/* The last correction is applied without evaluating the forces again. */
static void finish(Minimiser *self, const Proposal *proposal, double leftover) {
  descent_accept_trial(&self->descent);
  self->potential = proposal->potential;
  self->size_sum += proposal->acceleration;
  self->solve_count++;
  self->descent.work->leftover = leftover;
}

typedef enum { ROUND_SOLVED, ROUND_SLOW, ROUND_STUCK, ROUND_OVERFLOWED } RoundEnd;

/* How a round of iterations with one preconditioner is going. */
typedef struct {
  uint64_t done;
  double first_size, size, former_size; /* of residuals, in the preconditioner's norm */
  double step, contraction;             /* of the last iteration */
} Round;

/* Either measure alone can be fooled: the residual's by stiff modes, the step's by stalling. And
   good iterations often alternate with poor ones, so the worse of the last two counts. */
static double measure_rate(Round *round, double step) {
  const double former = round->contraction;
  round->contraction = fmax(round->size / round->former_size, step / round->step);
  return fmin(fmax(fmax(round->contraction, former), FASTEST_RATE), SLOWEST_RATE);
}

static bool rebuilding_is_quicker(const Minimiser *self, const Round *round, double excess) {
  const double patience = self->renewal.build_cost + 4;
  return round->done >= 2 &&
         !(log(excess) * (double)round->done < log(round->first_size / round->size) * patience);
}

/* Close to the solution the objective's changes drown in round-off, and the residual's do not. Far
   from it, accepting a fall in either could go round in circles. */
static bool is_progress(const Minimiser *self, const Round *round, const Proposal *proposal) {
  const bool may_circle = self->iterations > TRUSTED_ITERATIONS &&
                          proposal->step > FAR_STEP * force_scale(self, proposal);
  return self->descent.trial.objective < self->descent.current.objective ||
         (!may_circle && round->size < round->former_size);
}

static RoundEnd iterate(Minimiser *self, bool is_fresh, double *rate) {
  self->mixing.count = 0;
  Round round = {0};
  round.first_size = round.size = precondition(self, &self->descent.current);
  for (; self->iterations < self->settings.max_iterations; round.done++) {
    const Proposal proposal = propose(self);
    if (!isfinite(round.size + proposal.step + proposal.acceleration + proposal.position)) {
      return ROUND_OVERFLOWED;
    }
    *rate = round.done > 0 ? measure_rate(&round, proposal.step) : *rate;
    round.step = proposal.step;
    const double goal = self->settings.tolerance * force_scale(self, &proposal);
    const double error = proposal.step * *rate / (1 - *rate);
    const bool is_noise = is_round_off(self, &proposal);
    const bool is_confined =
        descent_confine(&self->descent, self->descent.current.position, &self->descent.trial);
    if (!is_confined && (error <= goal || (is_noise && round.contraction > 0.5))) {
      finish(self, &proposal, error <= goal ? error : 0);
      renewal_count_solve(&self->renewal, (double)round.done + 1);
      return ROUND_SOLVED;
    }
    if (!is_noise && rebuilding_is_quicker(self, &round, error / goal)) {
      return ROUND_SLOW;
    }

    const bool is_finite = descent_evaluate(&self->descent, &self->descent.trial);
    round.former_size = round.size;
    round.size = is_finite ? precondition(self, &self->descent.trial) : INFINITY;
    if (!is_finite || !(is_noise || is_progress(self, &round, &proposal))) {
      return !is_fresh || round.done > 0 ||
                     (!self->is_cautious && descent_backtrack(&self->descent))
                 ? ROUND_SLOW
                 : ROUND_STUCK;
    }
    descent_accept_trial(&self->descent);
    if (is_confined) {
      return ROUND_SLOW;
    }
  }
  return ROUND_STUCK;
}

/* Where the objective is not convex, mixing heads for a saddle, and a shifted factor's step is too
   short. So that step is taken alone, and lengthened. */
static RoundEnd stride(Minimiser *self) {
  double *const correction = mixing_open(&self->mixing);
  preconditioner_apply(self->preconditioner, self->descent.current.residual, correction);
  self->iterations++;
  return descent_stride(&self->descent, correction) ? ROUND_SLOW : ROUND_STUCK;
}

/* A preconditioner drifts in proportion to its age, and a rate that is not measured again is
   trusted a little less at each stage. A linear model's does not drift. */
static double aged_rate(const Minimiser *self, double rate) {
  return rate * (self->descent.model->is_linear ? 1.01 : 1.1 + 1 / self->renewal.solve_count);
}

static RoundEnd minimise(Minimiser *self) {
  const double weight = self->descent.stage->position_weight;
  double *const rate = &self->rates[self->descent.stage->series];
  const double mismatch = weight == self->built_weight
                              ? 0
                              : fabs(weight - self->built_weight) / (weight + self->built_weight);
  *rate = fmin(SLOWEST_RATE, fmax(aged_rate(self, *rate), mismatch));
  const bool is_stale = !self->descent.model->is_linear && renewal_is_due(&self->renewal);
  unsigned builds = 0; /* after the trusted iterations */
  for (bool is_fresh = !(mismatch <= MOST_MISMATCH) || is_stale;; is_fresh = true) {
    if (is_fresh && !rebuild(self)) {
      return ROUND_STUCK;
    }
    const bool is_shifted = preconditioner_is_shifted(self->preconditioner);
    const bool is_late = self->iterations > TRUSTED_ITERATIONS;
    if (self->is_cautious && (is_shifted || (is_late && builds++ > 0))) {
      self->built_weight = NAN;
      return ROUND_STUCK;
    }
    const bool is_lost = is_fresh && is_late && is_shifted;
    const RoundEnd end = is_lost ? stride(self) : iterate(self, is_fresh, rate);
    /* How well a preconditioner does where it was built says nothing of the next stage. */
    *rate = is_fresh ? SLOWEST_RATE : *rate;
    if (end == ROUND_SOLVED || end == ROUND_OVERFLOWED) {
      return end;
    }
    const bool is_diagonal = preconditioner_kind(self->preconditioner) == PRECONDITIONER_DIAGONAL;
    if (self->iterations >= self->settings.max_iterations || (end == ROUND_STUCK && !is_diagonal)) {
      return ROUND_STUCK;
    }
    if (is_fresh && is_diagonal) {
      self->kind = PRECONDITIONER_ROUGH;
    }
  }
}

/* From the guess itself, each iteration would have left `rate` of the miss. */
static RoundEnd minimise_from_subspace(Minimiser *self) {
  const double miss = sqrt(subspace_descend(self->subspace, &self->descent) / self->mass_sum);
  const RoundEnd end = minimise(self);
  if (end == ROUND_SOLVED) {
    const double goal = self->settings.tolerance * self->size_sum / self->solve_count;
    const double unaided = log(goal / miss) / log(self->rates[self->descent.stage->series]);
    const bool pays =
        subspace_learn(self->subspace, &self->descent, (double)self->iterations, unaided);
    self->subspace = pays ? self->subspace : NULL;
  }
  return end;
}

Minimum minimiser_search(Minimiser *minimiser, const Stage *stage, const double *guess,
                         const double *last_position, bool is_cautious) {
  Iterate *const current = &minimiser->descent.current;
  minimiser->descent.stage = stage;
  minimiser->is_cautious = is_cautious;
  minimiser->iterations = 0;
  if (!start(minimiser, guess, last_position)) {
    return (Minimum){.end = MINIMUM_OVERFLOWED};
  }
  const double bottom = -DEEPEST_FALL * (fabs(current->objective) + fabs(current->potential));
  const RoundEnd end = (minimiser->subspace ? minimise_from_subspace : minimise)(minimiser);
  minimiser->descent.work->iterations += minimiser->iterations;
  if (end != ROUND_SOLVED) {
    return (Minimum){.end = end == ROUND_OVERFLOWED       ? MINIMUM_OVERFLOWED
                            : current->objective < bottom ? MINIMUM_BOTTOMLESS
                                                          : MINIMUM_MISSED};
  }
  return (Minimum){MINIMUM_FOUND, current->acceleration, minimiser->potential};
}

void minimiser_hand_over(Minimiser *minimiser, double **position) {
  double *const solved = minimiser->descent.current.position;
  minimiser->descent.current.position = *position;
  *position = solved;
}
