/* Any Runge-Kutta scheme, on the first-order form:

     k_i = f(t + c_i h, y + h sum of a_ij k_j),   y <- y + h sum of b_i k_i.

   The stages fall into the smallest blocks that can be solved one after another. A block is an
   explicit stage, an implicit stage, or coupled stages. */
#include "scheme/implicit.h"
#include "scheme/motion.h"
#include "scheme/tableau.h"
#include "scheme/trace.h"

#include <string.h>

/* The state plus a step times a row of coefficients times the rates, without the zeros. */
typedef struct {
  size_t count;
  double *coefficients, *weights;
  const double **terms;
} Sum;

typedef struct {
  size_t first, count;
  double node, diagonal;
  Implicit *coupled;
} Block;

typedef struct {
  LIST(Block) blocks;
  Sum *sums;   /* each stage's over the earlier blocks, then the step's */
  double step; /* that their weights are for */
  double *bases, *rates, *times;
  Motion *motion;
  Implicit *implicit;
  Saddle *projection;
  bool ends_on_last_stage, starts_on_first_stage;
} Loop;

static Sum create_sum(Arena *arena, const Stepper *stepper, const double *row, size_t length) {
  const Loop *const loop = stepper->private;
  Sum sum = {0, NEW(arena, double, length), NEW(arena, double, length + 1),
             NEW(arena, const double *, length + 1)};
  for (size_t j = 0; j < length; j++) {
    if (row[j] != 0) {
      sum.coefficients[sum.count] = row[j];
      sum.terms[sum.count++] = loop->rates + j * stepper->state_size;
    }
  }
  /* The state comes last, so that the small terms are added up before they are rounded to it. */
  sum.weights[sum.count] = 1;
  sum.terms[sum.count++] = stepper->position;
  return sum;
}

static Implicit *couple(Arena *arena, Stepper *stepper, Block block) {
  const Tableau *const tableau = stepper->scheme->coefficients;
  double *const matrix = NEW(arena, double, block.count *block.count);
  for (size_t i = 0; i < block.count; i++) {
    memcpy(matrix + i * block.count, tableau->a + (block.first + i) * tableau->stages + block.first,
           block.count * sizeof *matrix);
  }
  return implicit_create_coupled(arena, stepper, block.count, matrix);
}

static void add_block(Arena *arena, Stepper *stepper, size_t first) {
  const Tableau *const tableau = stepper->scheme->coefficients;
  Loop *const loop = stepper->private;
  Block block = {first, tableau_block_size(tableau, first), tableau_node(tableau, first),
                 tableau->a[first * tableau->stages + first], NULL};
  for (size_t i = block.first; i < block.first + block.count; i++) {
    loop->sums[i] = create_sum(arena, stepper, tableau->a + i * tableau->stages, block.first);
  }
  if (block.count > 1 || block.diagonal < 0) {
    block.coupled = couple(arena, stepper, block);
  } else if (block.diagonal > 0 && !loop->implicit) {
    loop->implicit = implicit_create(arena, stepper, tableau->stages);
  } else if (block.diagonal == 0 && !loop->motion) {
    loop->motion = motion_create(arena, stepper);
  }
  LIST_PUSH(arena, loop->blocks, block);
}

static void start(Arena *arena, Stepper *stepper) {
  const Tableau *const tableau = stepper->scheme->coefficients;
  const size_t stages = tableau->stages;
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  loop->sums = NEW(arena, Sum, stages + 1);
  loop->bases = NEW(arena, double, stages * stepper->state_size);
  stepper->kept = loop->rates = NEW(arena, double, stages * stepper->state_size);
  loop->times = NEW(arena, double, stages);
  for (size_t i = 0; i < stages; i += loop->blocks.items[loop->blocks.count - 1].count) {
    add_block(arena, stepper, i);
  }
  loop->sums[stages] = create_sum(arena, stepper, tableau->b, stages);

  const Block first = loop->blocks.items[0];
  loop->starts_on_first_stage = !first.coupled && first.diagonal == 0 && first.node == 0;
  loop->ends_on_last_stage = tableau_is_stiffly_accurate(tableau);
  if (stepper->scheme->family == &PROJECTED && stepper->model->multiplier_count > 0) {
    loop->projection = saddle_create(arena, stepper->model);
  }
}

static void set_step(Loop *loop, size_t stages, double step) {
  loop->step = step;
  for (const Sum *sum = loop->sums; sum <= loop->sums + stages; sum++) {
    for (size_t j = 0; j + 1 < sum->count; j++) {
      sum->weights[j] = step * sum->coefficients[j];
    }
  }
}

static inline void add_up(const Stepper *stepper, const Sum *sum, double *result) {
  stepper_combine(stepper, sum->count, sum->weights, sum->terms, result);
}

/* `potential` is NULL unless the step ends on this block. */
static bool solve_block(Stepper *stepper, const Block *block, double time, double *potential) {
  const Loop *const loop = stepper->private;
  const size_t size = stepper->state_size;
  double *const rates = loop->rates + block->first * size;
  for (size_t i = 0; i < block->count; i++) {
    add_up(stepper, &loop->sums[block->first + i], loop->bases + i * size);
  }
  if (block->first == 0 && (block->coupled || block->diagonal != 0)) {
    implicit_start_step(block->coupled ? block->coupled : loop->implicit, stepper, time);
  }
  if (block->coupled) {
    for (size_t i = 0; i < block->count; i++) {
      loop->times[i] =
          time + tableau_node(stepper->scheme->coefficients, block->first + i) * loop->step;
    }
    return implicit_solve(block->coupled, 0, loop->times, loop->step, loop->bases, rates);
  }
  const double stage_time = time + block->node * loop->step;
  if (block->diagonal == 0) {
    motion_rate(loop->motion, stage_time, loop->bases, rates, potential);
    return true;
  }
  const bool is_solved = implicit_solve(loop->implicit, block->first, &stage_time,
                                        block->diagonal * loop->step, loop->bases, rates);
  if (is_solved && potential) {
    *potential = implicit_potential(loop->implicit);
  }
  return is_solved;
}

static bool take_stages(Stepper *stepper, size_t stages, double time) {
  const Loop *const loop = stepper->private;
  double leftover = 0;
  for (size_t i = stepper->knows_force; i < loop->blocks.count; i++) {
    const bool is_end = loop->ends_on_last_stage && i + 1 == loop->blocks.count;
    if (!solve_block(stepper, &loop->blocks.items[i], time, is_end ? &stepper->potential : NULL)) {
      return false;
    }
    leftover = stepper->work.leftover > leftover ? stepper->work.leftover : leftover;
  }
  stepper->work.leftover = leftover;
  add_up(stepper, &loop->sums[stages], stepper->position);
  if (loop->projection) {
    stepper_project(stepper, loop->projection, time + loop->step, 0);
  }
  return true;
}

static bool take_step(Stepper *stepper, double time, double step) {
  const size_t stages = ((const Tableau *)stepper->scheme->coefficients)->stages;
  const size_t size = stepper->state_size;
  Loop *const loop = stepper->private;
  if (step != loop->step) {
    set_step(loop, stages, step);
  }
  if (!take_stages(stepper, stages, time)) {
    return false;
  }
  stepper->knows_force = loop->starts_on_first_stage && loop->ends_on_last_stage;
  if (stepper->knows_force) {
    memmove(loop->rates, loop->rates + (stages - 1) * size, size * sizeof(double));
  }
  return true;
}

/* One component of add_up. Only a long state's sums are fused. */
static NodeId trace_sum(const Stepper *stepper, const Sum *sum, double step, const NodeId *rates,
                        size_t component, Trace *trace) {
  const Loop *const loop = stepper->private;
  Graph *const sketch = &trace->sketch;
  NodeId total = trace->state[component];
  for (size_t k = 0; k + 1 < sum->count; k++) {
    const NodeId weight = sketch_number(sketch, step * sum->coefficients[k]);
    const NodeId rate = rates[(size_t)(sum->terms[k] - loop->rates) + component];
    total = k == 0 ? sketch_multiply(sketch, weight, rate)
            : stepper->state_size >= SHORT_VECTOR
                ? sketch_fuse(sketch, weight, rate, total)
                : sketch_apply(sketch, OP_ADD, total, sketch_multiply(sketch, weight, rate));
  }
  return sum->count > 1 ? sketch_apply(sketch, OP_ADD, total, trace->state[component]) : total;
}

/* take_stages, for explicit ones. */
static void trace_step(const Stepper *stepper, double step, Trace *trace) {
  const Loop *const loop = stepper->private;
  const size_t size = stepper->state_size, stages = loop->blocks.count;
  Graph *const sketch = &trace->sketch;
  const bool knows_force = loop->starts_on_first_stage && loop->ends_on_last_stage;
  NodeId *const rates = NEW(sketch->arena, NodeId, stages * size);
  NodeId *const base = NEW(sketch->arena, NodeId, size);
  memcpy(rates, trace->kept, size * sizeof *rates);
  for (size_t stage = knows_force; stage <= stages; stage++) {
    for (size_t i = 0; i < size; i++) {
      base[i] = trace_sum(stepper, &loop->sums[stage], step, rates, i, trace);
    }
    if (stage < stages) {
      trace_rate(trace, trace_time_after(trace, loop->blocks.items[stage].node * step), base,
                 rates + stage * size);
    }
  }
  memcpy(trace->state, base, size * sizeof *base);
  trace->kept_count = knows_force ? size : 0;
  memcpy(trace->kept, rates + (stages - 1) * size, trace->kept_count * sizeof *rates);
}

static size_t stage_count(const Scheme *scheme) {
  return ((const Tableau *)scheme->coefficients)->stages;
}

static Hash hash_coefficients(Hash hash, const Scheme *scheme) {
  const Tableau *const tableau = scheme->coefficients;
  const size_t row = tableau->stages * sizeof(double);
  hash = hash_bytes(hash_bytes(hash, tableau->a, tableau->stages * row), tableau->b, row);
  return tableau->c ? hash_bytes(hash, tableau->c, row) : hash;
}

/* Projected, the velocities and multipliers are as accurate as the positions. */
static unsigned projected_order_of(const Scheme *scheme, StatePart part, bool has_equal_steps) {
  return tableau_order_of(scheme, part > PART_ALGEBRAIC ? PART_PLAIN : part, has_equal_steps);
}

#define LOOP                                                                                       \
  .start = start, .step = take_step, .stage_count = stage_count, .hash = hash_coefficients
#define IMPLICIT_LOOP                                                                              \
  LOOP, .is_implicit = true, .objection = tableau_objection,                                       \
        .handles = FEATURES_OF_ANY_ODE | FEATURE_ALGEBRAIC | FEATURE_CONSTRAINTS
const Family EXPLICIT_RUNGE_KUTTA = {"explicit Runge-Kutta", .handles = FEATURES_OF_ANY_ODE,
                                     .trace = trace_step, LOOP};
const Family DIAGONALLY_IMPLICIT = {"diagonally implicit", .differences_positions = true,
                                    .order_of = tableau_order_of, IMPLICIT_LOOP};
const Family FULLY_IMPLICIT = {"fully implicit", .differences_positions = true,
                               .order_of = tableau_order_of, IMPLICIT_LOOP};
const Family PROJECTED = {"fully implicit", .order_of = projected_order_of, IMPLICIT_LOOP};
