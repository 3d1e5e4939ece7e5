#include "runner/builtin/lockstep.h"

#include "scheme/family.h"
#include "scheme/trace.h"

/* A larger step gains nothing on the code of its forces. */
enum { MOST_OPERATIONS = 2000 };

/* The first row of each kind, as in Lockstep. The models' parameters follow. */
typedef struct {
  NodeId kept, steps, scales, energies, faults, parameters;
} Layout;

static Layout layout_for(size_t state_size) {
  const NodeId size = (NodeId)state_size;
  return (Layout){size, 2 * size, 2 * size + 1, 3 * size + 1, 3 * size + 3, 3 * size + 4};
}

bool lockstep_can_take(const Scheme *scheme, const Model *model, const Clock *clock) {
  if (!scheme->family->trace || clock->steps == 0 || clock->substeps != 1 ||
      native_loop_width(1) == 0) {
    return false;
  }
  const size_t force_size = trace_force_size(model);
  return force_size > 0 && trace_energy_size(model) <= MOST_OPERATIONS &&
         (double)(force_size + model_unknowns(model)) * scheme_step_cost(scheme) <= MOST_OPERATIONS;
}

/* Its `state` has a node for each row. The time is ticker_take_step's. */
static Trace start_trace(Arena *arena, const Model *model, const Clock *clock, Layout layout) {
  const size_t count = layout.parameters + trace_parameter_count(model);
  NodeId *const rows = NEW(arena, NodeId, count);
  for (NodeId i = 0; i < count; i++) {
    rows[i] = i;
  }
  Trace trace = {model, sketch_create(arena, count), rows + layout.parameters, .state = rows,
                 .kept = rows + layout.kept};
  Graph *const sketch = &trace.sketch;
  const NodeId step_count = sketch_number(sketch, (double)clock->steps);
  trace.time = sketch_scale(sketch, clock->end_time,
                            sketch_apply(sketch, OP_DIVIDE, layout.steps, step_count));
  return trace;
}

static void write_step(Arena *arena, Lockstep *lockstep, const Clock *clock, Layout layout) {
  const Stepper *const stepper = *lockstep->steppers;
  Trace trace = start_trace(arena, stepper->model, clock, layout);
  Graph *const sketch = &trace.sketch;
  NodeId *const next = trace.state;
  stepper->scheme->family->trace(stepper, clock->dt, &trace);
  for (NodeId i = 0; i < stepper->state_size; i++) {
    next[layout.scales + i] = sketch_apply(sketch, OP_PEAK, layout.scales + i, next[i]);
  }
  next[layout.steps] = sketch_apply(sketch, OP_ADD, layout.steps, sketch_number(sketch, 1));
  lockstep->step =
      native_loop_create(arena, sketch, next, layout.parameters, lockstep->state, lockstep->width);
  lockstep->force_count = trace.force_count;
  lockstep->kept_count = trace.kept_count;
}

static void write_energy(Arena *arena, Lockstep *lockstep, const Clock *clock, Layout layout) {
  Trace trace = start_trace(arena, (*lockstep->steppers)->model, clock, layout);
  Graph *const sketch = &trace.sketch;
  NodeId *const next = trace.state;
  trace_energy(&trace, trace.time, trace.state, next + layout.energies);
  next[layout.faults] =
      sketch_apply(sketch, OP_ADD, layout.faults, sketch_scale(sketch, 0, next[layout.energies]));
  lockstep->energy =
      native_loop_create(arena, sketch, next, layout.parameters, lockstep->state, lockstep->width);
}

/* Spare lanes repeat the last run. */
static const Stepper *stepper_of(const Lockstep *lockstep, size_t lane) {
  return lockstep->steppers[lane < lockstep->count ? lane : lockstep->count - 1];
}

static void read_steppers(const Lockstep *lockstep) {
  const size_t width = lockstep->width;
  for (size_t lane = 0; lane < width; lane++) {
    const Stepper *const stepper = stepper_of(lockstep, lane);
    for (size_t i = 0, at = lane; i < stepper->state_size; i++, at += width) {
      lockstep->state[at] = stepper->position[i];
      lockstep->kept[at] = i < lockstep->kept_count ? stepper->kept[i] : 0;
      lockstep->scales[at] = operation_apply(OP_PEAK, lockstep->scales[at], stepper->position[i]);
    }
  }
}

Lockstep *lockstep_create(Arena *arena, Stepper *const *steppers, size_t count,
                          const Clock *clock) {
  const Model *const model = (*steppers)->model;
  const Layout layout = layout_for((*steppers)->state_size);
  const size_t width = native_loop_width(count);
  double *const rows =
      NEW(arena, double, (layout.parameters + trace_parameter_count(model)) * width);
  Lockstep *const lockstep = NEW(arena, Lockstep, 1);
  *lockstep = (Lockstep){count,
                         width,
                         steppers,
                         .state = rows,
                         .kept = rows + layout.kept * width,
                         .steps = rows + layout.steps * width,
                         .scales = rows + layout.scales * width,
                         .energies = rows + layout.energies * width,
                         .faults = rows + layout.faults * width};
  for (size_t lane = 0; lane < width; lane++) {
    trace_parameters(stepper_of(lockstep, lane)->model, rows + layout.parameters * width + lane,
                     width);
  }
  write_step(arena, lockstep, clock, layout);
  if (!model->lacks_energy) {
    write_energy(arena, lockstep, clock, layout);
  }
  read_steppers(lockstep);
  return lockstep->step.code && (lockstep->energy.code || model->lacks_energy) ? lockstep : NULL;
}

void lockstep_take_first(Lockstep *lockstep, double step) {
  for (size_t lane = 0; lane < lockstep->count; lane++) {
    stepper_step(lockstep->steppers[lane], 0, step);
  }
  for (size_t lane = 0; lane < lockstep->width; lane++) {
    lockstep->steps[lane] = 1;
  }
  read_steppers(lockstep);
}

void lockstep_update_stepper(const Lockstep *lockstep, size_t lane) {
  const Stepper *const stepper = lockstep->steppers[lane];
  for (size_t i = 0; i < stepper->state_size; i++) {
    stepper->position[i] = lockstep->state[i * lockstep->width + lane];
  }
}

/* A step only adds to the state, so one that was not finite on the way is not now. */
bool lockstep_is_finite(const Lockstep *lockstep, size_t lane) {
  double zero = lockstep->faults[lane];
  for (size_t i = 0; i < (*lockstep->steppers)->state_size; i++) {
    zero += 0 * lockstep->state[i * lockstep->width + lane];
  }
  return zero == 0;
}
