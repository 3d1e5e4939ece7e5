#include "check.h"
#include "linalg/band.h"
#include "linalg/complex_band.h"
#include "linalg/factor.h"
#include "linalg/fronts.h"
#include "linalg/inverse.h"
#include "linalg/lanczos.h"
#include "linalg/vector.h"

/* Joins each row to random ones at most `width` away, and is diagonally dominant. */
static Matrix random_matrix(Arena *arena, Random *random, size_t rows, size_t block, size_t width) {
  uint32_t *const pairs = NEW(arena, uint32_t, 6 * rows);
  for (size_t i = 0; i < 3 * rows; i++) {
    pairs[2 * i] = (uint32_t)(i / 3);
    pairs[2 * i + 1] = pairs[2 * i] + (uint32_t)random_between(random, 1, (double)width + 1);
  }
  const Pattern *const pattern = pattern_from_cliques(arena, rows, block, pairs, 3 * rows, 2);
  Matrix matrix = matrix_create(arena, pattern, MATRIX_BLOCKS);
  for (size_t i = 0; i < matrix.size; i++) {
    const size_t row = i / block;
    double *const own = &matrix.values[(pattern->diagonals[row] * block + i % block) * block];
    own[i % block] += 1;
    for (size_t slot = pattern->starts[row]; slot < pattern->diagonals[row]; slot++) {
      const size_t column = pattern->columns[slot];
      for (size_t k = 0; k < block; k++) {
        const double value = random_between(random, -1, 1);
        matrix.values[(slot * block + i % block) * block + k] = value;
        matrix.values[(pattern_slot(pattern, column, row) * block + k) * block + i % block] = value;
        own[i % block] += fabs(value);
        matrix.values[(pattern->diagonals[column] * block + k) * block + k] += fabs(value);
      }
    }
  }
  return matrix;
}

typedef struct {
  Matrix matrix;
  double *solution, *right;
} System;

static System random_system(Arena *arena, Random *random, size_t rows, size_t block, size_t width,
                            double unit) {
  const Matrix plain = random_matrix(arena, random, rows, block, width);
  const System system = {matrix_scaled(arena, &plain, unit), NEW(arena, double, plain.size),
                         NEW(arena, double, plain.size)};
  for (size_t i = 0; i < plain.size; i++) {
    system.solution[i] = random_between(random, -1, 1);
  }
  matrix_multiply(&system.matrix, system.solution, system.right);
  return system;
}

static void assert_solves(const System *system, const double *x, double tolerance) {
  for (size_t i = 0; i < system->matrix.size; i++) {
    assert_near(x[i], system->solution[i], tolerance);
  }
}

static const double MULTIPLES[MOST_SIDES] = {1, -0.5, 0};

/* Each count meets each size of block, with its sides in turns or one after another. */
static Sides sides_for(const System *system, size_t trial) {
  const size_t count = 1 + trial / 3 % MOST_SIDES;
  return trial % 2 ? (Sides){count, count, 1} : (Sides){count, 1, system->matrix.size};
}

static double *right_sides(Arena *arena, const System *system, Sides sides) {
  double *const x = NEW(arena, double, (sides.count * system->matrix.size));
  for (size_t k = 0; k < sides.count; k++) {
    for (size_t i = 0; i < system->matrix.size; i++) {
      x[i * sides.entry_stride + k * sides.side_stride] = MULTIPLES[k] * system->right[i];
    }
  }
  return x;
}

static void assert_solves_sides(const System *system, Sides sides, const double *x,
                                double tolerance) {
  for (size_t k = 0; k < sides.count; k++) {
    for (size_t i = 0; i < system->matrix.size; i++) {
      assert_near(x[i * sides.entry_stride + k * sides.side_stride],
                  MULTIPLES[k] * system->solution[i], tolerance);
    }
  }
}

static void check_band(const BandKernels *kernels, double tolerance) {
  Random random = {{1, 2, 3}};
  for (size_t trial = 0; trial < 40; trial++) {
    Arena arena = {0};
    const size_t rows = trial < 20 ? 1 + trial * trial : (size_t)random_between(&random, 700, 3500);
    const System system =
        random_system(&arena, &random, rows, 1 + trial % 3, (size_t)random_between(&random, 1, 60),
                      pow(10, random_between(&random, -60, 60)));
    Band *const band = kernels->create(&arena, system.matrix.pattern);
    assert_true(kernels->compute(band, &system.matrix));
    const Sides sides = sides_for(&system, trial);
    double *const x = right_sides(&arena, &system, sides);
    kernels->solve(band, sides, x, x);
    assert_solves_sides(&system, sides, x, tolerance);

    const size_t spoilt = system.matrix.pattern->diagonals[rows * (trial % 5) / 5];
    system.matrix.values[spoilt * system.matrix.pattern->block * system.matrix.pattern->block] *=
        -1;
    assert_false(kernels->compute(band, &system.matrix));
    arena_free(&arena);
  }
}

/* The matrix is A + i B, where B has the sizes of A's entries. */
static void check_complex_band(const ComplexBandKernels *kernels, double tolerance) {
  Random random = {{4, 5, 6}};
  for (size_t trial = 0; trial < 24; trial++) {
    Arena arena = {0};
    const System system = random_system(&arena, &random, 1 + trial * trial, 1 + trial % 3,
                                        (size_t)random_between(&random, 1, 60),
                                        pow(10, random_between(&random, -60, 60)));
    const size_t size = system.matrix.size;
    const Matrix imaginary = matrix_scaled(&arena, &system.matrix, 1);
    for (size_t k = 0; k < pattern_value_count(imaginary.pattern); k++) {
      imaginary.values[k] = fabs(imaginary.values[k]);
    }
    double *const x = NEW(&arena, double, 2 * size); /* (A + i B) (1 + 2 i) solution */
    matrix_multiply(&imaginary, system.solution, x + size);
    vector_add_scaled(size, system.right, -2, x + size, x);
    vector_add_scaled(size, x + size, 2, system.right, x + size);
    ComplexBand *const band = kernels->create(&arena, imaginary.pattern);
    assert_true(kernels->compute(band, &system.matrix, &imaginary));
    kernels->solve(band, x);
    vector_scale(size, 0.5, x + size, x + size);
    assert_solves(&system, x, tolerance);
    assert_solves(&system, x + size, tolerance);
    arena_free(&arena);
  }
}

TEST(complex_bands_solve_in_any_units) {
  check_complex_band(&SINGLE_COMPLEX_BAND_baseline, 2e-3);
  check_complex_band(&DOUBLE_COMPLEX_BAND_baseline, 1e-13);
  check_complex_band(CHOOSE_KERNELS(SINGLE_COMPLEX_BAND), 2e-3);
  check_complex_band(CHOOSE_KERNELS(DOUBLE_COMPLEX_BAND), 1e-13);
}

TEST(bands_solve_in_any_units_and_refuse_indefinite_matrices) {
  check_band(&SINGLE_BAND_baseline, 5e-4);
  check_band(&DOUBLE_BAND_baseline, 1e-13);
#ifdef __x86_64__
  if (instruction_set() >= INSTRUCTIONS_AVX2) {
    check_band(&SINGLE_BAND_avx2, 5e-4);
    check_band(&DOUBLE_BAND_avx2, 1e-13);
  }
  if (instruction_set() >= INSTRUCTIONS_AVX512) {
    check_band(&SINGLE_BAND_avx512, 5e-4);
    check_band(&DOUBLE_BAND_avx512, 1e-13);
  }
#endif
}

/* Wide joins give fronts of several panels, and joins past the last row leave rows alone. */
static void check_fronts(const FrontKernels *kernels, double tolerance) {
  Random random = {{4, 5, 6}};
  for (size_t trial = 0; trial < 12; trial++) {
    Arena arena = {0};
    const size_t rows = 1 + 4 * trial * trial;
    const System system = random_system(&arena, &random, rows, 1 + trial % 3,
                                        trial % 4 == 0 ? 5 : (trial % 4) * rows / 2 + 1,
                                        pow(10, random_between(&random, -60, 60)));
    const Pattern *const pattern = system.matrix.pattern;
    Fronts *const fronts = kernels->create(&arena, pattern, dissection_of(pattern));
    double *const last = &system.matrix.values[pattern_value_count(pattern) - 1];
    *last *= -1;
    assert_false(kernels->compute(fronts, &system.matrix));
    *last *= -1;
    assert_true(kernels->compute(fronts, &system.matrix));
    const Sides sides = sides_for(&system, trial);
    double *const x = right_sides(&arena, &system, sides);
    kernels->solve(fronts, sides, x, x);
    assert_solves_sides(&system, sides, x, tolerance);
    arena_free(&arena);
  }
}

TEST(fronts_solve_in_any_units_and_refuse_indefinite_matrices) {
  check_fronts(&SINGLE_FRONTS_baseline, 5e-4);
  check_fronts(&DOUBLE_FRONTS_baseline, 1e-13);
#ifdef __x86_64__
  if (instruction_set() >= INSTRUCTIONS_AVX2) {
    check_fronts(&SINGLE_FRONTS_avx2, 5e-4);
    check_fronts(&DOUBLE_FRONTS_avx2, 1e-13);
  }
  if (instruction_set() >= INSTRUCTIONS_AVX512) {
    check_fronts(&SINGLE_FRONTS_avx512, 5e-4);
    check_fronts(&DOUBLE_FRONTS_avx512, 1e-13);
  }
#endif
}

/* Numbered plane by plane, a cube of n^3 nodes has a band of n^5 blocks. */
TEST(a_cube_is_dissected_and_fills_far_less_than_its_band) {
  enum { SIDE = 20, COUNT = SIDE * SIDE * SIDE };
  Arena arena = {0};
  LIST(uint32_t) pairs = {0};
  for (uint32_t node = 0; node < COUNT; node++) {
    for (uint32_t stride = 1; stride < COUNT; stride *= SIDE) {
      LIST_PUSH(&arena, pairs, node);
      LIST_PUSH(&arena, pairs, node / stride % SIDE + 1 < SIDE ? node + stride : COUNT);
    }
  }
  const Dissection *const dissection =
      dissection_of(pattern_from_cliques(&arena, COUNT, 3, pairs.items, pairs.count / 2, 2));
  assert_true(dissection->size.entries < 9 * pow(SIDE, 5) / 2);
  arena_free(&arena);
}

TEST(an_inverse_reaches_round_off_before_and_after_it_factors) {
  Arena arena = {0};
  Random random = {{7, 8, 9}};
  const System system = random_system(&arena, &random, 500, 2, 20, 1e-9);
  Inverse *const inverse = inverse_create(&arena, &system.matrix);
  double *const x = NEW(&arena, double, system.matrix.size);
  for (int solve = 0; solve < 100; solve++) {
    inverse_apply(inverse, system.right, x);
    assert_solves(&system, x, 1e-13);
  }
  arena_free(&arena);
}

enum { CHAIN = 300 };

static void second_difference(void *context, const double *x, double *y) {
  (void)context;
  for (size_t i = 0; i < CHAIN; i++) {
    y[i] = 2 * x[i] - (i > 0 ? x[i - 1] : 0) - (i + 1 < CHAIN ? x[i + 1] : 0);
  }
}

TEST(lanczos_finds_the_top_of_a_crowded_spectrum) {
  Arena arena = {0};
  const Matrix identity = matrix_create_diagonal(&arena, CHAIN);
  for (size_t i = 0; i < CHAIN; i++) {
    identity.values[i] = 1;
  }
  assert_near(lanczos_largest_eigenvalue(second_difference, NULL, &identity),
              2 + 2 * cos(M_PI / (CHAIN + 1)), 1e-9);
  arena_free(&arena);
}

TEST(vectors_of_every_length_add_up) {
  Arena arena = {0};
  for (size_t size = 1; size < 70000; size += 1 + size / 7) {
    double *const x = NEW(&arena, double, size);
    double *const y = NEW(&arena, double, size);
    for (size_t i = 0; i < size; i++) {
      x[i] = (double)i + 1;
      y[i] = 1;
    }
    const double n = (double)size;
    vector_add_scaled(size, x, 2, y, y);
    assert_near(vector_dot(size, x, y), n * (n + 1) * (2 * n + 7) / 6, 0);
    vector_multiply(size, x, x, y);
    assert_near(y[size - 1], n * n, 0);
    assert_near(vector_weighted_square(size, x, x) / pow(n * (n + 1) / 2, 2), 1, 1e-13);
    arena_free(&arena);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bands_solve_in_any_units_and_refuse_indefinite_matrices),
      cmocka_unit_test(complex_bands_solve_in_any_units),
      cmocka_unit_test(fronts_solve_in_any_units_and_refuse_indefinite_matrices),
      cmocka_unit_test(a_cube_is_dissected_and_fills_far_less_than_its_band),
      cmocka_unit_test(an_inverse_reaches_round_off_before_and_after_it_factors),
      cmocka_unit_test(lanczos_finds_the_top_of_a_crowded_spectrum),
      cmocka_unit_test(vectors_of_every_length_add_up),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
