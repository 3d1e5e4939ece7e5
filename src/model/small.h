/* What the models of a few coordinates share. */
#pragma once

#include "model/model.h"

/* Makes the model `count` point masses that all act on each other. Block (i, j) of its Hessian is
   slot i * count + j. */
void small_set_points(Arena *arena, Model *model, size_t count, size_t dimension,
                      const double *masses);

/* As a model's probe. */
extern const size_t FIRST_COORDINATES[3];

/* A list of exactly `count` numbers, or as many zeros if the key was left out. `meaning` ends the
   message about a wrong count. */
bool small_read_list(Arena *arena, const Value *value, size_t count, const char *meaning,
                     const double **numbers, Error *error);

/* Writes those components of both momenta that the points' dimension has. */
void small_observe_points(const Model *model, double time, const double *position,
                          const double *velocity, double *values);
