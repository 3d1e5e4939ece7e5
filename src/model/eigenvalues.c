/* A small change (dq, dw) of the state obeys

     dq' = dv,   dR/dw' dw' + dR/dz dz = -dR/dq dq - dR/dy dy,

   where z is the algebraic part of w and y the rest. A constraint's row says G dv' = 0 instead.
   That map has the equation's eigenvalues, and zeros. A large one is projected by Arnoldi's method.
 */
#include "model/eigenvalues.h"

#include "linalg/lu.h"
#include "linalg/vector.h"
#include "model/saddle.h"

#include <gsl/gsl_eigen.h>

/* A vector that orthogonalising shortens to this share lay in the span already. */
static const double NOTHING_NEW = 1e-12;

typedef struct {
  const Model *model;
  bool is_damped;
  Residual at;
  Lu *lu;
} Jacobian;

static bool is_constraint(const Model *model, size_t row) {
  return model->multiplier_count > 0 && row >= model->size;
}

/* The derivatives are those at the true acceleration and multipliers. */
static bool linearise(Arena *arena, Jacobian *jacobian, double time, const double *given) {
  const Model *const model = jacobian->model;
  const Sparsity sparsity = model->equation->sparsity;
  double *const state = arena_copy(arena, given, model_state_size(model), sizeof *given);
  double *const rest = state + residual_position_count(model);
  double *const rate = NEW(arena, double, sparsity.size);
  if (model->features & (FEATURE_VARYING_MASS | FEATURE_CONSTRAINTS)) {
    Saddle *const saddle = saddle_create(arena, model);
    if (!saddle_find_multipliers(saddle, time, state)) {
      return false;
    }
    saddle_accelerate(saddle, rate);
  }
  const Residual *const at = &jacobian->at;
  residual_evaluate(model, time, state, rest, rate, at);
  double *const values = NEW(arena, double, sparsity.count);
  for (size_t k = 0; k < sparsity.count; k++) {
    values[k] = is_constraint(model, sparsity.rows[k])              ? at->by_position[k]
                : residual_is_algebraic(model, sparsity.columns[k]) ? at->by_rest[k]
                                                                    : at->by_rate[k];
  }
  return lu_factor(jacobian->lu = lu_create(arena, sparsity), values);
}

static void apply(const Jacobian *jacobian, const double *change, double *rate) {
  const Model *const model = jacobian->model;
  const Sparsity *const sparsity = &model->equation->sparsity;
  const size_t positions = residual_position_count(model);
  double *const lower = rate + positions;
  vector_scale(positions, 1, change + positions, rate);
  vector_clear(sparsity->size, lower);
  for (size_t k = 0; k < sparsity->count; k++) {
    const size_t column = sparsity->columns[k];
    if (!is_constraint(model, sparsity->rows[k]) && !residual_is_algebraic(model, column)) {
      lower[sparsity->rows[k]] -=
          jacobian->at.by_position[k] * change[column] +
          (jacobian->is_damped ? jacobian->at.by_rest[k] * change[positions + column] : 0);
    }
  }
  lu_solve(jacobian->lu, lower);
  for (size_t i = 0; i < sparsity->size; i++) {
    lower[i] = residual_is_algebraic(model, i) ? 0 : lower[i];
  }
}

/* Both write a transposed matrix, with rows of MOST_EIGENVALUES, and give its size. */
static size_t write_whole(Arena *arena, const Jacobian *jacobian, size_t size, double *matrix) {
  double *const unit = NEW(arena, double, size);
  for (size_t j = 0; j < size; j++) {
    unit[j] = 1;
    apply(jacobian, unit, matrix + j * MOST_EIGENVALUES);
    unit[j] = 0;
  }
  return size;
}

static size_t project(Arena *arena, const Jacobian *jacobian, size_t size, double *matrix) {
  double *const basis = NEW(arena, double, (MOST_EIGENVALUES + 1) * size);
  for (size_t i = 0; i < size; i++) {
    basis[i] = cos((double)(i * i)); /* any vector with a share of every mode */
  }
  vector_scale(size, 1 / vector_length(size, basis), basis, basis);
  for (size_t j = 0;; j++) {
    double *const next = basis + (j + 1) * size;
    apply(jacobian, basis + j * size, next);
    const double before = vector_length(size, next);
    for (size_t k = 0; k < 2 * (j + 1); k++) { /* twice, against rounding */
      const double *const other = basis + k % (j + 1) * size;
      const double overlap = vector_dot(size, other, next);
      matrix[j * MOST_EIGENVALUES + k % (j + 1)] += overlap;
      vector_add_scaled(size, next, -overlap, other, next);
    }
    const double length = vector_length(size, next);
    if (j + 1 == MOST_EIGENVALUES || !(length > NOTHING_NEW * before)) {
      return j + 1;
    }
    matrix[j * MOST_EIGENVALUES + j + 1] = length;
    vector_scale(size, 1 / length, next, next);
  }
}

static Eigenvalues find(const Model *model, bool is_damped, double time, const double *state) {
  Arena arena = {0};
  const size_t size = model_state_size(model);
  Eigenvalues found = {.is_whole = size <= MOST_EIGENVALUES};
  Jacobian jacobian = {model, is_damped, .at = residual_create(&arena, model, true)};
  const size_t room = (found.is_whole ? size : MOST_EIGENVALUES) * MOST_EIGENVALUES;
  double *const matrix = NEW(&arena, double, room);
  if (linearise(&arena, &jacobian, time, state)) {
    const size_t count = (found.is_whole ? write_whole : project)(&arena, &jacobian, size, matrix);
    gsl_matrix_view view = gsl_matrix_view_array_with_tda(matrix, count, count, MOST_EIGENVALUES);
    gsl_vector_complex_view values = gsl_vector_complex_view_array(found.values[0], count);
    gsl_eigen_nonsymm_workspace *const workspace = gsl_eigen_nonsymm_alloc(count);
    if (!workspace) {
      exit_out_of_memory();
    }
    gsl_eigen_nonsymm_params(0, 1, workspace);
    const bool is_found = isfinite(vector_dot(room, matrix, matrix)) &&
                          gsl_eigen_nonsymm(&view.matrix, &values.vector, workspace) == 0;
    found.count = is_found ? count : 0;
    gsl_eigen_nonsymm_free(workspace);
  }
  arena_free(&arena);
  return found;
}

Eigenvalues eigenvalues_at(const Model *model, double time, const double *state) {
  return find(model, true, time, state);
}

Eigenvalues eigenvalues_undamped_at(const Model *model, double time, const double *state) {
  return find(model, false, time, state);
}
