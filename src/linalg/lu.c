/* By KLU (Davis and Palamadai Natarajan, ACM TOMS 37, 2010), which needs no BLAS. It is loaded when
   first needed, so that other studies start without it. */
#include "linalg/lu.h"

#include "base/error.h"
#include "linalg/substitution.h"

#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <suitesparse/klu.h>

/* A pivot is at least this share of the largest in its column. */
static const double PIVOT_SHARE = 0.01;

/* Old pivots serve a new matrix until their spread has grown by this factor. */
static const double PIVOT_DECAY = 100;

#define EACH_FUNCTION(f)                                                                           \
  f(defaults) f(analyze) f(factor) f(refactor) f(rcond) f(extract) f(free_symbolic) f(free_numeric)
#define DECLARE_FUNCTION(name) __typeof__(klu_##name) *(name);
#define LOAD_FUNCTION(name) *(void **)&klu.name = dlsym(library, "klu_" #name);

static struct { EACH_FUNCTION(DECLARE_FUNCTION) } klu;

static void load_klu(void) {
  char name[32];
  snprintf(name, sizeof name, "libklu.so.%d", KLU_MAIN_VERSION);
  void *const library = dlopen(name, RTLD_NOW);
  if (!library) {
    fprintf(stderr, "sweep: this study needs KLU (libsuitesparse-dev): %s\n", dlerror());
    _Exit(EXIT_UNFINISHED);
  }
  EACH_FUNCTION(LOAD_FUNCTION)
}

struct Lu {
  int size;
  size_t count;
  int *starts, *rows; /* compressed columns */
  uint32_t *places;   /* of each entry among those */
  double *values;
  double fresh_rcond; /* the least pivot over the largest, when they were chosen */
  klu_common common;
  klu_symbolic *symbolic;
  klu_numeric *numeric;

  Arena arena; /* of these, which last as long as the pivots */
  Triangles triangles;
  Substitution *substitution;
  int sign_of_orders; /* of the rows and of the columns */
};

static void release(void *object) {
  Lu *const lu = object;
  arena_free(&lu->arena);
  klu.free_numeric(&lu->numeric, &lu->common);
  klu.free_symbolic(&lu->symbolic, &lu->common);
}

Lu *lu_create(Arena *arena, Sparsity sparsity) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_klu);
  Lu *const lu = NEW(arena, Lu, 1);
  *lu = (Lu){.size = (int)sparsity.size,
             .count = sparsity.count,
             .starts = NEW(arena, int, sparsity.size + 2),
             .rows = NEW(arena, int, sparsity.count),
             .places = NEW(arena, uint32_t, sparsity.count),
             .values = NEW(arena, double, sparsity.count)};
  for (size_t k = 0; k < sparsity.count; k++) {
    lu->starts[sparsity.columns[k] + 2]++;
  }
  for (size_t column = 0; column < sparsity.size; column++) {
    lu->starts[column + 2] += lu->starts[column + 1];
  }
  for (size_t k = 0; k < sparsity.count; k++) {
    lu->places[k] = (uint32_t)lu->starts[sparsity.columns[k] + 1]++;
    lu->rows[lu->places[k]] = (int)sparsity.rows[k];
  }
  klu.defaults(&lu->common);
  lu->common.tol = PIVOT_SHARE;
  lu->symbolic = klu.analyze(lu->size, lu->starts, lu->rows, &lu->common);
  if (!lu->symbolic) {
    exit_out_of_memory();
  }
  arena_defer(arena, release, lu);
  return lu;
}

static bool keeps_pivots(Lu *lu) {
  return lu->numeric &&
         klu.refactor(lu->starts, lu->rows, lu->values, lu->symbolic, lu->numeric, &lu->common) &&
         klu.rcond(lu->symbolic, lu->numeric, &lu->common) &&
         lu->common.rcond * PIVOT_DECAY > lu->fresh_rcond;
}

static void extract(Lu *lu) {
  const Triangles *const to = &lu->triangles;
  klu.extract(lu->numeric, lu->symbolic, to->lower.starts, to->lower.rows, to->lower.values,
              to->upper.starts, to->upper.rows, to->upper.values, to->above.starts, to->above.rows,
              to->above.values, to->row_order, to->column_order, to->scales, to->block_starts,
              &lu->common);
}

static Columns create_columns(Arena *arena, size_t size, int count) {
  return (Columns){NEW(arena, int, size + 1), NEW(arena, int, (size_t)count),
                   NEW(arena, double, (size_t)count)};
}

/* Sorts a copy by exchanges, and counts them. */
static int sign_of_order(Arena *arena, size_t size, const int *given) {
  int *const order = arena_copy(arena, given, size, sizeof *given), sign = 1;
  for (size_t i = 0; i < size; i++) {
    for (int place = order[i]; (size_t)place != i; place = order[i], sign = -sign) {
      order[i] = order[place];
      order[place] = place;
    }
  }
  return sign;
}

static bool choose_pivots(Lu *lu) {
  klu.free_numeric(&lu->numeric, &lu->common);
  lu->numeric = klu.factor(lu->starts, lu->rows, lu->values, lu->symbolic, &lu->common);
  if (lu->common.status < KLU_OK) {
    exit_out_of_memory();
  }
  if (!lu->numeric) {
    return false;
  }
  klu.rcond(lu->symbolic, lu->numeric, &lu->common);
  lu->fresh_rcond = lu->common.rcond;
  Arena *const arena = &lu->arena;
  const size_t size = (size_t)lu->size;
  arena_free(arena);
  lu->triangles = (Triangles){size,
                              (size_t)lu->symbolic->nblocks,
                              create_columns(arena, size, lu->numeric->lnz),
                              create_columns(arena, size, lu->numeric->unz),
                              create_columns(arena, size, lu->numeric->nzoff),
                              NEW(arena, int, size),
                              NEW(arena, int, size),
                              NEW(arena, int, size + 1),
                              NEW(arena, double, size)};
  extract(lu);
  lu->sign_of_orders = sign_of_order(arena, size, lu->triangles.row_order) *
                       sign_of_order(arena, size, lu->triangles.column_order);
  lu->substitution = substitution_create(arena, &lu->triangles);
  return true;
}

bool lu_factor(Lu *lu, const double *values) {
  double zero = 0;
  for (size_t k = 0; k < lu->count; k++) {
    lu->values[lu->places[k]] = values[k];
    zero += 0 * values[k];
  }
  if (zero != 0) {
    return false;
  }
  if (keeps_pivots(lu)) {
    extract(lu);
  } else if (!choose_pivots(lu)) {
    return false;
  }
  substitution_load(lu->substitution);
  return true;
}

int lu_sign(const Lu *lu) {
  const Columns upper = lu->triangles.upper;
  int sign = lu->sign_of_orders;
  for (int column = 0; column < lu->size; column++) {
    for (int k = upper.starts[column]; k < upper.starts[column + 1]; k++) {
      sign = upper.rows[k] == column && upper.values[k] < 0 ? -sign : sign;
    }
  }
  return sign;
}

void lu_solve(Lu *lu, double *x) {
  substitution_solve(lu->substitution, x);
}
