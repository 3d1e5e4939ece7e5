#include "base/energy_bands.h"

#include <math.h>
#include <stdbool.h>

static size_t band_at(double share) {
  return share <= 0 ? 0 : share < 1 ? (size_t)(share * BAND_COUNT) : BAND_COUNT - 1;
}

static double lower(double first, double second) {
  return first < second ? first : second;
}

static double higher(double first, double second) {
  return first > second ? first : second;
}

static void widen(EnergyBands *bands, size_t band, double gain) {
  bands->low[band] = lower(gain, bands->low[band]);
  bands->high[band] = higher(gain, bands->high[band]);
}

static double scale_of(double energy, double kinetic) {
  return isnan(kinetic) ? fabs(energy) : fabs(kinetic) + fabs(energy - kinetic);
}

/* Between two energies, the bands meet on the straight line. */
static void open_bands(EnergyBands *bands, double share, double energy, double kinetic) {
  if (bands->count == 0) {
    bands->start = energy;
    bands->start_scale = scale_of(energy, kinetic);
    bands->kinetic[0] = kinetic;
  }
  const double gain = energy - bands->start;
  for (size_t band = band_at(bands->last_share) + 1; band <= band_at(share); band++) {
    const double way =
        ((double)band / BAND_COUNT - bands->last_share) / (share - bands->last_share);
    bands->low[band] = bands->high[band] = bands->last + way * (gain - bands->last);
    bands->kinetic[band] = kinetic;
    widen(bands, band - 1, bands->low[band]);
  }
}

void energy_bands_note_each(EnergyBands *restrict each, size_t count, double share,
                            const double *energies, const double *kinetics) {
  const size_t band = band_at(share);
  const bool opens = each->count == 0 || band > band_at(each->last_share);
  for (size_t i = 0; opens && i < count; i++) {
    open_bands(&each[i], share, energies[i], kinetics[i]);
  }
  for (size_t i = 0; i < count; i++) {
    EnergyBands *const bands = &each[i];
    const double gain = energies[i] - bands->start;
    widen(bands, band, gain);
    bands->kinetic[band] = higher(kinetics[i], bands->kinetic[band]);
    bands->scale = higher(scale_of(energies[i], kinetics[i]), bands->scale);
    bands->lowest = lower(gain, bands->lowest);
    bands->highest = higher(gain, bands->highest);
    bands->rise = higher(gain - bands->lowest, bands->rise);
    bands->fall = higher(bands->highest - gain, bands->fall);
    bands->last = gain;
    bands->last_share = share;
    bands->count++;
  }
}
