#include "check.h"

#include "linalg/lu.h"
#include "linalg/null_vector.h"
#include "linalg/vector.h"

#include <gsl/gsl_linalg.h>

enum { MOST_SIZE = 30 };

typedef struct {
  uint32_t rows[MOST_SIZE * MOST_SIZE], columns[MOST_SIZE * MOST_SIZE];
  double values[MOST_SIZE * MOST_SIZE];
  Sparsity sparsity;
} Sample;

/* A shifted diagonal and scattered entries, which often split into blocks. */
static void scatter(Random *random, Sample *sample) {
  const size_t size = (size_t)random_between(random, 1, MOST_SIZE);
  const size_t shift = (size_t)random_between(random, 0, 3);
  const double density = random_between(random, 0, 3) / (double)size;
  size_t count = 0;
  for (size_t k = 0; k < size * size; k++) {
    if ((k / size + shift) % size == k % size || random_between(random, 0, 1) < density) {
      sample->rows[count] = (uint32_t)(k / size);
      sample->columns[count++] = (uint32_t)(k % size);
    }
  }
  sample->sparsity = (Sparsity){size, count, sample->rows, sample->columns};
}

/* Its rows have very different sizes. */
static void fill(Random *random, Sample *sample) {
  for (size_t k = 0; k < sample->sparsity.count; k++) {
    const double sign = random_between(random, -1, 1);
    sample->values[k] =
        copysign(random_between(random, 0.3, 1), sign) * pow(100, sample->rows[k] % 5);
  }
}

/* The largest entry of matrix x - b, as a share of its row's size times that of x. */
static double backward_error(const Sample *sample, const double *x, const double *b) {
  const size_t size = sample->sparsity.size;
  double sums[MOST_SIZE] = {0}, sizes[MOST_SIZE] = {0}, largest = 0;
  for (size_t k = 0; k < sample->sparsity.count; k++) {
    sums[sample->rows[k]] += sample->values[k] * x[sample->columns[k]];
    sizes[sample->rows[k]] += fabs(sample->values[k]) * vector_largest(size, x);
  }
  for (size_t i = 0; i < size; i++) {
    largest = larger_or_nan(largest, fabs(sums[i] - b[i]) / sizes[i]);
  }
  return largest;
}

static int sign_by_gsl(const Sample *sample) {
  const size_t size = sample->sparsity.size;
  double dense[MOST_SIZE * MOST_SIZE] = {0};
  size_t order[MOST_SIZE];
  for (size_t k = 0; k < sample->sparsity.count; k++) {
    dense[sample->rows[k] * size + sample->columns[k]] =
        sample->values[k] / pow(100, sample->rows[k] % 5);
  }
  gsl_matrix_view view = gsl_matrix_view_array(dense, size, size);
  int sign = 0;
  gsl_linalg_LU_decomp(&view.matrix, &(gsl_permutation){size, order}, &sign);
  return gsl_linalg_LU_sgndet(&view.matrix, sign);
}

TEST(unsymmetric_systems_are_solved_again_and_again_on_one_sparsity) {
  Random random = {{1, 2, 3}};
  for (size_t trial = 0; trial < 300; trial++) {
    Arena arena = {0};
    Sample sample;
    scatter(&random, &sample);
    Lu *const lu = lu_create(&arena, sample.sparsity);
    for (size_t turn = 0; turn < 4; turn++) {
      double b[MOST_SIZE], x[MOST_SIZE];
      for (size_t i = 0; i < MOST_SIZE; i++) {
        x[i] = b[i] = random_between(&random, -1, 1);
      }
      fill(&random, &sample);
      assert_true(lu_factor(lu, sample.values));
      lu_solve(lu, x);
      assert_near(backward_error(&sample, x, b), 0, 1e-10);
      assert_true(lu_sign(lu) == sign_by_gsl(&sample));
    }
    arena_free(&arena);
  }
}

TEST(a_singular_matrix_has_no_factor_and_a_null_vector) {
  Arena arena = {0};
  const Sparsity sparsity = {3, 5, (uint32_t[]){0, 0, 1, 2, 2}, (uint32_t[]){0, 2, 1, 0, 2}};
  const double singular[] = {1, 1, 1e-20, 3, 3}, regular[] = {1, 1, 1e-20, 3, 3.001};
  Lu *const lu = lu_create(&arena, sparsity);
  assert_true(lu_factor(lu, regular));
  assert_false(lu_factor(lu, singular));
  assert_false(lu_factor(lu, (double[]){1, 1, NAN, 3, 4}));
  assert_true(lu_factor(lu, regular));
  assert_null(null_vector(&arena, sparsity, regular));
  const double *const vector = null_vector(&arena, sparsity, singular);
  assert_non_null(vector);
  assert_near(vector[2] / vector[0], -1, 1e-9);
  assert_near(vector[1] / vector[0], 0, 1e-9);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(unsymmetric_systems_are_solved_again_and_again_on_one_sparsity),
      cmocka_unit_test(a_singular_matrix_has_no_factor_and_a_null_vector),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
