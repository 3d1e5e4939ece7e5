/* From a displacement gradient H = F - 1 and a material's law to the stress and its derivative, by
   the chain rule through the invariants of material_laws.h. */
#pragma once

#include "fem/material_laws.h"

typedef Response Law(Invariants at, Moduli moduli);

/* Constant wherever these functions are inlined. */
typedef struct {
  size_t dimension, degree;
  Law *law;
  Strains strains;
} Form;

typedef struct {
  Wide at[3][3];
} Tensor;

#define EACH_INDEX(i) UNROLLED (size_t i = 0; i < form.dimension; i++) /* NOLINT */

typedef struct {
  Tensor deformation, strain;          /* F and G */
  Tensor derivatives[INVARIANT_COUNT]; /* of each invariant by F */
  Invariants invariants;
} Kinematics;

INLINE void add_strain_squared(Form form, const Tensor *h, Kinematics *out) {
  const size_t quadratic_terms = form.strains == SMALL_STRAINS ? 0 : form.dimension;
  EACH_INDEX (i) {
    UNROLLED (size_t j = 0; j <= i; j++) {
      Wide twice = h->at[i][j] + h->at[j][i];
      UNROLLED (size_t k = 0; k < quadratic_terms; k++) {
        twice += h->at[k][i] * h->at[k][j];
      }
      out->strain.at[i][j] = out->strain.at[j][i] = twice / 2;
      out->invariants.strain_squared += (i == j ? 0.25 : 0.5) * twice * twice;
    }
  }
  EACH_INDEX (i) {
    EACH_INDEX (j) {
      Wide product = out->strain.at[i][j];
      UNROLLED (size_t k = 0; k < quadratic_terms; k++) {
        product += h->at[i][k] * out->strain.at[k][j];
      }
      out->derivatives[STRAIN_SQUARED].at[i][j] = 2 * product;
    }
  }
}

/* In three dimensions cof F = (1 + tr H) 1 - H' + cof H; in two the last term is absent. */
INLINE void add_finite_strains(Form form, const Tensor *h, Wide trace, Kinematics *out) {
  Wide squares = {0};
  Wide minors = {0}; /* J - 1 - tr H */
  if (form.dimension == 2) {
    minors = h->at[0][0] * h->at[1][1] - h->at[0][1] * h->at[1][0];
  }
  EACH_INDEX (i) {
    EACH_INDEX (j) {
      Wide change = -h->at[j][i]; /* of cof F */
      if (i == j) {
        change += trace;
      }
      if (form.dimension == 3) {
        const Wide cofactor = h->at[(i + 1) % 3][(j + 1) % 3] * h->at[(i + 2) % 3][(j + 2) % 3] -
                              h->at[(i + 1) % 3][(j + 2) % 3] * h->at[(i + 2) % 3][(j + 1) % 3];
        change += cofactor;
        if (i == j) {
          minors += cofactor;
        }
        if (i == 0) {
          minors += h->at[i][j] * cofactor;
        }
      }
      squares += h->at[i][j] * h->at[i][j];
      out->deformation.at[i][j] += h->at[i][j];
      out->derivatives[DISTORTION].at[i][j] = h->at[i][j] - change;
      out->derivatives[SWELLING].at[i][j] += change;
    }
  }
  out->invariants.swelling += minors;
  out->invariants.distortion = squares / 2 - minors;
}

INLINE void measure_strains(Form form, const Tensor *h, Kinematics *out) {
  /* Adding to -0 changes nothing, which lets the compiler drop those additions. */
  const Wide nothing = wide_all(-0.);
  Wide trace = nothing;
  EACH_INDEX (i) {
    trace += h->at[i][i];
    EACH_INDEX (j) {
      out->deformation.at[i][j] = out->derivatives[SWELLING].at[i][j] = wide_all(i == j ? 1 : -0.);
      out->derivatives[DISTORTION].at[i][j] = out->strain.at[i][j] = nothing;
      out->derivatives[STRAIN_SQUARED].at[i][j] = nothing;
    }
  }
  out->invariants = (Invariants){nothing, trace, nothing};
  if (form.strains != SMALL_STRAINS) {
    add_finite_strains(form, h, trace, out);
  }
  if (form.strains != WITHOUT_STRAIN_SQUARED) {
    add_strain_squared(form, h, out);
  }
}

INLINE bool is_used(Form form, size_t invariant) {
  return !(invariant == STRAIN_SQUARED && form.strains == WITHOUT_STRAIN_SQUARED) &&
         !(invariant == DISTORTION && form.strains == SMALL_STRAINS);
}

/* weight P_ij, where P = d energy / dF is the first Piola-Kirchhoff stress. */
INLINE Wide stress_at(Form form, const Kinematics *kinematics, const Response *response,
                      Wide weight, size_t i, size_t j) {
  Wide stress = wide_all(-0.);
  UNROLLED (size_t n = 0; n < INVARIANT_COUNT; n++) {
    if (is_used(form, n)) {
      stress += weight * response->slopes[n] * kinematics->derivatives[n].at[i][j];
    }
  }
  return stress;
}

/* The part of dP_ij / dF_kl that comes from the invariants' own second derivatives. */
INLINE Wide geometric_tangent(Form form, const Kinematics *kinematics, const Response *response,
                              size_t i, size_t j, size_t k, size_t l) {
  const Wide(*const f)[3] = kinematics->deformation.at;
  const Wide *const slopes = response->slopes;
  Wide tangent = wide_all(-0.);
  if (form.strains != SMALL_STRAINS && i == k && j == l) {
    tangent += slopes[DISTORTION];
  }
  if (form.strains != SMALL_STRAINS && i != k && j != l) {
    /* d cof F_ij / dF_kl = e_ikm e_jln F_mn */
    const double sign = ((i + 1) % 3 == k) == ((j + 1) % 3 == l) ? 1 : -1;
    Wide term = sign * (slopes[SWELLING] - slopes[DISTORTION]);
    if (form.dimension == 3) {
      term *= f[3 - i - k][3 - j - l];
    }
    tangent += term;
  }
  if (form.strains != WITHOUT_STRAIN_SQUARED) {
    Wide term = f[i][l] * f[k][j];
    if (j == l) {
      EACH_INDEX (m) {
        term += f[i][m] * f[k][m];
      }
    }
    if (form.strains != SMALL_STRAINS && i == k) {
      term += 2 * kinematics->strain.at[j][l];
    }
    tangent += slopes[STRAIN_SQUARED] * term;
  }
  return tangent;
}

/* tangent[i][j].at[k][l] = dP_ij / dF_kl */
INLINE void measure_tangent(Form form, const Kinematics *kinematics, const Response *response,
                            Tensor tangent[3][3]) {
  EACH_INDEX (i) {
    EACH_INDEX (j) {
      Response change; /* of the slopes, with F_ij */
      CLEAR(change.slopes);
      UNROLLED (size_t n = 0; n < INVARIANT_COUNT; n++) {
        UNROLLED (size_t m = 0; m < INVARIANT_COUNT; m++) {
          if (is_used(form, m)) {
            change.slopes[n] += response->curvatures[m < n ? m : n][m < n ? n : m] *
                                kinematics->derivatives[m].at[i][j];
          }
        }
      }
      EACH_INDEX (k) {
        EACH_INDEX (l) {
          tangent[i][j].at[k][l] = stress_at(form, kinematics, &change, wide_all(1), k, l) +
                                   geometric_tangent(form, kinematics, response, i, j, k, l);
        }
      }
    }
  }
}
