/* mass y' = rate(t, y), in the user's own variables. A mass of 0 makes an equation algebraic. */
#include "model/small.h"
#include "model/start_check.h"
#include "model/typed_equation.h"

static const Key KEYS[] = {
    {"variables", KEY_WORDS, .is_required = true, .example = "prey, predator",
     .help = "their names"},
    {"rate", KEY_WORDS, .is_required = true, .example = "prey*(2 - predator), predator*(prey - 1)",
     .help = "one expression for each variable, in the variables and t"},
    {"initial", KEY_NUMBERS, .example = "1, 3", .help = "the values at the start; by default zero"},
    {"mass", KEY_NUMBERS, RANGE_NOT_NEGATIVE, .fallback = "1",
     .help = "mass y' = rate: one for all variables, or one each; 0 makes an equation algebraic"},
    {"exact", KEY_WORDS,
     .help = "the solution, as one expression in t for each variable; it is checked"},
    {"energy", KEY_TEXT, .example = "prey - log(prey) + predator - 2*log(predator)",
     .help = "an expression in the variables and t that the solution keeps, if there is one"},
    {0},
};

/* In a norm, all variables weigh the same. */
static bool read_numbers(Draft *draft, Matrix *masses) {
  Model *const model = draft->model;
  const size_t size = model->position_size;
  if (!draft_read_each(draft, "mass", "variables", masses)) {
    return false;
  }
  model->features = FEATURE_FIRST_ORDER;
  model->mass = matrix_create_diagonal(draft->arena, size);
  model->total_mass = (double)size;
  for (size_t i = 0; i < size; i++) {
    model->mass.values[i] = 1;
    model->features |= masses->values[i] == 0 ? FEATURE_ALGEBRAIC : 0;
  }
  return small_read_list(draft->arena, setting(draft->settings, "initial"), size,
                         "one for each variable", &model->position, draft->error);
}

/* Half the sum of |y_i dE/dy_i| stands for a kinetic energy. It tells how much of E is in play,
   which E itself does not: a constant may have been added to it. */
static bool add_energies(Draft *draft, Terms *terms, Expressions energy) {
  Graph *const graph = &terms->graph;
  const NodeId whole = graph_add(graph, energy.items[0], NULL);
  SlopeList slopes = {0};
  if (!draft_differentiate(draft, graph, whole, energy.place, &slopes)) {
    return false;
  }
  NodeId sum = graph_number(graph, 0);
  for (size_t k = 0; k < slopes.count && slopes.items[k].variable < draft->model->position_size;
       k++) {
    const NodeId term =
        graph_apply(graph, OP_MULTIPLY, slopes.items[k].variable, slopes.items[k].node);
    sum = graph_apply(graph, OP_ADD, sum, graph_apply(graph, OP_ABS, term, term));
  }
  LIST_PUSH(&draft->scratch, terms->energies, whole);
  LIST_PUSH(&draft->scratch, terms->energies,
            graph_apply(graph, OP_MULTIPLY, graph_number(graph, 0.5), sum));
  return true;
}

static void add_divisors(Draft *draft, Terms *terms) {
  Graph *const graph = &terms->graph;
  NodeList parts = {0};
  graph_start_visit(graph);
  for (size_t i = 0; i < terms->residuals.count; i++) {
    if (terms->masses[i] == 0) {
      graph_reach(graph, terms->residuals.items[i], &parts);
    }
  }
  for (size_t k = 0; k < parts.count; k++) {
    const Node node = graph->nodes.items[parts.items[k]];
    const bool is_power = node.operation == OP_WHOLE_POWER || node.operation == OP_POWER;
    if (node.operation == OP_DIVIDE ||
        (is_power && graph->nodes.items[node.operands[1]].number < 0)) {
      LIST_PUSH(&draft->scratch, terms->divisors, node.operands[!is_power]);
    }
  }
}

static bool compile(Draft *draft, const double *masses) {
  const size_t size = draft->model->position_size;
  Expressions rates, energy;
  if (!draft_parse(draft, "rate", draft->names, size + 1, &rates)) {
    return false;
  }
  /* The energy is no load, whatever it does in time. */
  const Model moved = *draft->model;
  if (!draft_parse(draft, "energy", draft->names, size + 1, &energy)) {
    return false;
  }
  *draft->model = moved;
  Terms terms = terms_create(draft, rates.place);
  Graph *const graph = &terms.graph;
  terms.masses = masses;
  for (size_t i = 0; i < size; i++) {
    const NodeId rate = graph_add(graph, rates.items[i], NULL);
    LIST_PUSH(&draft->scratch, terms.residuals,
              graph_apply(graph, OP_MULTIPLY, graph_number(graph, -1), rate));
  }
  add_divisors(draft, &terms);
  return (energy.count == 0 || add_energies(draft, &terms, energy)) && terms_compile(draft, &terms);
}

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  Draft draft = draft_start(arena, settings, model, error);
  Matrix masses;
  const bool is_created =
      draft_read_names(&draft, "variables") && draft_check_count(&draft, "rate", "variables") &&
      draft_check_count(&draft, "exact", "variables") && read_numbers(&draft, &masses) &&
      compile(&draft, masses.values) && start_check(&draft) && draft_read_exact(&draft);
  arena_free(&draft.scratch);
  return is_created;
}

const ModelType ODE_MODEL = {
    .name = "ode",
    .help = "your own first-order equations, stiff or algebraic too",
    .kind = MODEL_FIRST_ORDER,
    .keys = KEYS,
    .example_end_time = "10",
    .example_sweep = "scheme = heun, sdirk3, rk4\ndt = 0.04 .. 0.0025",
    .create = create,
    .exact = typed_exact,
    .measure = typed_measure,
};
