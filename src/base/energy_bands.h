/* The energy of a run, as the band that it stays in during each of a few equal stretches of time.
   A drift moves the band; an oscillation only fills it. */
#pragma once

#include <stddef.h>

enum { BAND_COUNT = 8 };

/* Starts as {0}. Energies are counted from `start`. */
typedef struct {
  size_t count;        /* of the energies noted */
  double start, scale; /* the second is the largest |kinetic| + |potential|: it sets round-off */
  double start_scale;
  double low[BAND_COUNT], high[BAND_COUNT];
  double kinetic[BAND_COUNT]; /* the largest; NaN where it is unknown */
  double rise, fall;          /* the largest from any earlier energy */
  double lowest, highest, last, last_share;
} EnergyBands;

/* For runs that are always noted together. `share` of the whole time rises from call to call. */
void energy_bands_note_each(EnergyBands *each, size_t count, double share, const double *energies,
                            const double *kinetics);

static inline void energy_bands_note(EnergyBands *bands, double share, double energy,
                                     double kinetic) {
  energy_bands_note_each(bands, 1, share, &energy, &kinetic);
}
