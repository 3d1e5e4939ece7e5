#include "model/typed_equation.h"

#include "linalg/vector.h"
#include "model/residual.h"

#include <string.h>

/* The cheapest and most wanted come first, since a run of a tape can stop after any group. */
enum { RESIDUAL, BY_RATE, BY_REST, BY_POSITION, GROUP_COUNT };

static inline void copy(size_t count, const double *from, double *to) {
  if (count >= SHORT_VECTOR) {
    memcpy(to, from, count * sizeof *to);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    to[i] = from[i];
  }
}

/* Only the first `rest_count` numbers of w are known. */
static inline void set_variables(const Typed *typed, const double *position, const double *rest,
                                 size_t rest_count, double *registers) {
  const size_t position_count = typed->equation.position_count;
  copy(position_count, position, registers);
  copy(rest_count, rest, registers + position_count);
}

/* A finite force can have a slope that is not, as |v| v has 0/0 at rest. Any slope serves there. */
static void clear_undefined(size_t count, double *slopes) {
  for (size_t k = 0; slopes && k < count; k++) {
    slopes[k] = isfinite(slopes[k]) ? slopes[k] : 0;
  }
}

static void evaluate(const Model *model, double time, const double *position, const double *rest,
                     const double *rate, const Residual *out) {
  const Typed *const typed = model->private;
  const Equation *const equation = &typed->equation;
  const size_t size = equation->sparsity.size;
  double *const registers = out->scratch;
  set_variables(typed, position, rest, size, registers);
  for (size_t i = 0; !equation->masses && i < size; i++) {
    registers[equation->position_count + size + i] = rate ? rate[i] : 0;
  }
  double *const by_rest = out->by_rate ? out->by_rest : NULL;
  double *const by_position = by_rest ? out->by_position : NULL;
  tape_apply(&typed->residual, registers, time, registers,
             (TapeOutputs){out->residual, out->by_rate, by_rest, by_position});
  clear_undefined(equation->sparsity.count, by_rest);
  clear_undefined(equation->position_count > 0 ? equation->sparsity.count : 0, by_position);
  for (size_t i = 0; equation->masses && rate && i < size; i++) {
    out->residual[i] += equation->masses[i] * rate[i];
  }
}

static double energy(const Model *model, double time, const double *position, const double *rest,
                     double *scratch, double *kinetic_energy) {
  const Typed *const typed = model->private;
  double energies[] = {NAN, NAN};
  if (!model->lacks_energy) {
    set_variables(typed, position, rest, model_unknowns(model), scratch);
    tape_apply(&typed->energy, scratch, time, scratch, (TapeOutputs){energies});
  }
  *kinetic_energy = energies[1];
  return energies[0];
}

static void drift(const Model *model, double time, const double *position, const double *velocity,
                  unsigned derivative, double *scratch, double *values) {
  const Typed *const typed = model->private;
  set_variables(typed, position, velocity, model->size, scratch);
  tape_apply(&typed->drift, scratch, time, scratch,
             (TapeOutputs){derivative == 1 ? values : NULL, derivative == 2 ? values : NULL});
}

void typed_measure(const Model *model, double time, const double *position,
                   const double *velocity UNUSED, const double *acceleration UNUSED,
                   const double *ledger UNUSED, double *scratch, double *values) {
  *values = model_constraint_error(model, time, position, scratch);
}

Terms terms_create(Draft *draft, Place place) {
  const Model *const model = draft->model;
  const size_t rates = model->features & FEATURE_VARYING_MASS ? residual_size(model) : 0;
  const size_t count = model_state_size(model) + rates + 1;
  return (Terms){.graph = graph_create(&draft->scratch, count), .place = place};
}

typedef struct {
  LIST(uint32_t) rows, columns;
  size_t *latest; /* for each column, one past the last entry that it has */
  size_t row_start;
  NodeList *groups;
} Entries;

/* Where the derivative of that row by that column goes. Rows come one after another. */
static NodeId *entry_at(Draft *draft, Terms *terms, Entries *entries, size_t row, size_t column,
                        size_t group) {
  const size_t latest = entries->latest[column];
  if (latest <= entries->row_start) {
    LIST_PUSH(draft->arena, entries->rows, (uint32_t)row);
    LIST_PUSH(draft->arena, entries->columns, (uint32_t)column);
    for (size_t k = BY_RATE; k < GROUP_COUNT; k++) {
      LIST_PUSH(&draft->scratch, entries->groups[k], graph_number(&terms->graph, 0));
    }
    entries->latest[column] = entries->rows.count;
  }
  return &entries->groups[group].items[entries->latest[column] - 1];
}

static void add_row(Draft *draft, Terms *terms, Entries *entries, size_t row, SlopeList slopes) {
  const size_t positions = residual_position_count(draft->model);
  const size_t state_size = model_state_size(draft->model);
  entries->row_start = entries->rows.count;
  if (terms->masses && terms->masses[row] != 0) {
    const NodeId mass = graph_number(&terms->graph, terms->masses[row]);
    *entry_at(draft, terms, entries, row, row, BY_RATE) = mass;
  }
  for (size_t k = 0; k < slopes.count; k++) {
    const size_t variable = slopes.items[k].variable;
    const size_t group = variable < positions    ? BY_POSITION
                         : variable < state_size ? BY_REST
                                                 : BY_RATE;
    const size_t first = group == BY_POSITION ? 0 : group == BY_REST ? positions : state_size;
    if (variable + 1 < terms->graph.variable_count) {
      *entry_at(draft, terms, entries, row, variable - first, group) = slopes.items[k].node;
    }
  }
}

bool terms_compile(Draft *draft, Terms *terms) {
  Model *const model = draft->model;
  Typed *const typed = draft->typed;
  const size_t size = residual_size(model);
  NodeList groups[GROUP_COUNT] = {terms->residuals};
  Entries entries = {.latest = NEW(&draft->scratch, size_t, size), .groups = groups};
  SlopeList slopes = {0};
  for (size_t row = 0; row < size; row++) {
    if (!draft_differentiate(draft, &terms->graph, terms->residuals.items[row], terms->place,
                             &slopes)) {
      return false;
    }
    add_row(draft, terms, &entries, row, slopes);
  }
  typed->residual = draft_compile(draft, &terms->graph, groups, GROUP_COUNT);
  typed->energy = draft_compile(draft, &terms->graph, &terms->energies, 1);
  typed->drift = draft_compile(draft, &terms->graph, terms->drifts, COUNT(terms->drifts));
  typed->divisors = draft_compile(draft, &terms->graph, &terms->divisors, 1);
  typed->equation =
      (Equation){residual_position_count(model),
                 {size, entries.rows.count, entries.rows.items, entries.columns.items},
                 terms->masses,
                 evaluate,
                 energy,
                 drift,
                 &typed->residual,
                 &typed->energy,
                 &typed->divisors,
                 terms->divisors.count};
  model->equation = &typed->equation;
  model->lacks_energy = terms->energies.count == 0;
  if (model->features & (FEATURE_CONSTRAINTS | FEATURE_ALGEBRAIC)) {
    model->scratch_size += size; /* for model_constraint_error */
    LIST_PUSH(draft->arena, model->quantities,
              (Quantity){.name = "constraint_error", .role = QUANTITY_OBSERVED});
  }
  return true;
}
