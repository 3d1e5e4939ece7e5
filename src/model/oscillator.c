/* x'' = -omega^2 x */
#include "model/small.h"

#include <math.h>

static const Key KEYS[] = {
    {"omega", KEY_NUMBER, RANGE_POSITIVE, .is_required = true, .example = "2*pi",
     .help = "the angular frequency"},
    {"position", KEY_NUMBER, .fallback = "0", .example = "1", .help = "at the start"},
    {"velocity", KEY_NUMBER, .fallback = "0", .help = "at the start"},
    {0},
};

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  (void)error;
  small_set_points(arena, model, 1, 1, &(double){1});
  model->position = &setting(settings, "position")->number;
  model->velocity = &setting(settings, "velocity")->number;
  model->private = &setting(settings, "omega")->number;
  return true;
}

static Pair pair_gradient(const Model *model, Pair position) {
  const double omega = *(const double *)model->private;
  return (Pair){omega * omega * position[0]};
}

static void evaluate(const Model *model, double time, const double *position,
                     const Evaluation *out) {
  (void)time;
  const double omega = *(const double *)model->private;
  const double stiffness = omega * omega;
  const double x = *position;
  if (out->gradient) {
    *out->gradient = pair_gradient(model, (Pair){x})[0];
  }
  if (out->potential) {
    *out->potential = stiffness * x * x / 2;
  }
  if (out->hessian) {
    *out->hessian = stiffness;
  }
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
    .evaluate = evaluate,
    .pair_gradient = pair_gradient,
    .exact = exact,
};
