#include "model/start_check.h"

#include "base/text.h"
#include "linalg/null_vector.h"
#include "linalg/vector.h"
#include "model/saddle.h"

#include <string.h>

/* A miss counts from this share of what a change of each number by its own size would make. */
static const double TOLERANCE = 1e-10;

/* A zero may be typed as L*cos(pi/2). So no number counts as less than this share of the largest,
   unless that is over 1: the largest may be in other units. */
static const double LEAST_SHARE = 1e-3;

/* An unknown has a part in a null vector from this share of the largest on. */
static const double INVOLVED = 1e-4;
enum { MOST_NAMED = 6 };

typedef struct {
  Draft *draft;
  const Model *model;
  Sparsity sparsity;
  double *state, *values;
  Residual at;
} Check;

static Place place_of(const Check *check, const char *key) {
  return setting(check->draft->settings, key)->place;
}

/* The unknowns from `first` up to `end` that have a part in a null vector of the matrix `values`:
   by name, or past the names by number. NULL if there is none. */
static const char *singular_part(Check *check, size_t first, size_t end) {
  Arena *const scratch = &check->draft->scratch;
  const double *const vector = null_vector(scratch, check->sparsity, check->values);
  TextList names = {0};
  for (size_t i = first; vector && i < end && names.count <= MOST_NAMED; i++) {
    const size_t named = check->model->position_size;
    if (fabs(vector[i]) > INVOLVED * vector_largest(end - first, vector + first)) {
      LIST_PUSH(scratch, names,
                names.count == MOST_NAMED ? "..."
                : i < named               ? check->draft->names[i]
                                          : text_format(scratch, "%zu", i - named + 1));
    }
  }
  return vector ? text_join(scratch, names.items, names.count, ", ") : NULL;
}

/* The first algebraic row whose `misses` is more than rounding, or the count of rows. The rows'
   `derivatives` are by the `count` numbers of `part`. */
static size_t find_miss(Check *check, const double *misses, const double *derivatives,
                        const double *part, size_t count) {
  const size_t size = check->sparsity.size;
  const double largest = vector_largest(count, part);
  const double least = largest > 0 ? fmin(1, LEAST_SHARE * largest) : 1;
  double *const terms = NEW(&check->draft->scratch, double, size);
  for (size_t k = 0; k < check->sparsity.count; k++) {
    const size_t column = check->sparsity.columns[k];
    terms[check->sparsity.rows[k]] +=
        fabs(derivatives[k]) * fmax(least, column < count ? fabs(part[column]) : 0);
  }
  size_t row = 0;
  while (row < size && (!residual_is_algebraic(check->model, row) ||
                        fabs(misses[row]) <= TOLERANCE * terms[row])) {
    row++;
  }
  return row;
}

static bool check_finite(Check *check) {
  const Model *const model = check->model;
  const bool is_first_order = model->features & FEATURE_FIRST_ORDER;
  for (size_t i = 0; i < model->position_size; i++) {
    if (!isfinite(check->at.residual[i])) {
      return REFUSE(check->draft->error, place_of(check, is_first_order ? "rate" : "position"),
                    "the %s %s is not finite at the start; check %s",
                    is_first_order ? "rate of" : "force on", check->draft->names[i],
                    is_first_order ? "`initial`" : "`position` and `velocity`");
    }
  }
  double kinetic = 0;
  return model->lacks_energy ||
         isfinite(model_energy(model, 0, check->state, check->state + model->position_size,
                               check->at.scratch, &kinetic)) ||
         REFUSE(check->draft->error, place_of(check, is_first_order ? "energy" : "position"),
                "the energy is not finite at the start");
}

static bool check_algebraic(Check *check) {
  const Model *const model = check->model;
  const size_t size = check->sparsity.size;
  const size_t row = find_miss(check, check->at.residual, check->at.by_rest, check->state, size);
  if (row < size) {
    return REFUSE(
        check->draft->error, place_of(check, "initial"),
        "the initial state breaks algebraic equation %zu, that of %s: its rate is %.3g, "
        "and must be 0. Give `initial` values that meet it, as expressions or to 12 digits",
        row + 1, check->draft->names[row], -check->at.residual[row]);
  }
  for (size_t k = 0; k < check->sparsity.count; k++) {
    check->values[k] = !residual_is_algebraic(model, check->sparsity.rows[k]) ? check->at.by_rate[k]
                       : residual_is_algebraic(model, check->sparsity.columns[k])
                           ? check->at.by_rest[k]
                           : 0;
  }
  const char *const names = singular_part(check, 0, size);
  return !names || REFUSE(check->draft->error, place_of(check, "rate"),
                          "at the start, the algebraic equations do not determine %s: their index "
                          "is not 1. Differentiate such an equation, or write a mechanism as a "
                          "formula with `constraints`",
                          names);
}

/* [M G'; G 0], with an M whose largest entry is 1, or the identity; and rows of G like that. */
static void fill_saddle(Check *check, bool has_mass) {
  const Sparsity sparsity = check->sparsity;
  const size_t size = check->model->size;
  double *const largest = NEW(&check->draft->scratch, double, sparsity.size);
  for (size_t k = 0; k < sparsity.count; k++) {
    largest[sparsity.rows[k]] = fmax(largest[sparsity.rows[k]], fabs(check->at.by_position[k]));
  }
  const double heaviest = vector_largest(sparsity.count, check->at.by_rate);
  for (size_t k = 0; k < sparsity.count; k++) {
    const size_t row = sparsity.rows[k], column = sparsity.columns[k];
    const double value = row >= size      ? check->at.by_position[k] / largest[row]
                         : column >= size ? check->at.by_rest[k] / largest[column]
                         : has_mass       ? check->at.by_rate[k] / heaviest
                                          : row == column;
    check->values[k] = isfinite(value) ? value : 0;
  }
}

static bool check_constraints(Check *check) {
  const Model *const model = check->model;
  const size_t size = model->size;
  double *const misses[] = {check->at.residual,
                            NEW(&check->draft->scratch, double, check->sparsity.size)};
  model->equation->drift(model, 0, check->state, check->state + size, 1, check->at.scratch,
                         misses[1] + size);
  for (size_t k = 0; k < COUNT(misses); k++) {
    const char *const key = k == 0 ? "position" : "velocity";
    const size_t row =
        find_miss(check, misses[k], check->at.by_position, check->state + k * size, size);
    if (row < check->sparsity.size) {
      return REFUSE(
          check->draft->error, place_of(check, key),
          "the initial %s breaks constraint %zu, `%.60s`: %s is %.3g, and must be 0. Give "
          "values that keep it, as expressions or to 12 digits",
          key, row - size + 1, setting(check->draft->settings, "constraints")->words[row - size],
          k == 0 ? "its value" : "its rate of change", misses[k][row]);
    }
  }
  fill_saddle(check, false);
  const char *const numbers = singular_part(check, size, check->sparsity.size);
  if (numbers && !strchr(numbers, ',')) {
    return REFUSE(check->draft->error, place_of(check, "constraints"),
                  "constraint %s has no gradient at the start. Write it so that it changes sign, "
                  "as g does and g^2 does not, or start away from the singular position",
                  numbers);
  }
  return !numbers || REFUSE(check->draft->error, place_of(check, "constraints"),
                            "the constraints are redundant at the start: the gradients of numbers "
                            "%s depend on each other. Leave one out, or start away from "
                            "the singular position",
                            numbers);
}

static bool check_mass(Check *check) {
  for (size_t k = 0; k < check->sparsity.count; k++) {
    const size_t row = check->sparsity.rows[k];
    if (row == check->sparsity.columns[k] && check->at.by_rate[k] < 0) {
      return REFUSE(check->draft->error, place_of(check, "kinetic"),
                    "kinetic gives %s the negative mass %.3g at the start; check its signs",
                    check->draft->names[row], check->at.by_rate[k]);
    }
  }
  fill_saddle(check, true);
  const char *const names = singular_part(check, 0, check->model->size);
  return !names ||
         REFUSE(check->draft->error, place_of(check, "kinetic"),
                "the mass is singular at the start: a motion of %s has no kinetic energy. "
                "Use every velocity in `kinetic`, and start away from a pole of the "
                "coordinates",
                names);
}

/* What is left of a miss would come back in the multipliers, divided by the step squared. */
static bool settle(Check *check) {
  Model *const model = check->draft->model;
  double *const state = check->state;
  Saddle *const saddle = saddle_create(&check->draft->scratch, model);
  bool is_regular = saddle_factor(saddle, 0, state, state + model->size);
  if (is_regular) {
    saddle_settle(saddle, state);
    is_regular = saddle_factor(saddle, 0, state, state + model->size);
  }
  if (is_regular) {
    saddle_kick(saddle, 0, state + model->size);
  }
  model->position = state;
  model->velocity = state + model->size;
  model->multipliers = state + 2 * model->size;
  return (is_regular && saddle_find_multipliers(saddle, 0, state) &&
          vector_is_finite(model_state_size(model), state)) ||
         REFUSE(check->draft->error, place_of(check, "constraints"),
                "the forces of the constraints are not finite at the start; check `position`");
}

bool start_check(Draft *draft) {
  const Model *const model = draft->model;
  Check check = {draft,
                 model,
                 model->equation->sparsity,
                 NEW(draft->arena, double, model_state_size(model)),
                 NEW(&draft->scratch, double, model->equation->sparsity.count),
                 residual_create(&draft->scratch, model, true)};
  model_initial_state(model, check.state);
  residual_evaluate(model, 0, check.state, check.state + residual_position_count(model), NULL,
                    &check.at);
  const bool is_constrained = model->features & FEATURE_CONSTRAINTS;
  return check_finite(&check) &&
         (!(model->features & FEATURE_ALGEBRAIC) || check_algebraic(&check)) &&
         (!is_constrained || check_constraints(&check)) &&
         (!(model->features & FEATURE_VARYING_MASS) || check_mass(&check)) &&
         (!is_constrained || settle(&check));
}
