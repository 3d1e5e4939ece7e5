#include "scheme/trace.h"

#include "model/potential.h"

#include <string.h>

/* The parameters, in their order. The first parts have a number for each unknown, and the others
   those of a tape. */
typedef enum {
  INVERSE_MASSES,
  MASSES,
  DAMPING,
  POTENTIAL_TAPE,
  RESIDUAL_TAPE,
  ENERGY_TAPE,
  PART_COUNT
} Part;

static const Tape *tape_of(const Model *model, Part part) {
  return part == POTENTIAL_TAPE  ? model->potential
         : !model->equation      ? NULL
         : part == RESIDUAL_TAPE ? model->equation->residual_tape
                                 : model->equation->energy_tape;
}

static Array numbers_of(const Model *model, Part part) {
  if (part >= POTENTIAL_TAPE) {
    const Tape *const tape = tape_of(model, part);
    return tape ? (Array){tape->numbers.items, tape->numbers.count} : (Array){0};
  }
  if (part == DAMPING) {
    return model->damping ? (Array){model->damping->values, model->size} : (Array){0};
  }
  return (Array){model->equation ? model->equation->masses : model->mass.values,
                 model_unknowns(model)};
}

static size_t start_of(const Model *model, Part part) {
  size_t start = 0;
  for (Part before = 0; before < part; before++) {
    start += numbers_of(model, before).count;
  }
  return start;
}

static const NodeId *nodes_of(const Trace *trace, Part part) {
  return trace->parameters + start_of(trace->model, part);
}

static size_t first_group_size(const Tape *tape) {
  size_t size = 0;
  for (size_t i = 0; tape && i < tape->groups->batch_count; i++) {
    size += tape->batches.items[i].count;
  }
  return size;
}

size_t trace_force_size(const Model *model) {
  const Tape *const tape = tape_of(model, model->equation ? RESIDUAL_TAPE : POTENTIAL_TAPE);
  const bool is_plain = tape && model->multiplier_count == 0 &&
                        !(model->features & (FEATURE_VARYING_MASS | FEATURE_ALGEBRAIC));
  return is_plain ? 1 + first_group_size(tape) : 0;
}

size_t trace_energy_size(const Model *model) {
  return first_group_size(tape_of(model, ENERGY_TAPE));
}

Hash trace_shape(const Model *model) {
  Hash shapes[PART_COUNT] = {{model->features, model->damping != NULL}};
  for (Part part = POTENTIAL_TAPE; part < PART_COUNT; part++) {
    shapes[part] = tape_of(model, part) ? tape_of(model, part)->shape : (Hash){0};
  }
  return hash_bytes((Hash){0}, shapes, sizeof shapes);
}

size_t trace_parameter_count(const Model *model) {
  return start_of(model, PART_COUNT);
}

void trace_parameters(const Model *model, double *values, size_t pitch) {
  for (Part part = 0; part < PART_COUNT; part++) {
    const Array numbers = numbers_of(model, part);
    for (size_t i = 0; i < numbers.count; i++, values += pitch) {
      *values = part == INVERSE_MASSES ? 1 / numbers.values[i] : numbers.values[i];
    }
  }
}

NodeId trace_inverse_mass(const Trace *trace, size_t unknown) {
  return nodes_of(trace, INVERSE_MASSES)[unknown];
}

NodeId trace_damping(const Trace *trace, size_t unknown) {
  return nodes_of(trace, DAMPING)[unknown];
}

/* The tape's variables are the position or the state, then any that are 0, and the time. */
static void trace_tape(Trace *trace, Part part, size_t group, NodeId time, const NodeId *state,
                       NodeId *outputs) {
  const Tape *const tape = tape_of(trace->model, part);
  const size_t count = tape->variable_count, known = model_state_size(trace->model);
  NodeId *const variables = NEW(trace->sketch.arena, NodeId, count);
  for (size_t i = 0; i < count; i++) {
    variables[i] = i + 1 == count ? time : i < known ? state[i] : sketch_number(&trace->sketch, 0);
  }
  sketch_inline(&trace->sketch, tape, group, variables, nodes_of(trace, part), outputs);
}

void trace_gradient(Trace *trace, NodeId time, const NodeId *position, NodeId *gradient) {
  trace_tape(trace, POTENTIAL_TAPE, GROUP_GRADIENT, time, position, gradient);
  trace->force_count++;
}

void trace_rate(Trace *trace, NodeId time, const NodeId *state, NodeId *rate) {
  const Model *const model = trace->model;
  Graph *const sketch = &trace->sketch;
  const size_t size = model_unknowns(model), positions = model_state_size(model) - size;
  NodeId *const rest = rate + positions;
  trace_tape(trace, model->equation ? RESIDUAL_TAPE : POTENTIAL_TAPE, 0, time, state, rest);
  trace->force_count++;
  for (size_t i = 0; i < size; i++) {
    if (model->damping && !model->equation) {
      const NodeId drag = sketch_multiply(sketch, trace_damping(trace, i), state[positions + i]);
      rest[i] = sketch_apply(sketch, OP_ADD, rest[i], drag);
    }
    rest[i] =
        sketch_multiply(sketch, sketch_scale(sketch, -1, trace_inverse_mass(trace, i)), rest[i]);
  }
  memcpy(rate, state + positions, positions * sizeof *rate);
}

void trace_energy(Trace *trace, NodeId time, const NodeId *state, NodeId energies[2]) {
  const Model *const model = trace->model;
  Graph *const sketch = &trace->sketch;
  if (model->equation) {
    trace_tape(trace, ENERGY_TAPE, 0, time, state, energies);
    return;
  }
  NodeId sum = 0, potential = 0;
  for (size_t i = 0; i < model->size; i++) {
    const NodeId velocity = state[model->size + i];
    const NodeId momentum = sketch_multiply(sketch, nodes_of(trace, MASSES)[i], velocity);
    const NodeId term = sketch_multiply(sketch, momentum, velocity);
    sum = i > 0 ? sketch_apply(sketch, OP_ADD, sum, term) : term;
  }
  trace_tape(trace, POTENTIAL_TAPE, GROUP_POTENTIAL, time, state, &potential);
  energies[1] = sketch_scale(sketch, 0.5, sum);
  energies[0] = sketch_apply(sketch, OP_ADD, energies[1], potential);
}

NodeId trace_time_after(Trace *trace, double span) {
  return sketch_apply(&trace->sketch, OP_ADD, trace->time, sketch_number(&trace->sketch, span));
}
