/* A model's equation, written down as operations rather than computed. Each function here rounds
   exactly as its namesake in motion.h or stepper.h does. */
#pragma once

#include "expression/sketch.h"
#include "model/model.h"

typedef struct Trace {
  const Model *model;
  Graph sketch;
  const NodeId *parameters; /* that stand for those of trace_parameters */
  size_t force_count;       /* so far */

  /* For a family's `trace`, which replaces these nodes by those after its step. `kept` stands for
     the stepper's, which is no longer than the state. */
  NodeId time; /* at the start of the step */
  NodeId *state, *kept;
  size_t kept_count;
} Trace;

/* The operations in one force, or 0 if the model has no tape or no constant, diagonal mass. */
size_t trace_force_size(const Model *model);

/* Those that an Equation adds for its energy. */
size_t trace_energy_size(const Model *model);

/* Models of one shape have the same trace, and differ only in their parameters. */
Hash trace_shape(const Model *model);
size_t trace_parameter_count(const Model *model);

/* Writes them `pitch` numbers apart. */
void trace_parameters(const Model *model, double *values, size_t pitch);

NodeId trace_inverse_mass(const Trace *trace, size_t unknown);
NodeId trace_damping(const Trace *trace, size_t unknown);

/* grad V */
void trace_gradient(Trace *trace, NodeId time, const NodeId *position, NodeId *gradient);

/* rate = f(time, state) */
void trace_rate(Trace *trace, NodeId time, const NodeId *state, NodeId *rate);

/* The whole energy and its kinetic part, of a model that has them. */
void trace_energy(Trace *trace, NodeId time, const NodeId *state, NodeId energies[2]);

/* The time so long after the start of the step. */
NodeId trace_time_after(Trace *trace, double span);
