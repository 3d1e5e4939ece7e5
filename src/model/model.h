/* A model is an equation with its initial state: M q'' + C q' + grad V(q, t) = 0, or one of the
   general form in equation.h. It is constant once created: a run owns all the memory that changes.
   An outside command has no equation, and shares only the keys and the observables. */
#pragma once

#include "base/hash.h"
#include "base/key.h"
#include "base/quantity.h"
#include "expression/timing.h"
#include "fem/mesh.h"
#include "linalg/matrix.h"
#include "model/equation.h"

typedef enum { MODEL_MECHANICAL, MODEL_FIRST_ORDER, MODEL_OPAQUE } ModelKind;

/* What is kept of a state at each sample. */
typedef enum {
  OBSERVE_ENERGY,
  OBSERVE_X,
  OBSERVE_Y,
  OBSERVE_Z,
  OBSERVE_VX,
  OBSERVE_VY,
  OBSERVE_VZ,
  OBSERVE_MOMENTUM_X,
  OBSERVE_MOMENTUM_Y,
  OBSERVE_MOMENTUM_Z,
  OBSERVE_ANGULAR_MOMENTUM_X,
  OBSERVE_ANGULAR_MOMENTUM_Y,
  OBSERVE_ANGULAR_MOMENTUM_Z,
  OBSERVE_ORTHOGONALITY, /* an attitude's distance from a rotation */
  OBSERVABLE_COUNT
} Observable;

/* The column name of each. */
extern const char *const OBSERVABLE_NAMES[OBSERVABLE_COUNT];

/* What `evaluate` is asked for: each output that is not NULL is overwritten. */
typedef struct {
  double *potential;
  double *gradient;
  double *hessian; /* the values of a matrix of blocks on the model's pattern */

  /* The caller's `scratch_size` numbers, at first 0. Only the model writes them, and may keep there
     what depends on the time alone. */
  double *scratch;
} Evaluation;

typedef struct ModelType ModelType;

struct Model {
  const ModelType *type;
  unsigned features;        /* Feature bits */
  const Equation *equation; /* NULL without any */

  /* The state is a position, a velocity and multipliers. An ode has only the first, and a command
     none, since its output decides. */
  size_t position_size, size, multiplier_count;
  const double *multipliers;
  const Model *released; /* the same without its constraints; NULL if it has none */
  const double *position, *velocity;
  Matrix mass;
  double total_mass;
  const Matrix *inertia;  /* the rigid body's, whose `mass` is 1 so that a norm gives an angle */
  const Matrix *damping;  /* NULL without damping */
  const Pattern *pattern; /* of the Hessian */
  const struct Tape *potential; /* where expressions give it (model/potential.h); else NULL */
  const size_t *probe; /* the coordinates that x, y and z are, or SIZE_MAX; NULL: see `observe` */
  size_t scratch_size;
  bool depends_on_time;
  Loads loads;    /* the expressions through which it does */
  bool has_kinks; /* its force is not smooth, as with contact or a load that is switched on */
  bool is_linear; /* its Hessian is known to be the same at every position and time */
  bool has_exact_solution;
  bool lacks_energy;
  bool measures_own_error; /* its quantities of role QUANTITY_ERROR do: it needs no reference */
  double unloaded_from;    /* no load acts from then on; 0 if none ever does */
  size_t ledger_size;      /* numbers that a run keeps for `follow` and `measure`, from 0 */

  /* What `static` solves, where that differs: its loads have no inertia, and rise from zero. */
  const Model *at_rest;
  const char *why_unheld; /* why it has no single equilibrium; else NULL */

  /* The parts of the state, and then what `measure` writes. Left empty, model_quantities names the
     state. */
  Quantities quantities;

  const Mesh *mesh; /* NULL but for a solid */
  size_t obstacle_count;
  Hash file_contents;  /* covers what was read from files, which the settings only name */
  const void *private; /* the type's own data */
};

struct ModelType {
  const char *name;
  const char *help;
  ModelKind kind;
  const Key *keys;
  const SectionType *sections; /* further ones, which `create` finds in its settings; may be NULL */
  const char *example_end_time, *example_sweep; /* the rest of the study that `sweep init` prints */

  /* Fills in a zeroed model whose type is set, or refuses settings that do not fit together. */
  bool (*create)(Arena *arena, const Settings *settings, Model *model, Error *error);

  /* Allocates nothing. Where V is undefined, the outputs are not finite. A command has none. The
     rigid body has no Hessian: its gradient is minus the torque in the body's frame. */
  void (*evaluate)(const Model *model, double time, const double *position, const Evaluation *out);

  /* The rest may be NULL. */

  /* A model that does its own stepping has this, and takes any name for a scheme: whether it is
     told the value of that key of [clock]. */
  bool (*passes_on)(const Model *model, const char *key);

  /* Refuses a model past the limits without building it, before any other of the study is built. */
  bool (*check_size)(const Settings *settings, Error *error);

  void (*exact)(const Model *model, double time, double *position, double *velocity);

  /* Writes the observables that apply, and leaves the others NaN. A momentum applies where it is
     conserved; the energy is left to the caller, who often knows V already.
     NULL: there is only the model's `probe`. */
  void (*observe)(const Model *model, double time, const double *position, const double *velocity,
                  double *values);

  /* Writes the model's quantities that have no components, in their order. It may be as dear as a
     force: it is called at the end of a run, and on the way only where the study names one. */
  void (*measure)(const Model *model, double time, const double *position, const double *velocity,
                  const double *acceleration, const double *ledger, double *scratch,
                  double *values);

  /* Is told of the start and of each step's end, in order, if the model keeps a ledger. Gives NULL,
     or why the run has diverged. */
  const char *(*follow)(const Model *model, double time, const double *position,
                        const double *velocity, double *ledger, double *scratch);

  /* Moves back each node that would meet an obstacle on its way from `from` to `to`. False if none
     had to be. */
  bool (*confine)(const Model *model, double time, const double *from, double *to, double *scratch);

  /* Writes what the supports' move between two times adds to grad V, to first order. False if they
     do not move. */
  bool (*pull_of_supports)(const Model *model, double from, double to, const double *position,
                           double *gradient, double *scratch);

  /* The obstacles' surfaces near these states. A row is a state's index (-1: all), and then
     `dimension` corners of `dimension` coordinates. */
  Array (*outline_obstacles)(Arena *arena, const Model *model, Array times, Array positions);

  /* How far one position is from another, as `size` numbers. NULL: by subtraction. */
  void (*difference)(const Model *model, const double *position, const double *from,
                     double *difference);

  /* Whether a finite position has blown up all the same. Cheap enough for every step. */
  bool (*has_diverged)(const Model *model, const double *position);

  /* For a model with a mesh: spreads `size` unknowns over the mesh's nodes, in the mesh's order,
     with the supports' own displacement or velocity at that time. */
  void (*spread)(const Model *model, double time, bool is_velocity, const double *unknowns,
                 double *by_node);
};

/* Every type of model; NULL past the last. */
const ModelType *model_type_at(size_t position);

static inline size_t model_state_size(const Model *model) {
  return model->position_size + model->size + model->multiplier_count;
}

/* How many numbers an acceleration has, or the rate of a first-order equation. */
static inline size_t model_unknowns(const Model *model) {
  return model->features & FEATURE_FIRST_ORDER ? model_state_size(model) : model->size;
}

/* Both write model_state_size numbers. The second is for a model that has an exact solution. */
void model_initial_state(const Model *model, double *state);
void model_exact_state(const Model *model, double time, double *state);

/* The whole energy and its kinetic part. Of a first-order equation, `position` is the whole state.
 */
double model_energy(const Model *model, double time, const double *position, const double *velocity,
                    double *scratch, double *kinetic_energy);

/* The largest amount by which the state breaks a constraint or an algebraic equation; NaN if there
   is none. */
double model_constraint_error(const Model *model, double time, const double *state,
                              double *scratch);

/* The component of the state that an observable is, or SIZE_MAX. */
size_t model_component(const Model *model, Observable observable);

/* Its own quantities, or else `x` to `vz` for up to three coordinates and two fields for more. */
Quantities model_quantities(Arena *arena, const Model *model);

/* Writes all OBSERVABLE_COUNT values through the probe and the type's `observe`. */
void model_observe(const Model *model, double time, const double *position, const double *velocity,
                   double *values);
