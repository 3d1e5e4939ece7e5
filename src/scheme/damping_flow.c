/* With the eigenvalues of D in [0, r], y = 1 - 2 D / r and z = r span / 2,

     exp(-span D) = exp(-z) (I_0(z) + 2 sum of I_k(z) T_k(y)),

   in Bessel's functions and Chebyshev's polynomials (Tal-Ezer, SIAM J. Numer. Anal. 26, 1989). That
   takes about 9 sqrt(z) terms. It is summed by parts, over T_k - T_(k-1), so that a motion without
   damping keeps every bit. */
#include "scheme/damping_flow.h"

#include <float.h>

/* The power method falls short of the largest eigenvalue by less than this factor. */
static const double MARGIN = 1.5;

static const double LARGEST_Z = 1e6;
enum { POWER_ITERATIONS = 30, FEWEST_TERMS = 16, MOST_TERMS = FEWEST_TERMS + 9000 };

/* Backwards in time the terms cancel, so a span goes in parts. Past so many, the state overflows.
 */
enum { MOST_PARTS = 1000 };

struct DampingFlow {
  const Motion *motion;
  double rate; /* r */
  double *term, *difference;
  double *of_velocity, *of_position; /* the weights of the differences */
};

/* The motion's `product` <- D x */
static void damp(const Motion *motion, const double *x) {
  matrix_multiply(motion->model->damping, x, motion->product);
  motion_divide_by_mass(motion, motion->product);
}

DampingFlow *damping_flow_create(Arena *arena, const Motion *motion) {
  const size_t size = motion->model->size;
  DampingFlow *const flow = NEW(arena, DampingFlow, 1);
  *flow = (DampingFlow){motion, .term = NEW(arena, double, size),
                        .difference = NEW(arena, double, size),
                        .of_velocity = NEW(arena, double, MOST_TERMS + 1),
                        .of_position = NEW(arena, double, MOST_TERMS + 1)};
  for (size_t i = 0; i < size; i++) {
    flow->term[i] = cos((double)(i * i)); /* any vector with a share of every mode */
  }
  double rate = 1;
  for (size_t i = 0; i < POWER_ITERATIONS && rate > 0; i++) {
    damp(motion, flow->term);
    vector_scale(size, 1 / rate, motion->product, flow->term);
    rate = vector_length(size, flow->term);
  }
  flow->rate = rate > 0 ? MARGIN * rate : 1;
  return flow;
}

bool damping_flow_reaches(const DampingFlow *flow, double span) {
  return fabs(span) * flow->rate / 2 <= LARGEST_Z;
}

/* Gives the count of terms. The Bessel functions come from their ratios, by Miller's recurrence.
   Those of the position follow from D (its series) = 1 - (the velocity's). */
static size_t find_weights(const DampingFlow *flow, double span) {
  const double z = flow->rate * span / 2;
  size_t count = FEWEST_TERMS + (size_t)(9 * sqrt(fabs(z)));
  double *const weights = flow->of_velocity;
  double ratio = 0, total = 1, term = 2;
  for (size_t k = count; k > 0; k--) {
    weights[k] = ratio = z / (2 * (double)k + z * ratio);
  }
  for (size_t k = 1; k <= count; k++) {
    total += weights[k] = term *= weights[k];
  }
  double tail = 0, coefficient = 0, position_tail = 0;
  for (size_t k = count; k > 0; k--) {
    weights[k] = tail += weights[k] / total;
    flow->of_position[k] = position_tail += coefficient;
    coefficient += 4 / flow->rate * tail;
    count -= k == count && fabs(tail) < DBL_EPSILON / 8 * fmin(1, fabs(z));
  }
  return count;
}

void damping_flow_follow(const DampingFlow *flow, double span) {
  const Motion *const motion = flow->motion;
  const size_t size = motion->model->size;
  double *const position = motion->stepper->position, *const velocity = motion->stepper->velocity;
  double *const term = flow->term, *const difference = flow->difference;
  const size_t parts = 1 + (size_t)fmin(fmax(0, -span * flow->rate / 2), MOST_PARTS);
  const size_t count = find_weights(flow, span / (double)parts);
  for (size_t part = 0; part < parts; part++) {
    vector_copy(size, velocity, term);
    vector_clear(size, difference);
    vector_add_scaled(size, position, span / (double)parts, velocity, position);
    for (size_t k = 1; k <= count; k++) {
      damp(motion, term);
      vector_add_scaled(size, difference, (k == 1 ? -2 : -4) / flow->rate, motion->product,
                        difference);
      vector_add_scaled(size, term, 1, difference, term);
      vector_add_scaled(size, velocity, flow->of_velocity[k], difference, velocity);
      vector_add_scaled(size, position, flow->of_position[k], difference, position);
    }
  }
}
