#include "model/potential.h"

#include <assert.h>

void potential_set(Arena *arena, Model *model, const Graph *graph,
                   const NodeList groups[POTENTIAL_GROUPS]) {
  const Tape tape = tape_compile(arena, graph, groups, POTENTIAL_GROUPS);
  model->potential = arena_copy(arena, &tape, 1, sizeof tape);
  if (tape.register_count > model->scratch_size) {
    model->scratch_size = tape.register_count;
  }
}

void potential_from_texts(Arena *arena, Model *model, double k, const char *const *texts) {
  static const char *const NAMES[] = {"k", "x", "y"};
  const size_t size = model->size;
  Arena scratch = {0};
  Graph graph = graph_create(&scratch, size + 1);
  const NodeId variables[] = {graph_number(&graph, k), 0, 1};
  NodeId *const nodes = NEW(&scratch, NodeId, 1 + size + size * size);
  for (size_t i = 0; i < 1 + size + size * size; i++) {
    const Expression *expression = NULL;
    Error error;
    const bool is_parsed = expression_parse(
        &scratch, texts[i], &(Scope){.variables = NAMES, .variable_count = 1 + size}, (Place){0},
        &expression, &error);
    assert(is_parsed);
    (void)is_parsed;
    nodes[i] = graph_add(&graph, expression, variables);
  }
  const NodeList groups[POTENTIAL_GROUPS] = {[GROUP_POTENTIAL] = {nodes, 1, 0},
                                             [GROUP_GRADIENT] = {nodes + 1, size, 0},
                                             [GROUP_HESSIAN] = {nodes + 1 + size, size * size, 0}};
  potential_set(arena, model, &graph, groups);
  arena_free(&scratch);
}

void potential_evaluate(const Model *model, double time, const double *position,
                        const Evaluation *out) {
  tape_apply(model->potential, position, time, out->scratch,
             (TapeOutputs){[GROUP_GRADIENT] = out->gradient,
                           [GROUP_POTENTIAL] = out->potential,
                           [GROUP_HESSIAN] = out->hessian});
}
