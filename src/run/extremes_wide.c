#include "run/extremes_wide.h"

#include "linalg/wide.h"

INLINE void note_lanes(const Swings *swings, double time, const double *values, size_t at,
                       size_t count) {
  const Wide value = wide_load(values + at, count);
  const Wide low = wide_load((swings->has_notes ? swings->lows : swings->samples) + at, LANES);
  const Wide high = wide_load((swings->has_notes ? swings->highs : swings->samples) + at, LANES);
  wide_store(swings->lows + at, LANES, wide_choose(value < low, value, low));
  wide_store(swings->highs + at, LANES, wide_choose(value > high, value, high));
  wide_store(swings->low_times + at, LANES,
             wide_choose(value < low, wide_all(time), wide_load(swings->low_times + at, LANES)));
  wide_store(swings->high_times + at, LANES,
             wide_choose(value > high, wide_all(time), wide_load(swings->high_times + at, LANES)));
}

static void note(const Swings *swings, double time, const double *values) {
  const Swings copy = *swings;
  FOR_EACH_WIDE(0, copy.count, note_lanes, &copy, time, values);
}

INLINE void end_lanes(Swings *swings, const double *samples,
                      void (*keep)(Swings *swings, size_t swing, double sample), size_t at,
                      size_t count) {
  const Wide before = wide_load(swings->samples + at, LANES), now = wide_load(samples + at, count);
  if (swings->has_notes) {
    const Wide low = wide_load(swings->lows + at, LANES),
               high = wide_load(swings->highs + at, LANES);
    const WideBits is_beyond = ((low < before) & (low < now)) | ((high > before) & (high > now));
    for (unsigned lanes = wide_lanes_set(is_beyond); lanes != 0; lanes &= lanes - 1) {
      const size_t swing = at + (size_t)__builtin_ctz(lanes);
      keep(swings, swing, samples[swing]);
    }
  }
  wide_store(swings->samples + at, LANES, now);
}

static void end(Swings *swings, const double *samples,
                void (*keep)(Swings *swings, size_t swing, double sample)) {
  FOR_EACH_WIDE(0, swings->count, end_lanes, swings, samples, keep);
}

const SwingKernels KERNELS(swing_kernels) = {note, end};
