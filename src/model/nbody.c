/* V = -G sum over pairs of m_i m_j / |q_i - q_j| */
#include "base/text.h"
#include "model/gravitation_wide.h"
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
  model->probe = FIRST_COORDINATES;
  for (size_t i = 0; i < 2 * mass->count; i++) {
    const bool is_velocity = i >= mass->count;
    LIST_PUSH(arena, model->quantities,
              (Quantity){text_format(arena, "%s_%zu", is_velocity ? "velocity" : "position",
                                     i + 1 - (is_velocity ? mass->count : 0)),
                         is_velocity ? QUANTITY_VELOCITY : QUANTITY_POSITION, i * dimension,
                         .count = dimension});
  }
  const size_t padded = gravitation_padded(mass->count);
  const Bodies bodies = {
      mass->count, dimension, setting(settings, "constant")->number,
      memcpy(NEW(arena, double, padded), mass->numbers, mass->count * sizeof(double))};
  model->scratch_size = 2 * dimension * padded;
  model->private = arena_copy(arena, &bodies, 1, sizeof bodies);
  return true;
}

/* A pair's stiffness is G m_i m_j (I - 3 d d' / |d|^2) / |d|^3. Finding it once for each of the two
   rows costs less than writing down a column would. */
static void write_hessian_row(const Bodies *bodies, const double *position, size_t i, double *row) {
  const size_t dimension = bodies->dimension;
  const size_t area = dimension * dimension;
  double own[9] = {0};
  for (size_t j = 0; j < bodies->count; j++) {
    if (j == i) {
      continue;
    }
    double apart[3];
    const double inverse = 1 / separate(dimension, position, i, j, apart);
    const double pull =
        bodies->constant * (bodies->masses[i] * bodies->masses[j]) * inverse * sqrt(inverse);
    for (size_t k = 0; k < dimension; k++) {
      for (size_t l = 0; l < dimension; l++) {
        const double entry = pull * ((k == l) - 3 * inverse * (apart[k] * apart[l]));
        own[k * dimension + l] += entry;
        row[j * area + k * dimension + l] = -entry;
      }
    }
  }
  memcpy(row + i * area, own, area * sizeof(double));
}

static void evaluate(const Model *model, double time, const double *position,
                     const Evaluation *out) {
  (void)time;
  const Bodies *const bodies = model->private;
  const double potential =
      CHOOSE_KERNELS(GRAVITATION_KERNELS)->sum_pairs(bodies, position, out->gradient, out->scratch);
  if (out->potential) {
    *out->potential = potential;
  }
  for (size_t i = 0; out->hessian && i < bodies->count; i++) {
    write_hessian_row(bodies, position, i, out->hessian + i * bodies->dimension * model->size);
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
