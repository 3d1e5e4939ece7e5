/* V = -G sum over pairs of m_i m_j / |q_i - q_j| */
#include "model/small.h"

#include <math.h>
#include <string.h>

enum { MOST_BODIES = 4000 };

static const Key KEYS[] = {
    {"dimension", KEY_INTEGER, RANGE_CLOSED, 1, 3, .example = "2",
     .help = "of space; found from the length of position if left out"},
    {"constant", KEY_NUMBER, .fallback = "1", .help = "of gravitation, G"},
    {"mass", KEY_NUMBERS, RANGE_POSITIVE, .is_required = true, .example = "1, 1, 1",
     .help = "one for each body"},
    {"position", KEY_NUMBERS, .is_required = true,
     .example = "0.97000436, -0.24308753, -0.97000436, 0.24308753, 0, 0",
     .help = "at the start, body by body"},
    {"velocity", KEY_NUMBERS,
     .example = "0.46620369, 0.43236573, 0.46620369, 0.43236573, -0.93240738, -0.86473146",
     .help = "at the start, body by body; zero if left out"},
    {0},
};

/* Writes q_i - q_j, and gives its square. */
static inline double separate(size_t dimension, const double *position, size_t i, size_t j,
                              double *apart) {
  double square = 0;
  for (size_t k = 0; k < dimension; k++) {
    apart[k] = position[i * dimension + k] - position[j * dimension + k];
    square += apart[k] * apart[k];
  }
  return square;
}

static bool check_apart(const Value *position, size_t count, size_t dimension, Error *error) {
  double apart[3];
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < i; j++) {
      if (separate(dimension, position->numbers, i, j, apart) == 0) {
        return REFUSE(error, position->place,
                      "bodies %zu and %zu start at the same position; move them apart", j + 1,
                      i + 1);
      }
    }
  }
  return true;
}

static bool create(Arena *arena, const Settings *settings, Model *model, Error *error) {
  const Value *const mass = setting(settings, "mass");
  const Value *const position = setting(settings, "position");
  const Value *const named = setting(settings, "dimension");
  if (mass->count > MOST_BODIES) {
    return REFUSE(error, mass->place, "%zu bodies are past the limit of %d", mass->count,
                  MOST_BODIES);
  }
  const double implied = fmin(3, fmax(1, round((double)position->count / (double)mass->count)));
  const size_t dimension = (size_t)(named->is_given ? named->number : implied);
  const size_t size = mass->count * dimension;
  const char *const meaning = "one for each dimension of each body that has a mass";
  if (!small_read_list(arena, position, size, meaning, &model->position, error) ||
      !small_read_list(arena, setting(settings, "velocity"), size, meaning, &model->velocity,
                       error) ||
      !check_apart(position, mass->count, dimension, error)) {
    return false;
  }
  small_set_points(arena, model, mass->count, dimension, mass->numbers);
  model->scratch_size = size; /* for a gradient that is not asked for */
  model->private = &setting(settings, "constant")->number;
  return true;
}

/* A pair's stiffness is pull (I - 3 d d' / |d|^2). */
static void add_stiffness(const Pattern *pattern, size_t i, size_t j, const double *apart,
                          double square, double pull, double *hessian) {
  const size_t dimension = pattern->block;
  const size_t count = pattern->row_count;
  const size_t area = dimension * dimension;
  for (size_t k = 0; k < area; k++) {
    const size_t row = k / dimension;
    const size_t column = k % dimension;
    const double entry = pull * ((row == column) - 3 * apart[row] * apart[column] / square);
    hessian[(i * count + i) * area + k] += entry;
    hessian[(j * count + j) * area + k] += entry;
    hessian[(i * count + j) * area + k] = hessian[(j * count + i) * area + k] = -entry;
  }
}

/* Each call has a constant dimension, which lets the compiler unroll it. */
static inline __attribute__((always_inline)) double sum_pairs(const Model *model, size_t dimension,
                                                              const double *position,
                                                              double *restrict gradient,
                                                              double *hessian) {
  const double *const masses = model->mass.values;
  double potential = 0;
  for (size_t i = 0; i < model->pattern->row_count; i++) {
    const double weight = *(const double *)model->private * masses[i * dimension];
    double own[3] = {0};
    for (size_t j = 0; j < i; j++) {
      double apart[3];
      const double square = separate(dimension, position, i, j, apart);
      const double pull = weight * masses[j * dimension] / (square * sqrt(square));
      potential -= pull * square;
      for (size_t k = 0; k < dimension; k++) {
        own[k] += pull * apart[k];
        gradient[j * dimension + k] -= pull * apart[k];
      }
      if (hessian) {
        add_stiffness(model->pattern, i, j, apart, square, pull, hessian);
      }
    }
    memcpy(gradient + i * dimension, own, dimension * sizeof(double));
  }
  return potential;
}

static void evaluate(const Model *model, double time, const double *position,
                     const Evaluation *out) {
  (void)time;
  const size_t dimension = model->pattern->block;
  double *const gradient = out->gradient ? out->gradient : out->scratch;
  if (out->hessian) {
    memset(out->hessian, 0, pattern_value_count(model->pattern) * sizeof(double));
  }
  const double potential = out->hessian || dimension == 1
                               ? sum_pairs(model, dimension, position, gradient, out->hessian)
                           : dimension == 2 ? sum_pairs(model, 2, position, gradient, NULL)
                                            : sum_pairs(model, 3, position, gradient, NULL);
  if (out->potential) {
    *out->potential = potential;
  }
}

const ModelType NBODY_MODEL = {
    .name = "nbody",
    .help = "point masses under their own gravity",
    .keys = KEYS,
    .example_end_time = "6",
    .example_sweep = "scheme = verlet, yoshida4\ndt = 0.04 .. 0.005",
    .create = create,
    .evaluate = evaluate,
    .observe = small_observe_points,
};
