/* The directions V are orthonormal in the stage's matrix A = M + c C + b K, so the minimum is at
   a - V V' r. Each is kept with K times it, so the gradient there is exact whatever they are. */
#include "solve/subspace.h"

#include "linalg/vector.h"

/* Work for each unknown, in the units of factor_cost: of a direction in a descent, and of the
   rest. */
static const double DIRECTION_COST = 0.8, DESCENT_COST = 6;

/* In iterations: what it may lose before it is given up, as while it gathers its directions. */
static const double MOST_CREDIT = 16;

/* Weights that differ by less are one but for rounding. */
static const double SAME_WEIGHT = 1e-9;

struct Subspace {
  Arena arena; /* of the directions, which are often few */
  const Matrix *stiffness;
  size_t size, count;
  double *directions[MOST_DIRECTIONS], *forces[MOST_DIRECTIONS]; /* V and K V */
  double weight;                                                 /* b */
  double *start, *residual, *move;                               /* of the last descent */
  double unknown_cost, credit;                                   /* in iterations */
};

static void release(void *object) {
  arena_free(&((Subspace *)object)->arena);
}

Subspace *subspace_create(Arena *arena, const Model *model, const Preconditioner *preconditioner) {
  const double iteration_cost = preconditioner_iteration_cost(preconditioner, PRECONDITIONER_ROUGH);
  Subspace *const self = NEW(arena, Subspace, 1);
  *self = (Subspace){.stiffness = preconditioner_stiffness(preconditioner),
                     .size = model->size,
                     .start = NEW(arena, double, model->size),
                     .residual = NEW(arena, double, model->size),
                     .move = NEW(arena, double, model->size),
                     .unknown_cost = (double)model->size / iteration_cost,
                     .credit = MOST_CREDIT};
  arena_defer(arena, release, self);
  return self;
}

/* weights = V' force */
static void project(const Subspace *self, const double *force, double *weights) {
  for (size_t k = 0; k < self->count; k += MOST_PASS_SUMS) {
    const size_t count = self->count - k < MOST_PASS_SUMS ? self->count - k : MOST_PASS_SUMS;
    vector_dots(self->size, force, count, (const double *const *)self->directions + k, weights + k);
  }
}

static void combine(const Subspace *self, const double *weights, double *const *columns,
                    double *result) {
  vector_combine(self->size, self->count, weights, (const double *const *)columns, result);
}

double subspace_descend(Subspace *subspace, Descent *descent) {
  Subspace *const self = subspace;
  Iterate *const current = &descent->current;
  const size_t size = self->size;
  const double b = descent->stage->position_weight;
  self->count = fabs(b - self->weight) <= SAME_WEIGHT * b ? self->count : 0;
  self->weight = b;
  double weights[MOST_DIRECTIONS] = {0};
  project(self, current->residual, weights);
  combine(self, weights, self->directions, self->move);
  double *const force = self->residual;
  combine(self, weights, self->forces, force);
  current->potential += b * (b * vector_dot(size, self->move, force) / 2 -
                             vector_dot(size, self->move, current->gradient));
  vector_add_scaled(size, current->gradient, -b, force, current->gradient);
  vector_add_scaled(size, current->acceleration, -1, self->move, current->acceleration);
  vector_add_scaled(size, current->position, -b, self->move, current->position);
  descent_complete(descent, current);
  vector_copy(size, current->acceleration, self->start);
  vector_copy(size, current->residual, self->residual);
  return vector_weighted_square(size, descent->masses, self->move);
}

/* The iterations went from the start to the trial, and the residuals there give A times that. */
static void add_direction(Subspace *self, const Iterate *trial) {
  const size_t size = self->size;
  double *const step = self->start, *const product = self->residual;
  vector_add_scaled(size, trial->acceleration, -1, self->start, step);
  vector_add_scaled(size, trial->residual, -1, self->residual, product);
  double weights[MOST_DIRECTIONS] = {0};
  project(self, product, weights);
  const double square = vector_dot(size, step, product) - vector_dot(self->count, weights, weights);
  if (!(square > 0)) {
    return;
  }
  if (!self->directions[self->count]) {
    self->directions[self->count] = NEW(&self->arena, double, size);
    self->forces[self->count] = NEW(&self->arena, double, size);
  }
  double *const direction = self->directions[self->count];
  combine(self, weights, self->directions, direction);
  vector_combine(size, 2, (const double[]){1 / sqrt(square), -1 / sqrt(square)},
                 (const double *const[]){step, direction}, direction);
  matrix_multiply(self->stiffness, direction, self->forces[self->count++]);
}

bool subspace_learn(Subspace *subspace, const Descent *descent, double iterations, double unaided) {
  Subspace *const self = subspace;
  const double cost = self->unknown_cost * (DESCENT_COST + DIRECTION_COST * (double)self->count);
  const bool grows = iterations > 1 && self->count < MOST_DIRECTIONS;
  if (grows) {
    add_direction(self, &descent->trial);
  }
  self->credit =
      fmin(MOST_CREDIT, self->credit + fmax(0, unaided - iterations) - (grows ? 2 : 1) * cost);
  return self->credit > 0;
}
