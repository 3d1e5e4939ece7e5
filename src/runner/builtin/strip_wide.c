#include "runner/builtin/strip_wide.h"

#include "linalg/wide.h"

#define LOW_HALVES(lane) ((lane) / 2 + (lane) % 2 * LANES)
#define HIGH_HALVES(lane) (LOW_HALVES(lane) + LANES / 2)

/* As many perfect shuffles as a lane's number has bits transpose a square. */
INLINE void turn_square(const double *rows, size_t width, double *columns, size_t pitch) {
  Wide square[LANES], shuffled[LANES];
  UNROLLED (size_t i = 0; i < LANES; i++) {
    square[i] = wide_load(rows + i * width, LANES);
  }
  UNROLLED (size_t bit = 1; bit < LANES; bit *= 2) {
    UNROLLED (size_t i = 0; i < LANES / 2; i++) {
      shuffled[2 * i] = SHUFFLE(WideBits, square[i], square[i + LANES / 2], EACH_LANE(LOW_HALVES));
      shuffled[2 * i + 1] =
          SHUFFLE(WideBits, square[i], square[i + LANES / 2], EACH_LANE(HIGH_HALVES));
    }
    UNROLLED (size_t i = 0; i < LANES; i++) {
      square[i] = shuffled[i];
    }
  }
  UNROLLED (size_t i = 0; i < LANES; i++) {
    wide_store(columns + i * pitch, LANES, square[i]);
  }
}

static void turn(const double *tile, size_t width, double *columns, size_t pitch) {
  for (size_t lane = 0; lane < width; lane += LANES) {
    for (size_t row = 0; row < TILE_ROWS; row += LANES) {
      turn_square(tile + row * width + lane, width, columns + lane * pitch + row, pitch);
    }
  }
}

const StripKernels KERNELS(strip_kernels) = {turn};
