#include <stdint.h>

typedef double Real;
typedef int64_t RealBits;
#define EACH_REAL_LANE EACH_LANE

#include "linalg/band_twisted.h"

const BandKernels KERNELS(DOUBLE_BAND) = {create, compute, solve};
