/* Kicks and drifts: the exact flows of

     v' = -M^-1 grad V(q, t)     and     q' = v,  v' = -M^-1 C v,  t' = 1.

   With time and damping in the drift, a kick depends on nothing that it changes. So Nystrom schemes
   keep their order too, and the force of a step's last kick serves the next step's first. */
#include "linalg/vector.h"
#include "scheme/damping_flow.h"
#include "scheme/family.h"
#include "scheme/motion.h"
#include "scheme/splitting_wide.h"
#include "scheme/trace.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
  double kick, drift;
  double node;       /* the time of the kick, in steps */
  bool kicks, stays; /* whether the kick is not zero, and whether the drift is */
} Substep;

typedef struct {
  Motion *motion;
  size_t count;
  Substep *substeps;
  double *gradient; /* as Motion's `inverse` leaves it */
  bool has_one_mass;
  DampingFlow *flow; /* where M^-1 C is not diagonal */
} Loop;

double splitting_kick(const Splitting *splitting, size_t stage) {
  if (splitting->kicks) {
    return splitting->kicks[stage];
  }
  return (splitting->drifts[stage] + (stage > 0 ? splitting->drifts[stage - 1] : 0)) / 2;
}

static void start(Arena *arena, Stepper *stepper) {
  const Splitting *const splitting = stepper->scheme->coefficients;
  const Model *const model = stepper->model;
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  *loop = (Loop){.motion = motion_create(arena, stepper),
                 .count = splitting->count,
                 .substeps = NEW(arena, Substep, splitting->count),
                 .gradient = NEW(arena, double, model->size)};
  const double *const inverse_mass = loop->motion->inverse_mass;
  loop->has_one_mass =
      memcmp(inverse_mass, inverse_mass + 1, (model->size - 1) * sizeof(double)) == 0;
  stepper->kept = loop->gradient;
  double node = 0;
  for (size_t i = 0; i < splitting->count; i++) {
    const double kick = splitting_kick(splitting, i);
    const double drift = splitting->drifts[i];
    loop->substeps[i] = (Substep){kick, drift, node, kick != 0, drift == 0};
    node += drift;
  }
  if (model->damping && (loop->motion->inverse || model->damping->form != MATRIX_DIAGONAL)) {
    loop->flow = damping_flow_create(arena, loop->motion);
  }
}

/* With D = M^-1 C:  v <- exp(-s D) v,  q <- q + the integral of that. Here D is diagonal, and
   mostly has one rate throughout. */
static void drift_by_exponentials(Stepper *stepper, double span) {
  const Motion *const motion = ((const Loop *)stepper->private)->motion;
  const double rounding = stepper->model->mesh ? 4 * DBL_EPSILON : 0; /* of a rate, by assembly */
  double rate = 0, loss = 0, reach = span;
  for (size_t i = 0; i < stepper->model->size; i++) {
    const double own_rate = stepper->model->damping->values[i] * motion->inverse_mass[i];
    if (fabs(own_rate - rate) > rounding * rate) {
      rate = own_rate;
      loss = -expm1(-span * rate);
      reach = rate > 0 ? loss / rate : span;
    }
    stepper->position[i] += reach * stepper->velocity[i];
    stepper->velocity[i] -= loss * stepper->velocity[i];
  }
}

/* Whether the substep must evaluate the force. Notes whether that force will outlast it. */
static inline bool needs_force(Stepper *stepper, const Substep *substep) {
  const bool knew_force = stepper->knows_force;
  stepper->knows_force = substep->stays && (knew_force || substep->kicks);
  return substep->kicks && !knew_force;
}

static bool take_step(Stepper *stepper, double time, double step) {
  const Loop *const loop = stepper->private;
  const Model *const model = stepper->model;
  const Motion *const motion = loop->motion;
  const Substep *const last = loop->substeps + loop->count - 1;
  for (const Substep *substep = loop->substeps; loop->flow && substep <= last; substep++) {
    if (!damping_flow_reaches(loop->flow, substep->drift * step)) {
      stepper->failure = "the damping is too stiff for a splitting, and needs an implicit scheme,";
      return false;
    }
  }
  for (const Substep *substep = loop->substeps; substep <= last; substep++) {
    if (needs_force(stepper, substep)) {
      motion_gradient(stepper, time + substep->node * step, stepper->position, loop->gradient,
                      substep == last && last->stays ? &stepper->potential : NULL);
      if (motion->inverse) {
        inverse_apply(motion->inverse, loop->gradient, loop->gradient);
      }
    }
    const double drift = substep->drift * step;
    const Move move = {substep->kick * step * (loop->has_one_mass ? *motion->inverse_mass : 1),
                       model->damping ? 0 : drift,
                       loop->has_one_mass ? NULL : motion->inverse_mass,
                       loop->gradient,
                       stepper->position,
                       stepper->velocity};
    pass_each(CHOOSE_KERNELS(splitting_kernels)->kick_and_drift, &move, model->size);
    if (loop->flow && drift != 0) {
      damping_flow_follow(loop->flow, drift);
    } else if (model->damping && drift != 0) {
      drift_by_exponentials(stepper, drift);
    }
  }
  return true;
}

/* drift_by_exponentials. At a rate of 0, the terms with `is_free` leave the span. */
static void trace_damped_drift(Trace *trace, double span, size_t unknown) {
  Graph *const sketch = &trace->sketch;
  NodeId *const position = trace->state + unknown, *const velocity = position + trace->model->size;
  const NodeId rate =
      sketch_multiply(sketch, trace_damping(trace, unknown), trace_inverse_mass(trace, unknown));
  const NodeId exponent = sketch_scale(sketch, -span, rate);
  const NodeId loss = sketch_scale(sketch, -1, sketch_apply(sketch, OP_EXPM1, exponent, exponent));
  const NodeId is_free = sketch_apply(sketch, OP_EQUAL, rate, sketch_number(sketch, 0));
  const NodeId reach = sketch_apply(
      sketch, OP_DIVIDE, sketch_apply(sketch, OP_ADD, loss, sketch_scale(sketch, span, is_free)),
      sketch_apply(sketch, OP_ADD, rate, is_free));
  *position = sketch_apply(sketch, OP_ADD, *position, sketch_multiply(sketch, reach, *velocity));
  *velocity =
      sketch_apply(sketch, OP_SUBTRACT, *velocity, sketch_multiply(sketch, loss, *velocity));
}

/* take_step and its moves. The first pass only finds what a step leaves to the next. */
static void trace_step(const Stepper *stepper, double step, Trace *trace) {
  const Loop *const loop = stepper->private;
  const size_t size = trace->kept_count = stepper->model->size;
  Stepper memory = {0};
  for (size_t k = 0; k < loop->count; k++) {
    needs_force(&memory, &loop->substeps[k]);
  }
  Graph *const sketch = &trace->sketch;
  NodeId *const position = trace->state, *const velocity = position + size;
  for (const Substep *substep = loop->substeps; substep < loop->substeps + loop->count; substep++) {
    if (needs_force(&memory, substep)) {
      trace_gradient(trace, trace_time_after(trace, substep->node * step), position, trace->kept);
    }
    const NodeId drift = sketch_number(sketch, substep->drift * step);
    for (size_t i = 0; i < size; i++) {
      const NodeId push = sketch_scale(sketch, -substep->kick * step, trace_inverse_mass(trace, i));
      velocity[i] = sketch_fuse(sketch, push, trace->kept[i], velocity[i]);
      if (!substep->stays && stepper->model->damping) {
        trace_damped_drift(trace, substep->drift * step, i);
      } else if (!substep->stays) {
        position[i] = sketch_fuse(sketch, drift, velocity[i], position[i]);
      }
    }
  }
}

static size_t stage_count(const Scheme *scheme) {
  const Splitting *const splitting = scheme->coefficients;
  const size_t last = splitting->count - 1;
  return last > 0 && (splitting->drifts[last] == 0 || splitting_kick(splitting, 0) == 0) ? last
                                                                                         : last + 1;
}

static Hash hash_coefficients(Hash hash, const Scheme *scheme) {
  const Splitting *const splitting = scheme->coefficients;
  const size_t bytes = splitting->count * sizeof(double);
  hash = hash_bytes(hash, splitting->drifts, bytes);
  return splitting->kicks ? hash_bytes(hash, splitting->kicks, bytes) : hash;
}

const Family SPLITTING = {.name = "splitting",
                          .start = start,
                          .step = take_step,
                          .trace = trace_step,
                          .handles = FEATURE_FORCE,
                          .stage_count = stage_count,
                          .hash = hash_coefficients};
