#include "scheme/splitting_wide.h"

#include "linalg/wide.h"

INLINE void move_lanes(const Move *move, bool drifts, size_t at, size_t count) {
  const Wide velocity = wide_load(move->velocity + at, count);
  const Wide gradient = wide_load(move->gradient + at, count);
  const Wide push = move->kick * wide_load(move->inverse_mass + at, count);
  if (drifts) {
    wide_store(move->position + at, count,
               wide_load(move->position + at, count) +
                   DRIFT(velocity, gradient, push, move->drift));
  }
  wide_store(move->velocity + at, count, velocity - push * gradient);
}

static void kick_and_drift(const void *arguments, size_t begin, size_t end, double *sums UNUSED) {
  const Move move = *(const Move *)arguments;
  if (move.drift != 0) {
    FOR_EACH_WIDE(begin, end, move_lanes, &move, true);
  } else {
    FOR_EACH_WIDE(begin, end, move_lanes, &move, false);
  }
}

const SplittingKernels KERNELS(splitting_kernels) = {kick_and_drift};
