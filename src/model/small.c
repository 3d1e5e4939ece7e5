#include "model/small.h"

const size_t FIRST_COORDINATES[3] = {0, 1, 2};

void small_set_points(Arena *arena, Model *model, size_t count, size_t dimension,
                      const double *masses) {
  model->size = model->position_size = count * dimension;
  model->mass = matrix_create_diagonal(arena, model->size);
  for (size_t i = 0; i < model->size; i++) {
    model->mass.values[i] = masses[i / dimension];
    model->total_mass += i < count ? masses[i] : 0;
  }
  model->pattern = pattern_dense(arena, count, dimension);
  model->has_exact_solution = model->type->exact != NULL;
}

bool small_read_list(Arena *arena, const Value *value, size_t count, const char *meaning,
                     const double **numbers, Error *error) {
  if (value->count != 0 && value->count != count) {
    return REFUSE(error, value->place, "%s has %zu number%s, but needs %zu: %s", value->key->name,
                  value->count, value->count == 1 ? "" : "s", count, meaning);
  }
  *numbers = value->count > 0 ? value->numbers : NEW(arena, double, count);
  return true;
}

void small_observe_points(const Model *model, double time, const double *position,
                          const double *velocity, double *values) {
  const size_t dimension = model->pattern->block;
  (void)time;
  for (size_t axis = 0; axis < 3; axis++) {
    const size_t next = (axis + 1) % 3;
    const size_t last = (axis + 2) % 3;
    if (axis < dimension) {
      double sum = 0;
      for (size_t i = axis; i < model->size; i += dimension) {
        sum += model->mass.values[i] * velocity[i];
      }
      values[OBSERVE_MOMENTUM_X + axis] = sum;
    }
    if (next < dimension && last < dimension) {
      double sum = 0;
      for (size_t i = 0; i < model->size; i += dimension) {
        sum += model->mass.values[i] *
               (position[i + next] * velocity[i + last] - position[i + last] * velocity[i + next]);
      }
      values[OBSERVE_ANGULAR_MOMENTUM_X + axis] = sum;
    }
  }
}
