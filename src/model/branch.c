#include "model/branch.h"

#include "expression/tape.h"
#include "linalg/lu.h"
#include "linalg/vector.h"
#include "model/residual.h"

struct Branch {
  const Model *model;
  Residual at;
  LIST(size_t) entries; /* the derivatives of algebraic equations by algebraic variables */
  double *values, *divisors;
  Lu *lu;
};

Branch *branch_create(Arena *arena, const Model *model) {
  const Sparsity whole = model->equation->sparsity;
  Branch *const self = NEW(arena, Branch, 1);
  *self = (Branch){model, residual_create(arena, model, true),
                   .values = NEW(arena, double, whole.count),
                   .divisors = NEW(arena, double, model->equation->divisor_count + 1)};
  uint32_t *const places = NEW(arena, uint32_t, whole.size), size = 0;
  for (size_t i = 0; i < whole.size; i++) {
    places[i] = size;
    size += residual_is_algebraic(model, i);
  }
  uint32_t *const rows = NEW(arena, uint32_t, whole.count);
  uint32_t *const columns = NEW(arena, uint32_t, whole.count);
  for (size_t k = 0; k < whole.count; k++) {
    if (residual_is_algebraic(model, whole.rows[k]) &&
        residual_is_algebraic(model, whole.columns[k])) {
      rows[self->entries.count] = places[whole.rows[k]];
      columns[self->entries.count] = places[whole.columns[k]];
      LIST_PUSH(arena, self->entries, k);
    }
  }
  self->lu = lu_create(arena, (Sparsity){size, self->entries.count, rows, columns});
  return self;
}

Hash branch_signs(Branch *branch, double time, const double *state) {
  const Equation *const equation = branch->model->equation;
  double *const scratch = branch->at.scratch, *const signs = branch->divisors;
  residual_evaluate(branch->model, time, state, state, NULL, &branch->at);
  for (size_t k = 0; k < branch->entries.count; k++) {
    branch->values[k] = branch->at.by_rest[branch->entries.items[k]];
  }
  vector_copy(equation->sparsity.size, state, scratch);
  tape_apply(equation->divisor_tape, scratch, time, scratch, (TapeOutputs){signs});
  for (size_t i = 0; i < equation->divisor_count; i++) {
    signs[i] = signs[i] > 0;
  }
  signs[equation->divisor_count] = lu_factor(branch->lu, branch->values) ? lu_sign(branch->lu) : 0;
  return hash_bytes((Hash){0}, signs, (equation->divisor_count + 1) * sizeof *signs);
}
