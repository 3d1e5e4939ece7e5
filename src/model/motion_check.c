#include "model/motion_check.h"

#include "base/text.h"

#include <math.h>

enum { TIME_COUNT = 64, EARLY_TIME_COUNT = 12 };
enum { POSITION, VELOCITY, FORCE, KIND_COUNT };

/* A miss counts from this share of the quantity's own size, plus the round-off of what may have
   cancelled in it. */
static const double TOLERANCE = 1e-10, ROUND_OFF = 1e-13;

/* Of one quantity of one coordinate, over all the times. */
typedef struct {
  double size, cancelled;
  double miss, claimed, wanted, time; /* at the worst time */
} Tally;

/* The start, a few early times for what dies out soon, and then the golden ratio's sequence, which
   no period divides. */
static double time_at(size_t k, double end_time) {
  return k == 0                  ? 0
         : k <= EARLY_TIME_COUNT ? end_time * pow(0.3, (double)k)
                                 : end_time * fmod((double)k * (sqrt(5) - 1) / 2, 1);
}

static void note_miss(Tally *tally, double time, double claimed, double wanted) {
  const double miss = fabs(claimed - wanted);
  if (!isnan(tally->miss) && !(miss <= tally->miss)) {
    *tally = (Tally){tally->size, tally->cancelled, isfinite(miss) ? miss : (double)NAN,
                     claimed,     wanted,           time};
  }
}

/* M a against -C v - grad V. */
static void tally_motion(Arena *arena, const Model *model, Motion *motion, double end_time,
                         Tally (*tallies)[KIND_COUNT]) {
  const size_t size = model->size;
  const Pattern *const pattern = model->pattern;
  double *const q = NEW(arena, double, size);
  double *const v = NEW(arena, double, size);
  double *const a = NEW(arena, double, size);
  const Evaluation out = {.gradient = NEW(arena, double, size),
                          .hessian = NEW(arena, double, pattern_value_count(pattern)),
                          .scratch = NEW(arena, double, model->scratch_size)};
  for (size_t k = 0; k < TIME_COUNT; k++) {
    const double time = time_at(k, end_time);
    motion(model, time, 3, (double *[]){q, v, a});
    model->type->evaluate(model, time, q, &out);
    for (size_t i = 0; i < size; i++) {
      Tally *const tally = tallies[i];
      const double inertia = model->mass.values[i] * a[i];
      const double drag = model->damping ? model->damping->values[i] * v[i] : 0;
      double elastic = 0;
      for (size_t slot = pattern->starts[i]; slot < pattern->starts[i + 1]; slot++) {
        elastic += fabs(out.hessian[slot] * q[pattern->columns[slot]]);
      }
      tally[POSITION].size = fmax(tally[POSITION].size, fabs(q[i]));
      tally[VELOCITY].size = fmax(tally[VELOCITY].size, fabs(v[i]));
      tally[FORCE].size = fmax(tally[FORCE].size, fabs(inertia) + fabs(drag));
      tally[FORCE].cancelled = fmax(tally[FORCE].cancelled, isfinite(elastic) ? elastic : 0);
      if (k == 0) {
        note_miss(&tally[POSITION], time, q[i], model->position[i]);
        note_miss(&tally[VELOCITY], time, v[i], model->velocity[i]);
      } else {
        note_miss(&tally[FORCE], time, inertia, 0 - drag - out.gradient[i]);
      }
    }
  }
}

static bool judge(const Tally *tally, size_t kind, double largest, const char *name, Place place,
                  Error *error) {
  if (tally->miss <= TOLERANCE * tally->size + ROUND_OFF * (largest + tally->cancelled)) {
    return true;
  }
  if (kind == FORCE) {
    return REFUSE(
        error, place,
        "exact does not solve the equation of %s: at t = %.6g, mass times acceleration is "
        "%.12g but the force is %.12g; correct it, or leave it out",
        name, tally->time, tally->claimed, tally->wanted);
  }
  const char *const key = kind == POSITION ? "position" : "velocity";
  return REFUSE(error, place,
                "exact does not match the initial state: it starts %s at %s %s, but `%s` gives %s",
                name, key, text_of_number(tally->claimed).text, key,
                text_of_number(tally->wanted).text);
}

bool motion_check(const Model *model, Motion *motion, const char *const *names, double end_time,
                  Place place, Error *error) {
  Arena scratch = {0};
  Tally(*const tallies)[KIND_COUNT] = arena_allocate(&scratch, model->size, sizeof *tallies);
  tally_motion(&scratch, model, motion, end_time, tallies);
  bool holds = true;
  for (size_t kind = 0; kind < KIND_COUNT; kind++) {
    double largest = 0;
    for (size_t i = 0; i < model->size; i++) {
      largest = fmax(largest, tallies[i][kind].size);
    }
    for (size_t i = 0; i < model->size && holds; i++) {
      holds = judge(&tallies[i][kind], kind, largest, names[i], place, error);
    }
  }
  arena_free(&scratch);
  return holds;
}
