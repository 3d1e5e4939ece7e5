/* m l^2 q'' = -m g l sin q */
#include "model/potential.h"
#include "model/small.h"

#include <float.h>
#include <math.h>

static const Key KEYS[] = {
    {"length", KEY_NUMBER, RANGE_POSITIVE, .fallback = "1", .help = "of the rod"},
    {"gravity", KEY_NUMBER, RANGE_NOT_NEGATIVE, .fallback = "9.81",
     .help = "its size; it pulls down"},
    {"mass", KEY_NUMBER, RANGE_POSITIVE, .fallback = "1", .help = "of the bob"},
    {"position", KEY_NUMBER, .fallback = "0", .example = "1",
     .help = "the angle from hanging down at the start, in radians"},
    {"velocity", KEY_NUMBER, .fallback = "0", .help = "the angular velocity at the start"},
    {0},
};

/* With k = m g l. 1 - cos x would lose the digits of a small swing. */
static const char *const POTENTIAL[] = {"2*k*sin(x/2)^2", "k*sin(x)", "k*cos(x)"};

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  (void)error;
  const double length = setting(settings, "length")->number;
  const double gravity = setting(settings, "gravity")->number;
  const double mass = setting(settings, "mass")->number;
  const double omega = sqrt(gravity / length); /* of small swings */
  small_set_points(arena, model, 1, 1, &(double){mass * length * length});
  model->probe = FIRST_COORDINATES;
  model->position = &setting(settings, "position")->number;
  model->velocity = &setting(settings, "velocity")->number;
  model->private = arena_copy(arena, &omega, 1, sizeof omega);
  potential_from_texts(arena, model, mass * gravity * length, POTENTIAL);
  return true;
}

typedef struct {
  double sn, cn, dn;
  double phase; /* pi u / (2 K), which stays within a quarter turn of the amplitude */
} Jacobi;

/* Landen's descending transformation (DLMF 22.7), from the complementary modulus. GSL's function
   takes k^2, whose rounding near 1 is the whole answer near the separatrix. */
static Jacobi jacobi(double u, double complement) {
  if (complement == 0) {
    return (Jacobi){tanh(u), 1 / cosh(u), 1 / cosh(u), 0};
  }
  if (!(complement < 1 - DBL_EPSILON)) {
    return (Jacobi){sin(u), cos(u), 1, u};
  }
  const double mean = (1 + complement) / 2;
  const double modulus = (1 - complement) / (1 + complement);
  const Jacobi next = jacobi(u * mean, sqrt(complement) / mean);
  const double square = next.sn * next.sn;
  const double divisor = 1 + modulus * square;
  return (Jacobi){next.sn / (mean * divisor), next.cn * next.dn / divisor,
                  (next.cn * next.cn + square * complement / mean) / divisor, next.phase};
}

/* With k^2 = s^2 + u^2 at the start,

     s = sin(q / 2) = k sn,   c = cos(q / 2) = dn,   u = q' / (2 omega) = k cn

   at omega t plus a constant, which the addition theorems (DLMF 22.8) make needless to find. Over
   the top k > 1, and the functions are those of the reciprocal modulus (DLMF 22.17). */
static void exact(const Model *model, double time, double *position, double *velocity) {
  const double omega = *(const double *)model->private;
  if (omega == 0) {
    *position = *model->position + time * *model->velocity;
    *velocity = *model->velocity;
    return;
  }
  const double s = sin(*model->position / 2);
  const double c = cos(*model->position / 2);
  const double u = *model->velocity / (2 * omega);
  const double gap = (c - u) * (c + u); /* 1 - k^2 */
  Jacobi at;
  if (gap >= 0) {
    at = jacobi(omega * time, sqrt(gap));
    at.phase = 0;
  } else {
    const double k = hypot(s, u);
    at = jacobi(k * omega * time, sqrt(-gap) / k);
    at = (Jacobi){at.sn / k, at.dn, at.cn, copysign(1, u) * at.phase};
  }
  const double sine = s * at.cn * at.dn + u * c * at.sn;
  const double cosine = c * at.dn - s * u * at.sn * at.cn;
  const double half_turn = atan2(sine * c - cosine * s, cosine * c + sine * s);
  *position = *model->position + 2 * (at.phase + remainder(half_turn - at.phase, 2 * M_PI));
  *velocity =
      2 * omega * (u * at.cn - s * c * at.sn * at.dn) / (at.cn * at.cn + c * c * at.sn * at.sn);
}

const ModelType PENDULUM_MODEL = {
    .name = "pendulum",
    .help = "a plane pendulum, swinging or going over the top",
    .keys = KEYS,
    .example_end_time = "10",
    .example_sweep = "scheme = verlet, bdf2, rk4\ndt = 0.01 .. 0.000625",
    .create = create,
    .evaluate = potential_evaluate,
    .exact = exact,
};
