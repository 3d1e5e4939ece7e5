/* x'' = -omega^2 x */
#include "model/potential.h"
#include "model/small.h"

#include <math.h>

static const Key KEYS[] = {
    {"omega", KEY_NUMBER, RANGE_POSITIVE, .is_required = true, .example = "2*pi",
     .help = "the angular frequency"},
    {"position", KEY_NUMBER, .fallback = "0", .example = "1", .help = "at the start"},
    {"velocity", KEY_NUMBER, .fallback = "0", .help = "at the start"},
    {0},
};

/* V and its derivatives, with k = omega^2. */
static const char *const POTENTIAL[] = {"k*x^2/2", "k*x", "k"};

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  (void)error;
  small_set_points(arena, model, 1, 1, &(double){1});
  model->probe = FIRST_COORDINATES;
  model->position = &setting(settings, "position")->number;
  model->velocity = &setting(settings, "velocity")->number;
  const double *const omega = model->private = &setting(settings, "omega")->number;
  potential_from_texts(arena, model, *omega * *omega, POTENTIAL);
  return true;
}

static void exact(const Model *model, double time, double *position, double *velocity) {
  const double omega = *(const double *)model->private;
  const double sine = sin(omega * time);
  const double cosine = cos(omega * time);
  *position = *model->position * cosine + *model->velocity * sine / omega;
  *velocity = *model->velocity * cosine - *model->position * sine * omega;
}

const ModelType OSCILLATOR_MODEL = {
    .name = "oscillator",
    .help = "a unit mass on a linear spring",
    .keys = KEYS,
    .example_end_time = "1.2",
    .example_sweep = "scheme = symplectic_euler, verlet, rk4\ndt = 0.01 .. 0.000625",
    .create = create,
    .evaluate = potential_evaluate,
    .exact = exact,
};
