#include "scheme/splitting_wide.h"

#include "linalg/wide.h"

INLINE void move_lanes(const Move *move, bool drifts, size_t at, size_t count) {
  Wide push = wide_all(-move->kick);
  if (move->inverse_mass) {
    push *= wide_load(move->inverse_mass + at, count);
  }
  const Wide velocity =
      wide_fuse(push, wide_load(move->gradient + at, count), wide_load(move->velocity + at, count));
  wide_store(move->velocity + at, count, velocity);
  if (drifts) {
    wide_store(move->position + at, count,
               wide_fuse(wide_all(move->drift), velocity, wide_load(move->position + at, count)));
  }
}

/* A small model is all remainder, which goes faster a number at a time than as part of a vector. */
INLINE void move_all(Move move, bool drifts, size_t at, size_t end) {
  for (; at + LANES <= end; at += LANES) {
    move_lanes(&move, drifts, at, LANES);
  }
  for (; at < end; at++) {
    move_lanes(&move, drifts, at, 1);
  }
}

static void kick_and_drift(const void *arguments, size_t begin, size_t end, double *sums UNUSED) {
  const Move *const move = arguments;
  if (move->drift != 0) {
    move_all(*move, true, begin, end);
  } else {
    move_all(*move, false, begin, end);
  }
}

const SplittingKernels KERNELS(splitting_kernels) = {kick_and_drift};
