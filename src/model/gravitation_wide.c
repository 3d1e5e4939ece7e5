/* The bodies stand side by side in the lanes of blocks. Each body meets the earlier blocks both
   ways, and its own block one way: the others there return the pull in their turn. */
#include "model/gravitation_wide.h"

#include "linalg/wide.h"

#include <math.h>

typedef struct {
  Wide position[3], gradient[3];
  double weight; /* G m */
} Body;

/* Of each block, the positions along each axis and then the gradients. */
INLINE LooseWide *block_at(double *scratch, size_t dimension, size_t block) {
  return (LooseWide *)scratch + 2 * dimension * block;
}

/* Adds the pairs' gradients to both sides, and gives minus their potentials. */
INLINE Wide attract(size_t dimension, Body *body, LooseWide *block, Wide masses, WideBits is_pair) {
  Wide apart[3];
  Wide square = (Wide)((WideBits)wide_all(1) & ~is_pair);
  UNROLLED (size_t k = 0; k < dimension; k++) {
    apart[k] = body->position[k] - block[k];
    square += apart[k] * apart[k];
  }
#define ROOT(lane) sqrt(square[lane])
  const Wide weights = (Wide)((WideBits)(body->weight * masses) & is_pair);
  const Wide pull = weights / (square * (Wide){EACH_LANE(ROOT)});
  UNROLLED (size_t k = 0; k < dimension; k++) {
    body->gradient[k] += pull * apart[k];
    block[dimension + k] -= pull * apart[k];
  }
  return pull * square;
}

INLINE double sum_in(size_t dimension, const Bodies *bodies, const double *position,
                     double *gradient, double *scratch) {
  const size_t count = bodies->count;
  const LooseWide *const masses = (const LooseWide *)bodies->masses;
  Wide potential = {0};
  for (size_t first = 0; first < count; first += LANES) {
    const size_t own = first / LANES;
    LooseWide *const block = block_at(scratch, dimension, own);
#define LANE(lane) lane
#define COORDINATE(lane) (first + (lane) < count ? position[(first + (lane)) * dimension + k] : 0)
    const Wide lanes = {EACH_LANE(LANE)};
    UNROLLED (size_t k = 0; k < dimension; k++) {
      block[k] = (Wide){EACH_LANE(COORDINATE)};
      block[dimension + k] = (Wide){0};
    }
    for (size_t i = first; i < first + LANES && i < count; i++) {
      Body body;
      body.weight = bodies->constant * bodies->masses[i];
      UNROLLED (size_t k = 0; k < dimension; k++) {
        body.position[k] = wide_all(position[i * dimension + k]);
        body.gradient[k] = (Wide){0};
      }
      for (size_t other = 0; other < own; other++) {
        potential -= attract(dimension, &body, block_at(scratch, dimension, other), masses[other],
                             ~(WideBits){0});
      }
      const WideBits is_self = lanes == (double)(i - first);
      UNROLLED (size_t k = 0; k < dimension && own > 0; k++) {
        block[dimension + k] += (Wide)((WideBits)wide_all(wide_sum(body.gradient[k])) & is_self);
      }
      potential -= attract(dimension, &body, block, masses[own], (masses[own] > 0) & ~is_self) / 2;
    }
  }
  for (size_t i = 0; gradient && i < count; i++) {
    UNROLLED (size_t k = 0; k < dimension; k++) {
      gradient[i * dimension + k] =
          block_at(scratch, dimension, i / LANES)[dimension + k][i % LANES];
    }
  }
  return wide_sum(potential);
}

static double sum_pairs(const Bodies *bodies, const double *position, double *gradient,
                        double *scratch) {
  return bodies->dimension == 1   ? sum_in(1, bodies, position, gradient, scratch)
         : bodies->dimension == 2 ? sum_in(2, bodies, position, gradient, scratch)
                                  : sum_in(3, bodies, position, gradient, scratch);
}

const GravitationKernels KERNELS(GRAVITATION_KERNELS) = {sum_pairs};
