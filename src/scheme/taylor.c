/* Taylor's method, with the order and the step chosen from the tolerance much as in Jorba and Zou
   (Experimental Mathematics 14, 2005). The tolerance is both absolute and relative.

   The step comes from the last two terms, which may vanish though later ones do not. So a step is
   accepted only if the polynomial's slope at its end agrees with the rate there. That costs
   nothing, since the next step starts from the same rate. */
#include "expression/taylor.h"
#include "scheme/family.h"
#include "scheme/trace.h"

#include <float.h>
#include <pthread.h>
#include <string.h>

/* The series takes hundreds of instructions for each operation of the force. */
enum { MOST_OPERATIONS = 10000, MOST_CACHED_OPERATIONS = 200, MOST_CACHED = 64 };

static const double FIRST_UNIT = 1e-6, LONGEST_STEP = 1. / 16; /* of the whole time */
enum { FIRST_TRIES = 20 }; /* each with a unit that much shorter again */
static const double SAFETY = 0.9;
static const double MOST_DEFECT = 100; /* in tolerances; the first missing term leaves about 5 */

/* Components that are summed side by side. Arrays have room for a last block that is not full. */
enum { BLOCK = 2 };
typedef double Block __attribute__((vector_size(BLOCK * sizeof(double)), aligned(8), may_alias));

/* The state, the unit of time, and then the coefficients: taylor.h's variables and outputs. */
typedef struct {
  double *state, *unit, *terms;
} Series;

typedef struct {
  const Tape *tape;
  size_t order;
  double tolerance;
  Series now, next;
  double *slope, *registers;
} Loop;

/* Making a tape takes as long as hundreds of steps, and runs from many starts share theirs. */
static struct {
  pthread_mutex_t lock;
  Arena arena;
  HashIndex index;
  Tape tapes[MOST_CACHED];
} cache = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const Tape *find_tape(Arena *arena, const Model *model, size_t order) {
  const size_t size = model_state_size(model);
  Trace trace = {.model = model, .sketch = sketch_create(arena, size + 2)};
  NodeId *const state = NEW(arena, NodeId, size), *const rate = NEW(arena, NodeId, size);
  for (NodeId i = 0; i < size; i++) {
    state[i] = i;
  }
  const size_t parameter_count = trace_parameter_count(model);
  double *const numbers = NEW(arena, double, parameter_count);
  NodeId *const parameters = NEW(arena, NodeId, parameter_count);
  trace_parameters(model, numbers, 1);
  for (size_t i = 0; i < parameter_count; i++) {
    parameters[i] = sketch_number(&trace.sketch, numbers[i]);
  }
  trace.parameters = parameters;
  trace_rate(&trace, (NodeId)size + 1, state, rate);
  const Hash key = hash_number(sketch_hash(&trace.sketch, rate, size), (double)order);

  pthread_mutex_lock(&cache.lock);
  if (trace.sketch.nodes.count <= MOST_CACHED_OPERATIONS && cache.index.count < MOST_CACHED &&
      hash_index_append(&cache.arena, &cache.index, key)) {
    cache.tapes[cache.index.count - 1] = taylor_compile(&cache.arena, &trace.sketch, rate, order);
  }
  const size_t cached = hash_index_find(&cache.index, key);
  pthread_mutex_unlock(&cache.lock);
  if (cached != HASH_ABSENT) {
    return &cache.tapes[cached];
  }
  const Tape tape = taylor_compile(arena, &trace.sketch, rate, order);
  return arena_copy(arena, &tape, 1, sizeof tape);
}

static Series series_create(Arena *arena, size_t size, size_t order) {
  double *const numbers = NEW(arena, double, size + 1 + size * order + BLOCK);
  return (Series){numbers, numbers + size, numbers + size + 1};
}

static void start(Arena *arena, Stepper *stepper) {
  const size_t size = stepper->state_size;
  const double tolerance = fmin(fmax(stepper->step_tolerance, DBL_EPSILON / 8), 0.1);
  /* Of the rules tried on the orbits of Kepler and of Henon and Heiles, this was fastest. */
  const size_t order = (size_t)(3 - 0.6 * log(tolerance));
  const Tape *const tape = find_tape(arena, stepper->model, order);
  Loop *const loop = stepper->private = NEW(arena, Loop, 1);
  *loop = (Loop){tape,
                 order,
                 tolerance,
                 series_create(arena, size, order),
                 series_create(arena, size, order),
                 NEW(arena, double, size),
                 NEW(arena, double, tape->register_count)};
}

/* False unless the series is finite, which its last terms tell. An order counts as a force. */
static bool expand(Stepper *stepper, const Series *series, double time, double unit) {
  const Loop *const loop = stepper->private;
  const size_t size = stepper->state_size;
  *series->unit = unit;
  tape_apply(loop->tape, series->state, time, loop->registers, (TapeOutputs){series->terms});
  stepper->work.force_evaluations += loop->order;
  return vector_is_finite(2 * size, series->terms + (loop->order - 2) * size);
}

static inline double larger(double first, double second) {
  return first > second ? first : second;
}

/* The step at which each of the last two terms is within the tolerance. They are finite. */
static double propose_step(const Loop *loop, size_t size) {
  const double *const terms = loop->now.terms + (loop->order - 2) * size;
  double before = 0, last = 0;
  for (size_t i = 0; i < size; i++) {
    const double weight = 1 / (loop->tolerance * (1 + fabs(loop->now.state[i])));
    before = larger(weight * fabs(terms[i]), before);
    last = larger(weight * fabs(terms[size + i]), last);
  }
  const double order = (double)loop->order;
  return SAFETY * *loop->now.unit *
         exp(-larger(log(before) * (1 / (order - 1)), log(last) * (1 / order)));
}

/* A polynomial and its derivative, on their way through Horner's rule. */
typedef struct {
  Block sum, slope;
} Horner;

static inline Horner add_term(Horner horner, double variable, const double *term) {
  return (Horner){horner.sum * variable + *(const Block *)term,
                  horner.slope * variable + horner.sum};
}

/* The next state, and the step times its slope. The odd and the even terms are polynomials in the
   square, which do not wait for each other. */
static void sum_series(const Loop *loop, size_t size, double share) {
  const double square = share * share;
  for (size_t first = 0; first < size; first += BLOCK) {
    const double *terms = loop->now.terms + (loop->order - loop->order % 2) * size + first;
    Horner odd = {0}, even = {0};
    odd = loop->order % 2 ? add_term(odd, square, terms) : odd;
    for (size_t pairs = loop->order / 2; pairs > 0; pairs--) {
      terms -= 2 * size;
      odd = add_term(odd, square, terms);
      even = add_term(even, square, terms + size);
    }
    const Block change = share * odd.sum + square * even.sum;
    const Block slope =
        change + square * (even.sum + 2 * (share * odd.slope + square * even.slope));
    for (size_t i = 0; i < BLOCK && first + i < size; i++) {
      loop->next.state[first + i] = loop->now.state[first + i] + change[i];
      loop->slope[first + i] = slope[i];
    }
  }
}

static bool slopes_agree(const Loop *loop, size_t size) {
  bool agree = true;
  for (size_t i = 0; i < size; i++) {
    agree &= fabs(loop->next.terms[i] - loop->slope[i]) <=
             MOST_DEFECT * loop->tolerance * (1 + fabs(loop->next.state[i]));
  }
  return agree;
}

static bool expand_at_start(Stepper *stepper, double time, double end_time) {
  const Loop *const loop = stepper->private;
  memcpy(loop->now.state, stepper->position, stepper->state_size * sizeof(double));
  for (int tries = 1; tries <= FIRST_TRIES; tries++) {
    if (expand(stepper, &loop->now, time, pow(FIRST_UNIT, tries) * (end_time - time))) {
      return true;
    }
  }
  stepper->failure = "the equation has no Taylor series, as at a root of 0,";
  return false;
}

static bool take_step(Stepper *stepper, double *time, double end_time) {
  Loop *const loop = stepper->private;
  const size_t size = stepper->state_size;
  if (!stepper->knows_force && !expand_at_start(stepper, *time, end_time)) {
    return false;
  }
  stepper->knows_force = true;
  double step = fmin(propose_step(loop, size), LONGEST_STEP * end_time);
  bool is_finite = true;
  for (;;) {
    /* The step is what the time really moves by, so the time gathers no round-off. */
    const double end = *time + step < end_time ? *time + step : end_time, span = end - *time;
    if (!(span > 0 && step > 0)) {
      vector_scale(size, 1 / *loop->now.unit, loop->now.terms, loop->slope);
      stepper_stall(stepper, *time, loop->slope, !is_finite);
      return false;
    }
    sum_series(loop, size, span / *loop->now.unit);
    is_finite = expand(stepper, &loop->next, end, span);
    if (is_finite && slopes_agree(loop, size)) {
      *time = end;
      break;
    }
    step = fmin(step, span) / 2;
  }
  const Series before = loop->now;
  loop->now = loop->next;
  loop->next = before;
  memcpy(stepper->position, loop->now.state, size * sizeof(double));
  return true;
}

static const char *objection(const Scheme *scheme UNUSED, const Model *model) {
  const size_t operations = trace_force_size(model);
  if (operations == 0) {
    return "it needs the equation as expressions, in a formula or an ode; use gsl_rk8pd";
  }
  if (model->has_kinks) {
    return "a force with a corner or a jump has no Taylor series; use gsl_rk8pd";
  }
  return operations > MOST_OPERATIONS ? "it takes forces of at most 10000 operations; use gsl_rk8pd"
                                      : NULL;
}

static size_t stage_count(const Scheme *scheme) {
  return scheme->order;
}

const Family TAYLOR = {.name = "adaptive",
                       .handles = FEATURE_FIRST_ORDER | FEATURE_VELOCITY_FORCE | FEATURE_FORCE,
                       .start = start,
                       .step_adaptively = take_step,
                       .objection = objection,
                       .stage_count = stage_count};
