/* q'' = a, a constant:  V = -a . q */
#include "model/small.h"

#include <math.h>
#include <string.h>

static const Key KEYS[] = {
    {"acceleration", KEY_NUMBERS, .example = "0, -10", .help = "constant; 1 to 3 components"},
    {"position", KEY_NUMBERS, .help = "at the start; zero if left out"},
    {"velocity", KEY_NUMBERS, .example = "3, 5", .help = "at the start; zero if left out"},
    {0},
};

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  const Value *const values[] = {setting(settings, "acceleration"), setting(settings, "position"),
                                 setting(settings, "velocity")};
  const Value *longest = values[0];
  for (size_t i = 1; i < COUNT(values); i++) {
    longest = values[i]->count > longest->count ? values[i] : longest;
  }
  if (longest->count > 3) {
    return REFUSE(error, longest->place, "%s has %zu numbers, but a particle has 1 to 3 components",
                  longest->key->name, longest->count);
  }
  const size_t size = longest->count > 0 ? longest->count : 1;
  const double *acceleration = NULL;
  const double **const lists[] = {&acceleration, &model->position, &model->velocity};
  for (size_t i = 0; i < COUNT(values); i++) {
    if (!small_read_list(arena, values[i], size, "one for each of the particle's components",
                         lists[i], error)) {
      return false;
    }
  }
  small_set_points(arena, model, 1, size, &(double){1});
  model->probe = FIRST_COORDINATES;
  model->private = acceleration;
  return true;
}

static void evaluate(const Model *model, double time, const double *position,
                     const Evaluation *out) {
  (void)time;
  const double *const acceleration = model->private;
  double potential = 0;
  for (size_t i = 0; i < model->size; i++) {
    potential -= acceleration[i] * position[i];
    if (out->gradient) {
      out->gradient[i] = -acceleration[i];
    }
  }
  if (out->potential) {
    *out->potential = potential;
  }
  if (out->hessian) {
    memset(out->hessian, 0, model->size * model->size * sizeof(double));
  }
}

static void exact(const Model *model, double time, double *position, double *velocity) {
  const double *const acceleration = model->private;
  for (size_t i = 0; i < model->size; i++) {
    position[i] = model->position[i] + time * (model->velocity[i] + time * acceleration[i] / 2);
    velocity[i] = model->velocity[i] + time * acceleration[i];
  }
}

/* A force along one axis changes the momentum along it, and the angular momenta about the others.
 */
static void observe(const Model *model, double time, const double *position, const double *velocity,
                    double *values) {
  const double *const acceleration = model->private;
  small_observe_points(model, time, position, velocity, values);
  for (size_t axis = 0; axis < model->size; axis++) {
    if (acceleration[axis] != 0) {
      values[OBSERVE_MOMENTUM_X + axis] = NAN;
      values[OBSERVE_ANGULAR_MOMENTUM_X + (axis + 1) % 3] = NAN;
      values[OBSERVE_ANGULAR_MOMENTUM_X + (axis + 2) % 3] = NAN;
    }
  }
}

const ModelType PARTICLE_MODEL = {
    .name = "particle",
    .help = "a unit mass under constant acceleration",
    .keys = KEYS,
    .example_end_time = "1",
    .example_sweep = "scheme = forward_euler, symplectic_euler, verlet\ndt = 0.1 .. 0.0125",
    .create = create,
    .evaluate = evaluate,
    .exact = exact,
    .observe = observe,
};
