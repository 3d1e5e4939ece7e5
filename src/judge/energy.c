/* A drift moves the band that the energy stays in; a swing only fills it, and an offset moves it
   once. */
#include "judge/energy.h"

#include <math.h>

const char *const TREND_NAMES[TREND_COUNT] = {"", "conserved", "bounded", "growing", "decaying"};

/* Several maxima at once, so that no comparison waits for the one before it. */
static double largest_change(Array samples, size_t first) {
  double largest[4] = {0};
  for (size_t i = first; i < samples.count; i += COUNT(largest)) {
    for (size_t k = 0; k < COUNT(largest) && i + k < samples.count; k++) {
      const double change = fabs(samples.values[i + k] - samples.values[first]);
      largest[k] = change > largest[k] ? change : largest[k];
    }
  }
  return fmax(fmax(largest[0], largest[1]), fmax(largest[2], largest[3]));
}

double largest_drift(const Array *components, size_t count, size_t first) {
  size_t longest = 0, present_count = 0;
  for (size_t k = 0; k < count; k++) {
    longest = components[k].count > components[longest].count ? k : longest;
    present_count += components[k].count > first;
  }
  if (present_count <= 1) {
    return present_count == 1 ? largest_change(components[longest], first) : (double)NAN;
  }
  const size_t length = components[longest].count;
  double largest = 0;
  for (size_t i = first + 1; i < length; i++) {
    double drift = 0;
    for (size_t k = 0; k < count; k++) {
      if (i < components[k].count) {
        const double change = fabs(components[k].values[i] - components[k].values[first]);
        drift = drift > 0 ? hypot(drift, change) : change;
      }
    }
    largest = drift > largest ? drift : largest;
  }
  return largest;
}

enum { QUARTERS = 4, BANDS_A_QUARTER = BAND_COUNT / QUARTERS };

/* Shares of the whole range. Sampling a swing moves its band by less than the first over half of
   the run, and a drift may slip back by as little. A swing comes back below the second. */
static const double CLIMB = 0.05, RETURN = 1.0 / 3;

/* An edge moves steadily if its least move is over this share of its largest. */
static const double STEADY = 0.25;

/* An unstable swing grows by more than this factor in a quarter; a beat does not thrice. */
static const double SWELLING = 1.25;

/* An offset above this share of the energy in play makes it another motion. */
static const double FAR_OFF = 0.5;

/* The energy less its first value, times a sign, so that one test serves both directions. */
typedef struct {
  double low[BAND_COUNT], high[BAND_COUNT];
  double quarter_low[QUARTERS], quarter_high[QUARTERS];
  double top, range, setback;
} Gains;

/* A run that stopped early stays where it was. */
static Gains gains_of(const EnergyBands *bands, double sign) {
  Gains gains = {.top = sign > 0 ? bands->highest : -bands->lowest,
                 .range = bands->highest - bands->lowest,
                 .setback = sign > 0 ? bands->fall : bands->rise};
  for (size_t i = 0; i < BAND_COUNT; i++) {
    const bool is_reached = (double)i <= bands->last_share * BAND_COUNT;
    gains.low[i] = sign * (!is_reached ? bands->last : sign > 0 ? bands->low[i] : bands->high[i]);
    gains.high[i] = sign * (!is_reached ? bands->last : sign > 0 ? bands->high[i] : bands->low[i]);
    const size_t quarter = i / BANDS_A_QUARTER;
    const bool is_first = i % BANDS_A_QUARTER == 0;
    gains.quarter_low[quarter] =
        is_first ? gains.low[i] : fmin(gains.quarter_low[quarter], gains.low[i]);
    gains.quarter_high[quarter] =
        is_first ? gains.high[i] : fmax(gains.quarter_high[quarter], gains.high[i]);
  }
  return gains;
}

/* However small beside the swing that rides on it. */
static bool climbs_steadily(const double *edge, double noise) {
  double least = INFINITY, largest = 0;
  for (size_t i = 1; i < BAND_COUNT; i++) {
    least = fmin(least, edge[i] - edge[i - 1]);
    largest = fmax(largest, edge[i] - edge[i - 1]);
  }
  return least > STEADY * largest && BAND_COUNT * least > noise;
}

/* A blow-up or an ejection leaves the energy further from its start than the motion then had, or
   now has, in play. Under a load, only the largest of its terms says what that is. */
static bool ends_far_off(const EnergyBands *bands, const Gains *gains, bool is_driven) {
  const double offset = gains->quarter_low[QUARTERS - 1];
  const double late = fmax(bands->kinetic[BAND_COUNT - 1], bands->kinetic[BAND_COUNT - 2]);
  const double in_play = fmin(late, bands->start_scale > 0 ? bands->start_scale : (double)INFINITY);
  return (!is_driven && offset > FAR_OFF * in_play) ||
         (gains->top > FAR_OFF * bands->scale && offset > RETURN * RETURN * gains->top);
}

static bool rises(const EnergyBands *bands, double sign, double noise, bool is_driven) {
  const Gains gains = gains_of(bands, sign);
  const double *const low = gains.quarter_low, *const high = gains.quarter_high;
  bool climbs = true, swells = high[3] >= -low[3];
  for (size_t k = 1; k < QUARTERS; k++) {
    climbs &= fmin(low[k] - low[k - 1], high[k] - high[k - 1]) > CLIMB / 2 * gains.range;
    swells &= high[k - 1] > 0 && high[k] > SWELLING * high[k - 1];
  }
  const bool has_left =
      gains.setback <= CLIMB * gains.range || fmin(low[2], low[3]) > RETURN * gains.top;
  const bool goes_on = fmax(low[3] - low[1], high[3] - high[1]) > CLIMB * gains.range &&
                       (gains.setback <= CLIMB * gains.range ||
                        fmin(low[3] - low[1], high[3] - high[1]) > CLIMB * gains.range);
  const bool creeps =
      (climbs_steadily(gains.low, noise) && high[3] >= high[0] - CLIMB * gains.range) ||
      (climbs_steadily(gains.high, noise) && low[3] >= low[0] - CLIMB * gains.range);
  return climbs || swells || creeps || (has_left && goes_on) ||
         ends_far_off(bands, &gains, is_driven);
}

Trend energy_trend(const EnergyBands *bands, double noise, bool is_driven) {
  if (bands->count < 2) {
    return TREND_UNKNOWN;
  }
  if (fmax(bands->highest, -bands->lowest) <= noise) {
    return TREND_CONSERVED;
  }
  if (rises(bands, 1, noise, is_driven)) {
    return TREND_GROWING;
  }
  return rises(bands, -1, noise, is_driven) ? TREND_DECAYING : TREND_BOUNDED;
}
