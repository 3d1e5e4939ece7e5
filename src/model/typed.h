/* What the models that a user types as expressions share: `formula` and `ode`. */
#pragma once

#include "expression/tape.h"
#include "model/model.h"

/* Such a model's `private`. */
typedef struct {
  Equation equation;
  Tape residual, energy, drift, divisors; /* that equation's, from the variables of a Terms */
  Tape exact;                             /* from t: the solution and its first two derivatives */
  size_t probe[3];
} Typed;

/* A model on its way. */
typedef struct {
  Arena *arena, scratch;
  const Settings *settings;
  Model *model;
  Typed *typed;
  const char **names; /* of the coordinates or variables, and then t */
  Error *error;
} Draft;

typedef struct {
  size_t count;
  const Expression **items;
  Place place;
} Expressions;

Draft draft_start(Arena *arena, const Settings *settings, Model *model, Error *error);

/* Reads the names under that key, which is also what messages call them, and makes each a
   quantity. Sets the model's `position_size`. */
bool draft_read_names(Draft *draft, const char *key);

/* One number for all the names, or one each. `key_of_names` is as above. */
bool draft_read_each(Draft *draft, const char *key, const char *key_of_names, Matrix *diagonal);

/* The expressions under that key, none if it is left out. They may use `names`, which begin with
   numbers of the initial state and end in t. The model notes what they do in time. */
bool draft_parse(Draft *draft, const char *key, const char *const *names, size_t name_count,
                 Expressions *expressions);

/* Refuses a list that has not one expression for each name, unless it is left out. */
bool draft_check_count(const Draft *draft, const char *key, const char *key_of_names);

/* graph_differentiate, with its refusal. */
bool draft_differentiate(const Draft *draft, Graph *graph, NodeId node, Place place,
                         SlopeList *slopes);

/* Makes sure that the model's scratch holds the tape's registers. */
Tape draft_compile(Draft *draft, Graph *graph, const NodeList *groups, size_t group_count);

/* Reads and checks `exact`, if it is given. The rest of the model must be complete. */
bool draft_read_exact(Draft *draft);

/* A ModelType's `exact`. */
void typed_exact(const Model *model, double time, double *position, double *velocity);
