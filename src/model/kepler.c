/* q'' = -q / |q|^3 in the plane, from the near end of an ellipse whose period is 2 pi. */
#include "model/potential.h"
#include "model/small.h"

#include <math.h>

static const Key KEYS[] = {
    {"eccentricity", KEY_NUMBER, RANGE_OPEN_AT_TOP, 0, 1, .is_required = true, .example = "0.6",
     .help = "of the orbit, whose period is 2*pi"},
    {0},
};

/* In this form of 1/r^3, neither the root nor the division waits for the other. */
#define OVER_CUBE "*(1/(x^2 + y^2)^2)*sqrt(x^2 + y^2)"
#define OVER_FIFTH OVER_CUBE "/(x^2 + y^2)"
static const char *const POTENTIAL[] = {
    "-1/sqrt(x^2 + y^2)",       "x" OVER_CUBE,       "y" OVER_CUBE,
    "(y^2 - 2*x^2)" OVER_FIFTH, "-3*x*y" OVER_FIFTH, "-3*x*y" OVER_FIFTH,
    "(x^2 - 2*y^2)" OVER_FIFTH};

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  (void)error;
  const double e = setting(settings, "eccentricity")->number;
  const double state[] = {1 - e, 0, 0, sqrt((1 + e) / (1 - e))};
  small_set_points(arena, model, 1, 2, &(double){1});
  model->probe = FIRST_COORDINATES;
  model->position = arena_copy(arena, state, COUNT(state), sizeof(double));
  model->velocity = model->position + 2;
  potential_from_texts(arena, model, 0, POTENTIAL);
  return true;
}

/* Solves E - e sin E = M for M in [0, pi]. From above, Newton's method falls steadily to the root.
 */
static long double eccentric_anomaly(long double e, long double mean) {
  long double anomaly = fminl(M_PIl, mean + e);
  for (;;) {
    const long double change = (anomaly - e * sinl(anomaly) - mean) / (1 - e * cosl(anomaly));
    anomaly -= change;
    /* The error that is left is about the square of the change. */
    if (!(change > 1e-12L * anomaly && anomaly > 0)) {
      return anomaly;
    }
  }
}

/* The orbit is that of the start as rounded, and in extended precision: over many turns, the last
   bit of the period would show. */
static void exact(const Model *model, double time, double *position, double *velocity) {
  const long double nearest = model->position[0];
  const long double speed = model->velocity[1];
  const long double axis = 1 / (2 / nearest - speed * speed);
  const long double e = 1 - nearest / axis;
  const long double motion = 1 / (axis * sqrtl(axis));
  const long double mean = remainderl(motion * time, 2 * M_PIl);
  const long double anomaly = copysignl(eccentric_anomaly(e, fabsl(mean)), mean);
  const long double sine = sinl(anomaly);
  const long double cosine = cosl(anomaly);
  const long double minor_axis = nearest * speed * sqrtl(axis);
  const long double rate = motion / (1 - e * cosine);
  position[0] = (double)(axis * (cosine - e));
  position[1] = (double)(minor_axis * sine);
  velocity[0] = (double)(-axis * sine * rate);
  velocity[1] = (double)(minor_axis * cosine * rate);
}

/* The sun stays where it is, so only the angular momentum is conserved. */
static void observe(const Model *model, double time, const double *position, const double *velocity,
                    double *values) {
  small_observe_points(model, time, position, velocity, values);
  values[OBSERVE_MOMENTUM_X] = values[OBSERVE_MOMENTUM_Y] = NAN;
}

const ModelType KEPLER_MODEL = {
    .name = "kepler",
    .help = "a planet on an ellipse around a fixed sun",
    .keys = KEYS,
    .example_end_time = "10",
    .example_sweep = "scheme = verlet, yoshida4, blanes_moan4\ndt = 0.02 .. 0.0025",
    .create = create,
    .evaluate = potential_evaluate,
    .exact = exact,
    .observe = observe,
};
