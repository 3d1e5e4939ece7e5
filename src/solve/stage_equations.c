/* With R the residual of equation.h, block (i, j) of the Jacobian is

     [i = j] dR/dw' + velocity_weight A_ij dR/dw + position_weight (A^2)_ij dR/dq,

   with the derivatives at stage i. */
#include "solve/stage_equations.h"

#include "linalg/dense.h"
#include "linalg/factor.h"
#include "linalg/lu.h"
#include "linalg/vector.h"
#include "model/residual.h"
#include "solve/krylov.h"

#include <float.h>
#include <string.h>

/* A sum rounds by about this share of the sum of its terms' sizes. */
static const double ROUNDING = 2 * DBL_EPSILON;

/* The variables of a first-order equation may have any units. Small ones are judged beside the
   largest, as ahead of a front, but not beside a rate above this, as of molecules in a volume. */
static const double COMMON_RATE = 1e5;

/* A factor serves position weights up to so many times larger or smaller than its own. */
static const double BLEND_MISMATCH = 16, LU_MISMATCH = 1.2;

/* What linearising takes, in iterations. */
static const double BLEND_COST = 12, LU_COST = 6;

/* In the units of factor_cost: some hundredths of a second. A mesh's Cholesky factor is so much
   faster that it pays far sooner. */
static const double AFFORDABLE_LU = 2e6, AFFORDABLE_MESH_LU = 2e5;

typedef enum { BY_LU, BY_BLEND, BY_KRYLOV } Method;

struct StageEquations {
  const Model *model;
  Work *work;
  Arena arena; /* of the factors, each made when first needed */
  size_t count, size, position_count;
  const double *matrix;
  double *square;
  double *inverse; /* of the matrix that moves the positions; NULL if it has none */
  double *moves;   /* of each stage's position */
  const Stage *stages;
  const double *last_position;
  double built_weight;
  double drag;
  const double *anchor;

  Blend *blend;
  Krylov *krylov;
  Method method;     /* of the last linearisation */
  Sparsity sparsity; /* of one block */
  Lu *lu;
  double *values;

  Residual plain, full; /* without derivatives, and with them */
  double *position, *rest, *rate, *position_sizes, *rest_sizes, *weights;
  const double **terms;
};

static void release(void *object) {
  arena_free(&((StageEquations *)object)->arena);
}

static bool suits_lu(const Model *model, size_t count) {
  return model->equation || (double)(count * count * count) * factor_cost(model->pattern).compute <=
                                (model->mesh ? AFFORDABLE_MESH_LU : AFFORDABLE_LU);
}

bool stage_equations_are_small(const Model *model, size_t count) {
  return !model->mesh && suits_lu(model, count);
}

static double common_scale(const StageEquations *self) {
  return self->position_count > 0 ? (double)INFINITY : COMMON_RATE;
}

static void find_inverse(Arena *arena, StageEquations *self) {
  self->inverse = NEW(arena, double, self->count * self->count);
  if (!(dense_invert(self->count, self->position_count > 0 ? self->square : self->matrix,
                     self->inverse) > 0)) {
    self->inverse = NULL;
  }
}

StageEquations *stage_equations_create(Arena *arena, const Model *model, size_t count,
                                       const double *matrix, Work *work) {
  const size_t size = residual_size(model);
  StageEquations *const self = NEW(arena, StageEquations, 1);
  *self = (StageEquations){.model = model,
                           .work = work,
                           .count = count,
                           .size = size,
                           .position_count = residual_position_count(model),
                           .matrix = matrix,
                           .square = NEW(arena, double, count *count),
                           .plain = residual_create(arena, model, false),
                           .position = NEW(arena, double, size),
                           .rest = NEW(arena, double, size),
                           .rate = NEW(arena, double, size),
                           .moves = NEW(arena, double, count *size),
                           .position_sizes = NEW(arena, double, size),
                           .rest_sizes = NEW(arena, double, size),
                           .weights = NEW(arena, double, count + 1),
                           .terms = NEW(arena, const double *, count + 1)};
  dense_square(count, matrix, self->square);
  find_inverse(arena, self);
  arena_defer(arena, release, self);
  return self;
}

/* In the terms of equation.h, a first-order stage's position is its w. */
static const double *rest_of(const StageEquations *self, const Stage *stage) {
  return self->position_count > 0 ? stage->velocity : stage->position;
}

static double rest_weight(const StageEquations *self, const Stage *stage) {
  return self->position_count > 0 ? stage->velocity_weight : stage->position_weight;
}

/* result = base + weight times the sum of row[j] x_j */
static void move(StageEquations *self, size_t size, const double *base, double weight,
                 const double *row, const double *x, double *result) {
  for (size_t j = 0; j < self->count; j++) {
    self->weights[j] = weight * row[j];
    self->terms[j] = x + j * self->size;
  }
  self->weights[self->count] = 1;
  self->terms[self->count] = base;
  vector_combine(size, self->count + 1, self->weights, self->terms, result);
}

static void enter(StageEquations *self, const Stage *stage, size_t i, const double *x) {
  if (self->position_count > 0) {
    move(self, self->position_count, stage->position, stage->position_weight,
         self->square + i * self->count, x, self->position);
  }
  if (self->model->equation || self->model->damping) {
    move(self, self->size, rest_of(self, stage), rest_weight(self, stage),
         self->matrix + i * self->count, x, self->rest);
  }
}

static void evaluate(StageEquations *self, const Stage *stage, size_t i, const double *x,
                     const Residual *out) {
  enter(self, stage, i, x);
  const double *rate = x + i * self->size;
  if (self->drag > 0) {
    move(self, self->size, rate, self->drag, self->matrix + i * self->count, x, self->rate);
    rate = self->rate;
    move(self, self->size, rate, -self->drag, self->matrix + i * self->count, self->anchor,
         self->rate);
  }
  residual_evaluate(self->model, stage->time, self->position, self->rest, rate, out);
}

static void find_residuals(void *context, const double *x, double *residuals) {
  StageEquations *const self = context;
  const Model *const model = self->model;
  for (size_t i = 0; i < self->count; i++) {
    const Stage *const stage = &self->stages[i];
    double *const residual = residuals + i * self->size;
    evaluate(self, stage, i, x, &(Residual){residual, .scratch = self->plain.scratch});
    if (stage->constrained) {
      evaluate(self, stage->constrained, i, x, &self->plain);
      memcpy(residual + model->size, self->plain.residual + model->size,
             model->multiplier_count * sizeof *residual);
    }
  }
  self->work->force_evaluations += self->count;
}

/* A sum is as uncertain as its larger term, though the terms may cancel. */
static void bound_state(StageEquations *self, const Stage *stage) {
  for (size_t j = 0; j < self->position_count; j++) {
    self->position_sizes[j] = fmax(fabs(self->position[j]), fabs(stage->position[j]));
  }
  for (size_t j = 0; j < self->size; j++) {
    self->rest_sizes[j] = fmax(fabs(self->rest[j]), fabs(rest_of(self, stage)[j]));
  }
}

static bool build_blend(StageEquations *self, const double *x, double *rounding) {
  if (!self->blend) {
    self->blend = blend_create(&self->arena, self->model, self->count, self->matrix, self->work);
  }
  Stage middle = self->stages[self->count / 2];
  enter(self, &middle, self->count / 2, x);
  bound_state(self, &middle);
  middle.position = self->position;
  if (!blend_build(self->blend, &middle)) {
    return false;
  }
  blend_bound_forces(self->blend, self->position_sizes, self->rest_sizes);
  matrix_diagonal(&self->model->mass, self->position_sizes);
  for (size_t i = 0; i < self->count; i++) {
    for (size_t j = 0; j < self->size; j++) {
      rounding[i * self->size + j] =
          ROUNDING * (self->rest_sizes[j] + self->position_sizes[j] * fabs(x[i * self->size + j]));
    }
  }
  return true;
}

static bool build_krylov(StageEquations *self, const double *x, double *rounding) {
  if (!build_blend(self, x, rounding)) {
    return false;
  }
  if (!self->krylov) {
    self->krylov = krylov_create(&self->arena, self->model, self->count, self->matrix, self->square,
                                 self->blend);
  }
  for (size_t i = 0; i < self->count; i++) {
    Stage stage = self->stages[i];
    stage.position = stage_equations_position(self, x, i);
    krylov_set_stage(self->krylov, i, &stage);
  }
  return true;
}

/* The blocks follow each other row by row. */
static void create_lu(StageEquations *self) {
  const Sparsity block = self->sparsity = residual_sparsity(&self->arena, self->model);
  const size_t total = self->count * self->count * block.count;
  Arena scratch = {0};
  uint32_t *const rows = NEW(&scratch, uint32_t, total);
  uint32_t *const columns = NEW(&scratch, uint32_t, total);
  for (size_t k = 0; k < total; k++) {
    const size_t which = k / block.count;
    rows[k] = (uint32_t)(which / self->count * self->size + block.rows[k % block.count]);
    columns[k] = (uint32_t)(which % self->count * self->size + block.columns[k % block.count]);
  }
  self->lu = lu_create(&self->arena, (Sparsity){self->count * self->size, total, rows, columns});
  self->values = NEW(&self->arena, double, total);
  self->full = residual_create(&self->arena, self->model, true);
  arena_free(&scratch);
}

/* Fills in the rows from `first_row` on of the blocks of stage i, and their rounding. */
static void differentiate(StageEquations *self, const Stage *stage, size_t i, const double *x,
                          size_t first_row, double *rounding) {
  const Sparsity block = self->sparsity;
  const Residual at = self->full;
  const size_t count = self->count;
  evaluate(self, stage, i, x, &at);
  bound_state(self, stage);
  vector_clear(self->size - first_row, rounding + first_row);
  for (size_t k = 0; k < block.count; k++) {
    const size_t column = block.columns[k];
    if (block.rows[k] < first_row) {
      continue;
    }
    rounding[block.rows[k]] += ROUNDING * (fabs(at.by_rate[k] * x[i * self->size + column]) +
                                           fabs(at.by_rest[k]) * self->rest_sizes[column] +
                                           fabs(at.by_position[k]) * self->position_sizes[column]);
    for (size_t j = 0; j < count; j++) {
      self->values[(i * count + j) * block.count + k] =
          ((i == j) + self->drag * self->matrix[i * count + j]) * at.by_rate[k] +
          rest_weight(self, stage) * self->matrix[i * count + j] * at.by_rest[k] +
          stage->position_weight * self->square[i * count + j] * at.by_position[k];
    }
  }
}

/* Elimination mixes the rows, so the rounding of the noisiest unknown reaches even a row whose own
   terms vanish, as across a straight chain. */
static void add_leak(StageEquations *self, double *rounding) {
  const size_t total = self->count * self->size;
  double *const noise = self->moves;
  uint64_t bits = 1;
  for (size_t i = 0; i < total; i++) {
    bits = bits * 6364136223846793005U + 1442695040888963407U; /* any signs: Knuth's generator */
    noise[i] = bits >> 63 ? rounding[i] : -rounding[i];
  }
  lu_solve(self->lu, noise);
  const double leak = ROUNDING * fmin(vector_largest(total, noise), ROUNDING * common_scale(self));
  const double *value = self->values;
  for (double *rows = rounding; rows < rounding + total; rows += self->size) {
    for (size_t j = 0; j < self->count; j++) {
      for (size_t k = 0; k < self->sparsity.count; k++) {
        rows[self->sparsity.rows[k]] += leak * fabs(*value++);
      }
    }
  }
}

static bool build_lu(StageEquations *self, const double *x, double *rounding) {
  if (!self->lu) {
    create_lu(self);
  }
  for (size_t i = 0; i < self->count; i++) {
    const Stage *const stage = &self->stages[i];
    differentiate(self, stage, i, x, 0, rounding + i * self->size);
    if (stage->constrained) {
      differentiate(self, stage->constrained, i, x, self->model->size, rounding + i * self->size);
    }
  }
  self->work->factorizations++;
  if (!lu_factor(self->lu, self->values)) {
    return false;
  }
  add_leak(self, rounding);
  return true;
}

static double weight_of(const Stage *stage) {
  return stage_end(stage)->position_weight;
}

static bool linearise(void *context, const double *x, bool exactly, double *rounding) {
  StageEquations *const self = context;
  self->built_weight = weight_of(self->stages);
  self->method = !exactly && !self->model->equation   ? BY_BLEND
                 : suits_lu(self->model, self->count) ? BY_LU
                                                      : BY_KRYLOV;
  return (self->method == BY_LU      ? build_lu
          : self->method == BY_BLEND ? build_blend
                                     : build_krylov)(self, x, rounding);
}

static void solve(void *context, const double *residuals, double *corrections) {
  StageEquations *const self = context;
  if (self->method == BY_BLEND) {
    blend_apply(self->blend, residuals, corrections);
  } else if (self->method == BY_KRYLOV) {
    krylov_solve(self->krylov, residuals, corrections);
  } else {
    memcpy(corrections, residuals, self->count * self->size * sizeof *residuals);
    lu_solve(self->lu, corrections);
  }
}

/* x gains the accelerations that make `moves`. */
static void make_moves(StageEquations *self, double *x) {
  const double weight = weight_of(self->stages);
  for (size_t i = 0; self->inverse && weight != 0 && i < self->count; i++) {
    move(self, model_unknowns(self->model), x + i * self->size, 1 / weight,
         self->inverse + i * self->count, self->moves, x + i * self->size);
  }
}

static bool confine(void *context, const double *from, double *x) {
  StageEquations *const self = context;
  const size_t bytes = self->size * sizeof *x;
  double *const origin = self->plain.residual;
  bool is_moved = false;
  for (size_t i = 0; i < self->count; i++) {
    double *const moved = self->moves + i * self->size;
    memcpy(origin, from ? stage_equations_position(self, from, i) : self->last_position, bytes);
    memcpy(moved, stage_equations_position(self, x, i), bytes);
    is_moved |= self->model->type->confine(self->model, self->stages[i].time, origin, moved,
                                           self->plain.scratch);
    vector_add_scaled(self->size, moved, -1, self->position, moved);
  }
  if (is_moved) {
    make_moves(self, x);
  }
  return is_moved;
}

RootProblem stage_equations_problem(StageEquations *equations) {
  const Model *const model = equations->model;
  const bool has_potential = !model->equation;
  return (RootProblem){equations->count * equations->size,
                       equations,
                       find_residuals,
                       linearise,
                       solve,
                       model->obstacle_count > 0 && model->type->confine ? confine : NULL,
                       .linearise_cost = has_potential ? BLEND_COST : LU_COST,
                       .common_scale = common_scale(equations),
                       .is_large = !stage_equations_are_small(model, equations->count),
                       .has_one_scale = has_potential};
}

bool stage_equations_pose(StageEquations *equations, const Stage *stages,
                          const double *last_position) {
  equations->last_position = last_position;
  equations->stages = stages;
  const double most = equations->method == BY_LU ? LU_MISMATCH : BLEND_MISMATCH;
  const double ratio = weight_of(stages) / equations->built_weight;
  return equations->method != BY_KRYLOV &&
         (weight_of(stages) == equations->built_weight || (ratio < most && ratio > 1 / most));
}

void stage_equations_drag(StageEquations *equations, double drag, const double *anchor) {
  equations->drag = drag;
  equations->anchor = anchor;
}

const double *stage_equations_position(StageEquations *equations, const double *x, size_t stage) {
  enter(equations, stage_end(&equations->stages[stage]), stage, x);
  return equations->position_count > 0 ? equations->position : equations->rest;
}

void stage_equations_stay(StageEquations *equations, double *x) {
  for (size_t i = 0; i < equations->count; i++) {
    vector_add_scaled(model_unknowns(equations->model), equations->last_position, -1,
                      stage_end(&equations->stages[i])->position,
                      equations->moves + i * equations->size);
  }
  vector_clear(equations->count * equations->size, x);
  make_moves(equations, x);
}
