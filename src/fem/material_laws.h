/* A material is its energy density as a function of three invariants, with the derivatives. It
   knows nothing of meshes, dimensions or degrees. A new one is a function and a row, both here.

   With G = (F'F - 1) / 2 and J = det F, the invariants all vanish at rest and are formed without
   cancellation, so that a stiff solid's tiny strains keep their digits. */
#pragma once

#include "fem/material.h"
#include "linalg/wide_logarithm.h"

typedef struct {
  Wide distortion;     /* tr G - (J - 1) */
  Wide swelling;       /* J - 1 */
  Wide strain_squared; /* |G|^2 */
} Invariants;

enum { DISTORTION, SWELLING, STRAIN_SQUARED, INVARIANT_COUNT };

typedef struct {
  Wide energy;
  Wide slopes[INVARIANT_COUNT];
  Wide curvatures[INVARIANT_COUNT][INVARIANT_COUNT]; /* the upper triangle */
} Response;

/* mu/2 (I - d) - mu log J + lambda/2 (log J)^2 */
INLINE Response neo_hookean(Invariants at, Moduli moduli) {
  const double mu = moduli.mu;
  const double lambda = moduli.lambda;
  const Wide log_j = wide_log1p(at.swelling);
  const Wide over_j = 1 / (1 + at.swelling);
  return (Response){
      .energy = mu * (at.distortion + (at.swelling - log_j)) + lambda / 2 * log_j * log_j,
      .slopes = {wide_all(mu), (mu * at.swelling + lambda * log_j) * over_j},
      .curvatures[SWELLING][SWELLING] = (mu + lambda * (1 - log_j)) * over_j * over_j};
}

/* mu/2 (I - d) - mu (J - 1) + lambda/2 (J - 1)^2 */
INLINE Response macklin_mueller(Invariants at, Moduli moduli) {
  const Wide pressure = moduli.lambda * at.swelling;
  return (Response){.energy = moduli.mu * at.distortion + pressure * at.swelling / 2,
                    .slopes = {wide_all(moduli.mu), pressure},
                    .curvatures[SWELLING][SWELLING] = wide_all(moduli.lambda)};
}

/* mu |G|^2 + lambda/2 (tr G)^2 */
INLINE Response saint_venant_kirchhoff(Invariants at, Moduli moduli) {
  const Wide lambda = wide_all(moduli.lambda);
  const Wide trace = at.distortion + at.swelling;
  return (Response){.energy = moduli.mu * at.strain_squared + lambda / 2 * trace * trace,
                    .slopes = {lambda * trace, lambda * trace, wide_all(moduli.mu)},
                    .curvatures = {{lambda, lambda}, {[SWELLING] = lambda}}};
}

/* What a law is given, so that no time goes on the rest. */
typedef enum {
  WITHOUT_STRAIN_SQUARED,
  ALL_INVARIANTS,
  SMALL_STRAINS, /* G = (F + F') / 2 - 1, swelling = tr G, and no distortion */
} Strains;

/* Each row: the material's name, its law, what that is given, and a line of help. */
// clang-format off
#define EACH_MATERIAL(row)                                                                         \
  row(neo_hookean, neo_hookean, WITHOUT_STRAIN_SQUARED,                                            \
      "mu/2 (I - d) - mu log J + lambda/2 (log J)^2; never inverts")                               \
  row(macklin_mueller, macklin_mueller, WITHOUT_STRAIN_SQUARED,                                    \
      "mu/2 (I - d) - mu (J - 1) + lambda/2 (J - 1)^2; survives inversion")                        \
  row(stvk, saint_venant_kirchhoff, ALL_INVARIANTS,                                                \
      "mu |G|^2 + lambda/2 (tr G)^2 with G = (F'F - 1)/2; large rotations")                        \
  row(linear, saint_venant_kirchhoff, SMALL_STRAINS,                                               \
      "the same with G = (F + F')/2 - 1; small rotations only")
// clang-format on
