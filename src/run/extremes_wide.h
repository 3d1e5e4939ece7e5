/* The loops over swings. */
#pragma once

#include "linalg/instructions.h"
#include "run/extremes.h"

/* The arrays of Swings have a multiple of so many numbers. */
enum { SWING_PADDING = 8 };

typedef struct {
  void (*note)(const Swings *swings, double time, const double *values);

  /* Calls `keep` for each swing that went beyond both its samples, which most have not. */
  void (*end)(Swings *swings, const double *samples,
              void (*keep)(Swings *swings, size_t swing, double sample));
} SwingKernels;

DECLARE_KERNELS(SwingKernels, swing_kernels);
