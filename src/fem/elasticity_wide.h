/* Elements laid out for the vector kernels: a batch holds one element in each lane. */
#pragma once

#include "fem/element.h"
#include "fem/material.h"
#include "linalg/instructions.h"

#define NO_SLOT UINT32_MAX

typedef struct {
  size_t dimension, degree, material;
  Moduli moduli;
  Quadrature rule;

  /* The last index of each array is the lane. */
  uint32_t *unknowns; /* [batch][node]: its first */
  double **frees;     /* [batch][node]: 0 if it is held, else 1; NULL for a batch with none held */
  double *geometry;   /* [batch][point][the weight, then the inverse Jacobian] */
  uint32_t *slots;    /* [batch][node][node] in the Hessian, or NO_SLOT */
} Batches;

/* Each works on the batches [begin, end), and adds to its output. */
typedef struct {
  size_t lanes;
  double (*add_gradient)(const Batches *batches, size_t begin, size_t end,
                         const double *displacement, double *gradient);
  void (*add_hessian)(const Batches *batches, size_t begin, size_t end, const double *displacement,
                      double *hessian);
} ElasticityKernels;

DECLARE_KERNELS(ElasticityKernels, ELASTICITY_KERNELS);
