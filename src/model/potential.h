/* A potential that expressions give, as a tape in the coordinates and t. Explicit schemes can then
   step it in machine code, and many runs of it at once. */
#pragma once

#include "expression/tape.h"
#include "model/model.h"

/* The cheapest and most wanted come first, since the interpreter can stop after any group. */
enum { GROUP_GRADIENT, GROUP_POTENTIAL, GROUP_HESSIAN, POTENTIAL_GROUPS };

void potential_set(Arena *arena, Model *model, const Graph *graph,
                   const NodeList groups[POTENTIAL_GROUPS]);

/* For a built-in model of x, or of x and y, that has its size. The texts are the potential, its
   gradient and its Hessian row by row, and may use k. */
void potential_from_texts(Arena *arena, Model *model, double k, const char *const *texts);

/* A ModelType's `evaluate`. */
void potential_evaluate(const Model *model, double time, const double *position,
                        const Evaluation *out);
