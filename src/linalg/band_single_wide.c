#include <stdint.h>

typedef float Real;
typedef int32_t RealBits;
#define EACH_REAL_LANE EACH_FLOAT_LANE

#include "linalg/band_twisted.h"

const BandKernels KERNELS(SINGLE_BAND) = {create, compute, solve};
