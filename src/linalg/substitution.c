/* On a chain each unknown waits for the one before, so a solve is as long as that wait. Here it is
   one product and one difference in a register, with no division and no trip through memory. That
   takes under half the time of KLU's own solve. */
#include "linalg/substitution.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* x[target] <- scale x[origin] - its terms - link times the result of the step before */
typedef struct {
  uint32_t origin, target, end; /* the last is of its terms */
  double scale, link;
} Step;

struct Substitution {
  const Triangles *triangles;
  Step *steps;
  uint32_t *step_of[2]; /* each place's forward and backward step */
  uint32_t *sources;    /* of the terms */
  double *weights;
  double *work;          /* x: the solution, and then the right side */
  double **destinations; /* of the entries of L, F and U, in turn; NULL for a diagonal */
};

enum { LOWER, ABOVE, UPPER, PART_COUNT };

static const Columns *part_of(const Triangles *triangles, size_t part) {
  return part == LOWER ? &triangles->lower : part == ABOVE ? &triangles->above : &triangles->upper;
}

/* The last block comes first: down its rows, and up again. */
static void order_steps(Substitution *self) {
  const Triangles *const triangles = self->triangles;
  uint32_t next = 0;
  for (size_t block = triangles->block_count; block-- > 0;) {
    const uint32_t first = (uint32_t)triangles->block_starts[block];
    const uint32_t count = (uint32_t)triangles->block_starts[block + 1] - first;
    for (uint32_t k = 0; k < 2 * count; k++, next++) {
      const uint32_t place = first + (k < count ? k : 2 * count - 1 - k);
      self->step_of[k >= count][place] = next;
      Step *const step = &self->steps[next];
      step->target = (uint32_t)triangles->column_order[place];
      step->origin = k < count ? (uint32_t)triangles->size + (uint32_t)triangles->row_order[place]
                               : step->target;
    }
  }
}

/* Without `ends` it counts the terms of each step, and with them it gives each entry its place. */
static void visit_entries(Substitution *self, uint32_t *ends) {
  const Triangles *const triangles = self->triangles;
  double **destination = self->destinations;
  for (size_t part = 0; part < PART_COUNT; part++) {
    const Columns *const columns = part_of(triangles, part);
    for (int column = 0; column < (int)triangles->size; column++) {
      for (int k = columns->starts[column]; k < columns->starts[column + 1]; k++, destination++) {
        const uint32_t step = self->step_of[part == UPPER][columns->rows[k]];
        if (columns->rows[k] == column) {
          continue;
        }
        if (self->step_of[part != LOWER][column] + 1 == step) {
          *destination = &self->steps[step].link;
        } else if (ends) {
          self->sources[--ends[step]] = (uint32_t)triangles->column_order[column];
          *destination = &self->weights[ends[step]];
        } else {
          self->steps[step].end++;
        }
      }
    }
  }
}

Substitution *substitution_create(Arena *arena, const Triangles *triangles) {
  const size_t size = triangles->size;
  size_t count = 0;
  for (size_t part = 0; part < PART_COUNT; part++) {
    count += (size_t)part_of(triangles, part)->starts[size];
  }
  Substitution *const self = NEW(arena, Substitution, 1);
  *self = (Substitution){triangles,
                         NEW(arena, Step, 2 * size),
                         {NEW(arena, uint32_t, size), NEW(arena, uint32_t, size)},
                         NEW(arena, uint32_t, count),
                         NEW(arena, double, count),
                         NEW(arena, double, 2 * size),
                         NEW(arena, double *, count)};
  order_steps(self);
  visit_entries(self, NULL);
  uint32_t *const ends = NEW(arena, uint32_t, 2 * size);
  for (size_t k = 0; k < 2 * size; k++) {
    ends[k] = self->steps[k].end += k > 0 ? ends[k - 1] : 0;
  }
  visit_entries(self, ends);
  return self;
}

/* A row of U is divided by its diagonal, which KLU puts last in its column. */
void substitution_load(Substitution *substitution) {
  const Triangles *const triangles = substitution->triangles;
  const size_t size = triangles->size;
  double *const reciprocals = substitution->work;
  for (size_t i = 0; i < size; i++) {
    reciprocals[i] = 1 / triangles->upper.values[triangles->upper.starts[i + 1] - 1];
    substitution->steps[substitution->step_of[0][i]].scale = 1 / triangles->scales[i];
    substitution->steps[substitution->step_of[1][i]].scale = reciprocals[i];
  }
  double *const *destination = substitution->destinations;
  for (size_t part = 0; part < PART_COUNT; part++) {
    const Columns *const columns = part_of(triangles, part);
    for (int k = 0; k < columns->starts[size]; k++, destination++) {
      if (*destination) {
        **destination = columns->values[k] * (part == UPPER ? reciprocals[columns->rows[k]] : 1);
      }
    }
  }
}

void substitution_solve(const Substitution *substitution, double *x) {
  const Substitution self = *substitution;
  const size_t size = self.triangles->size;
  memcpy(self.work + size, x, size * sizeof *x);
  double last = 0;
  size_t term = 0;
  for (const Step *step = self.steps; step < self.steps + 2 * size; step++) {
    double sum = step->scale * self.work[step->origin];
    for (; term < step->end; term++) {
      sum -= self.weights[term] * self.work[self.sources[term]];
    }
    self.work[step->target] = last = sum - step->link * last;
  }
  memcpy(x, self.work, size * sizeof *x);
}
