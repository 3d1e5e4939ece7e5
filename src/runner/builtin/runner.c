#include "runner/builtin/runner.h"

#include "runner/builtin/ensemble.h"
#include "runner/builtin/referee.h"
#include "runner/builtin/sampler.h"
#include "scheme/family.h"

/* A step costs about as much as so many unknowns do, however few there are. */
static const double STEP_OVERHEAD = 16;

/* About a millisecond, and about a second. A large mesh would not get far on that, so a run of few
   steps may do more. */
static const double SLIGHT_COST = 2e5, BEARABLE_COST = 5e8;
static const double FEW_STEPS = 40960, FEW_STEPS_COST = 4e9;

static Record execute(Arena *arena, const Run *run, RunProgress *progress) {
  Record record;
  ensemble_execute(arena, &run, 1, progress, &record);
  return record;
}

static double cost(const Run *run) {
  return run_expected_steps(run) * scheme_step_cost(run->scheme) *
         ((double)model_unknowns(&run->problem->model) + STEP_OVERHEAD);
}

static size_t memory(const Run *run) {
  return scheme_memory(run->scheme, &run->problem->model) + run_record_size(run);
}

static Expense expense(const Run *run, const Record *like) {
  (void)like;
  const double bearable = run_expected_steps(run) <= FEW_STEPS ? FEW_STEPS_COST : BEARABLE_COST;
  return cost(run) <= SLIGHT_COST ? EXPENSE_SLIGHT
         : cost(run) <= bearable  ? EXPENSE_BEARABLE
                                  : EXPENSE_EXCESSIVE;
}

/* The least order in the part of the state that the quantity covers. Without components it is a
   norm of all positions, or of all velocities too. Only typed models lose order, and their
   quantities are single numbers in the order of the state. */
static unsigned order_of(const Run *run, const Quantity *quantity) {
  const Model *const model = &run->problem->model;
  const bool is_part = quantity && quantity->count > 0;
  const size_t norm_count =
      model->position_size + (quantity && quantity->role == QUANTITY_VELOCITY ? model->size : 0);
  const size_t first = is_part ? quantity->first : 0;
  return scheme_order_of(run->scheme, model, first,
                         first + (is_part ? quantity->count : norm_count),
                         run->clock.steps > 0 || run->clock.jitter == 0);
}

static Promise promise(const Run *run, const Quantity *quantity, double claimed) {
  const Soundness soundness = run->scheme->soundness;
  const unsigned kept = order_of(run, quantity);
  const double order = kept < run->scheme->order ? fmin(claimed, kept) : claimed;
  return (Promise){order, claimed <= run->scheme->order && (soundness == COEFFICIENTS_SOUND ||
                                                            soundness == COEFFICIENTS_ROUNDED)};
}

static const char *needs_trust(Arena *arena, const Run *run, Place *place) {
  const Family *const family = run->scheme->family;
  return family->needs_trust ? family->needs_trust(arena, run->scheme, place) : NULL;
}

const Runner BUILTIN_RUNNER = {
    .execute = execute,
    .kinship = ensemble_kinship,
    .execute_together = ensemble_execute,
    .cost = cost,
    .memory = memory,
    .expense = expense,
    .promise = promise,
    .quantities = sampler_quantities,
    .needs_trust = needs_trust,
    .counts_work = true,
    .referee = &BUILTIN_REFEREE,
};
