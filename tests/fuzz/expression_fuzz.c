/* Parses, differentiates twice, compiles and runs any text. */
#include "base/text.h"
#include "expression/tape.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const Constant CONSTANTS[] = {{"k", 2}};
  static const char *const VARIABLES[] = {"x", "y"};
  const Scope scope = {CONSTANTS, COUNT(CONSTANTS), VARIABLES, COUNT(VARIABLES)};
  Arena arena = {0};
  const Expression *expression = NULL;
  Error error;
  if (expression_parse(&arena, text_copy(&arena, (const char *)data, size), &scope, (Place){0},
                       &expression, &error)) {
    Graph graph = graph_create(&arena, COUNT(VARIABLES));
    NodeList outputs = {0};
    SlopeList slopes = {0};
    LIST_PUSH(&arena, outputs, graph_add(&graph, expression, NULL));
    for (size_t k = 0; k < outputs.count && k < 3; k++) {
      graph_differentiate(&graph, outputs.items[k], &slopes);
      for (size_t i = 0; i < slopes.count; i++) {
        LIST_PUSH(&arena, outputs, slopes.items[i].node);
      }
    }
    const Tape tape = tape_compile(&arena, &graph, &outputs, 1);
    const double at[] = {expression_evaluate(expression, (double[]){0.5, -2}), 0};
    tape_apply(&tape, at, 0, NEW(&arena, double, tape.register_count),
               (TapeOutputs){NEW(&arena, double, outputs.count)});
  }
  arena_free(&arena);
  return 0;
}
