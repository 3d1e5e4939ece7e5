#include "report/probe_text.h"

#include "base/results.h"
#include "report/blow_up.h"

#include <math.h>

enum { MERITS = 5 };

/* What makes a run trustworthy, the weightiest first: a fine mesh, being the reference, a small
   error, no blow-up, many steps. */
typedef struct {
  double values[MERITS];
} Merits;

static Merits merits_of(const Table *runs, const Table *meshes, size_t row) {
  const double mesh = table_number(runs, "mesh_row", row);
  const bool has_mesh = meshes && mesh < (double)meshes->row_count;
  return (Merits){{has_mesh ? table_number(meshes, "unknowns", (size_t)mesh) : 0,
                   !results_is_own_run(runs, row),
                   -fmin(table_number(runs, "error", row), INFINITY), !blows_up(runs, row),
                   table_number(runs, "steps", row)}};
}

static bool is_better(Merits first, Merits second) {
  size_t i = 0;
  while (i + 1 < MERITS && first.values[i] == second.values[i]) {
    i++;
  }
  return first.values[i] > second.values[i];
}

/* The row count where there is none. */
static size_t find_best_run(const Table *runs, const Table *meshes) {
  size_t best = runs->row_count;
  Merits most = {{-INFINITY}};
  for (size_t row = 0; row < runs->row_count; row++) {
    const Merits merits = merits_of(runs, meshes, row);
    if (is_better(merits, most) && text_equal(table_text(runs, "status", row), "ok") &&
        (results_is_own_run(runs, row) || text_equal(table_text(runs, "role", row), "reference")) &&
        !isnan(table_number(runs, "x", row))) {
      best = row;
      most = merits;
    }
  }
  return best;
}

TextList probe_text(Arena *arena, const Results *results) {
  static const char *const COMPONENTS[] = {"x", "y", "z", "vx", "vy", "vz"};
  const Table *const runs = results_find(results, "runs");
  const size_t row = runs ? find_best_run(runs, results_find(results, "meshes")) : 0;
  TextList lines = {0}, values = {0};
  if (!runs || row == runs->row_count) {
    return lines;
  }
  TextList keys = results_key_columns(arena, results);
  LIST_PUSH(arena, keys, "dt");
  LIST_PUSH(
      arena, lines,
      text_format(arena, "Probe at t = %.7g, from the %s (%s):", table_number(runs, "time", row),
                  table_text(runs, "role", row), results_name_row(arena, runs, row, &keys, 7)));
  for (size_t i = 0; i < COUNT(COMPONENTS); i++) {
    const char *const value = table_spell(arena, runs, COMPONENTS[i], row, 6);
    if (value[0]) {
      LIST_PUSH(arena, values, text_format(arena, "%s = %s", COMPONENTS[i], value));
    }
  }
  LIST_PUSH(arena, lines, text_join(arena, values.items, values.count, ", "));
  return lines;
}
