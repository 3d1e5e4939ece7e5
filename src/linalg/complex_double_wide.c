#include <stdint.h>

typedef double Real;
typedef int64_t RealBits;
#define EACH_REAL_LANE EACH_LANE

#include "linalg/complex_tiles.h"

const ComplexBandKernels KERNELS(DOUBLE_COMPLEX_BAND) = {create, compute, solve};
