#include <stdint.h>

typedef float Real;
typedef int32_t RealBits;
#define EACH_REAL_LANE EACH_FLOAT_LANE

#include "linalg/complex_tiles.h"

const ComplexBandKernels KERNELS(SINGLE_COMPLEX_BAND) = {create, compute, solve};
