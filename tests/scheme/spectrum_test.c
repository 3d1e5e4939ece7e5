#include "scheme/stepping.h"

#include "scheme/family.h"
#include "scheme/spectrum.h"

#include <complex.h>

static double limit_of(const char *name) {
  return spectrum_stability_limit(scheme_find(name));
}

TEST(explicit_schemes_have_their_textbook_limits) {
  assert_near(limit_of("verlet"), 2, 1e-9);
  assert_near(limit_of("leapfrog"), 2, 1e-9);
  assert_near(limit_of("symplectic_euler"), 2, 1e-9);
  assert_near(limit_of("rk4"), sqrt(8), 1e-9);
  assert_near(limit_of("yoshida4"), 1.5734, 1e-4);
  assert_near(limit_of("ruth3"), 2.507, 1e-3);
}

/* |R(iy)| = 1 for R = the Taylor polynomial of degree 5 plus z^6 / 600. */
TEST(dopri5_is_stable_up_to_the_root_of_its_polynomial) {
  const double complex z = limit_of("dopri5") * (double complex)I;
  const double complex growth =
      1 + z * (1 + z * (1. / 2 + z * (1. / 6 + z * (1. / 24 + z * (1. / 120 + z / 600)))));
  assert_near(cimag(z), 1, 0.01);
  assert_near(cabs(growth), 1, 1e-10);
}

/* The trace of this step's matrix is below -2 from 3.163466 to 3.168538 only. */
TEST(a_narrow_band_of_instability_ends_the_stable_range) {
  assert_near(limit_of("blanes_moan4"), 3.163466, 2e-6);
}

/* With e = exp(-2 zeta h), a step's determinant is e and its trace 1 + e - h (1 - e) / (2 zeta). A
   root passes -1 where h tanh(zeta h) = 4 zeta. */
TEST(verlet_has_a_limit_under_any_damping) {
  for (int power = -2; power <= 7; power++) {
    const double zeta = pow(10, power), step = spectrum_damped_limit(scheme_find("verlet"), zeta);
    assert_near(step * tanh(zeta * step) / (4 * zeta), 1, 1e-5);
  }
}

TEST(schemes_that_grow_at_every_short_step_have_no_stable_step) {
  const char *const names[] = {"forward_euler", "heun", "explicit_midpoint", "bdf3", "bdf4"};
  for (size_t i = 0; i < COUNT(names); i++) {
    assert_near_for(names[i], limit_of(names[i]), 0, 0);
  }
}

TEST(the_schemes_with_no_limit_are_those_that_claim_a_stability) {
  FOR_EACH_SCHEME(scheme) {
    assert_near_for(scheme->name, spectrum_stability_limit(scheme) == INFINITY,
                    (scheme->properties & SCHEME_A_STABLE) != 0, 0);
  }
}

TEST(newmark_is_stable_up_to_one_over_the_root_of_a_quarter_minus_beta) {
  Scheme scheme = *scheme_find("newmark");
  const double betas[] = {0, 1. / 12, 1. / 6, 0.249};
  for (size_t i = 0; i < COUNT(betas); i++) {
    scheme.coefficients = &(Newmark){.beta = betas[i], .gamma = 0.5};
    assert_near(spectrum_stability_limit(&scheme) * sqrt(0.25 - betas[i]), 1, 1e-8);
  }
}

static void check_root(const char *name, double omega_dt, double complex root) {
  const SpectrumPoint point = spectrum_measure(scheme_find(name), omega_dt);
  assert_near_for(name, point.spectral_radius, cabs(root), 1e-12);
  assert_near_for(name, point.damping_ratio, -log(cabs(root)) / carg(root), 1e-10);
  assert_near_for(name, point.period_error, omega_dt / carg(root) - 1, 1e-10);
}

TEST(measured_roots_are_those_of_the_characteristic_equations) {
  for (int decade = -2; decade <= 1; decade++) {
    const double step = 1.5 * pow(10, decade);
    const double complex z = step * (double complex)I;
    check_root("forward_euler", step, 1 + z);
    check_root("backward_euler", step, 1 / (1 - z));
    check_root("newmark", step, (2 + z) / (2 - z));
    check_root("bdf2", step, (2 + csqrt(1 + 2 * z)) / (3 - 2 * z));
  }
}

/* Past omega dt = sqrt(12), this one turns by more than half a circle in a step. */
TEST(the_phase_of_a_high_order_scheme_is_followed_past_half_a_turn) {
  const double step = 5;
  const double turn = 2 * atan2(step / 2, 1 - step * step / 12);
  assert_near(spectrum_measure(scheme_find("gauss4"), step).period_error, step / turn - 1, 1e-10);
}

TEST(the_alpha_schemes_tend_to_their_radius_at_infinity) {
  assert_near(spectrum_measure(scheme_find("generalized_alpha"), 1e4).spectral_radius, 0.8, 3e-3);
  assert_near(spectrum_measure(scheme_find("hht"), 1e4).spectral_radius, 0.9 / 1.1, 1e-3);
}

TEST(real_roots_have_no_period) {
  const SpectrumPoint point = spectrum_measure(scheme_find("verlet"), 3);
  assert_near(point.spectral_radius, (7 + sqrt(45)) / 2, 1e-12);
  assert_true(isnan(point.period_error) && isnan(point.damping_ratio));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(explicit_schemes_have_their_textbook_limits),
      cmocka_unit_test(dopri5_is_stable_up_to_the_root_of_its_polynomial),
      cmocka_unit_test(a_narrow_band_of_instability_ends_the_stable_range),
      cmocka_unit_test(verlet_has_a_limit_under_any_damping),
      cmocka_unit_test(schemes_that_grow_at_every_short_step_have_no_stable_step),
      cmocka_unit_test(the_schemes_with_no_limit_are_those_that_claim_a_stability),
      cmocka_unit_test(newmark_is_stable_up_to_one_over_the_root_of_a_quarter_minus_beta),
      cmocka_unit_test(measured_roots_are_those_of_the_characteristic_equations),
      cmocka_unit_test(the_phase_of_a_high_order_scheme_is_followed_past_half_a_turn),
      cmocka_unit_test(the_alpha_schemes_tend_to_their_radius_at_infinity),
      cmocka_unit_test(real_roots_have_no_period),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
