#include "report/probe_text.h"

#include "base/results.h"
#include "report/blow_up.h"
#include "report/labels.h"

#include <math.h>
#include <sys/param.h>

enum { MERITS = 7, MOST_VALUES = 12 };

/* What makes a run trustworthy, the weightiest first: its scheme's verdict, a fine mesh, being the
   reference, a small error, no blow-up, many steps, a high order. */
typedef struct {
  double values[MERITS];
} Merits;

/* For each run: 2 if its ladder passed, 0 if that fell short, and else 1. The reference of a
   program is that program's own finer run, so a reference stands as the worst ladder of its scheme
   that it serves; that of another scheme is above suspicion. */
static const double *find_standings(Arena *arena, const Table *runs, const Table *orders) {
  double *const standings = NEW(arena, double, runs->row_count);
  for (size_t row = 0; row < runs->row_count; row++) {
    standings[row] = 2;
  }
  for (size_t row = 0; orders && row < runs->row_count; row++) {
    const double ladder = table_number(runs, "ladder", row);
    const double reference = table_number(runs, "reference_row", row);
    if (!(ladder >= 0 && ladder < (double)orders->row_count)) {
      continue;
    }
    const char *const verdict = table_text(orders, "verdict", (size_t)ladder);
    standings[row] = text_equal(verdict, "below")                         ? 0
                     : text_equal(verdict, "inconclusive") || !verdict[0] ? 1
                                                                          : 2;
    if (reference >= 0 && reference < (double)runs->row_count &&
        text_equal(table_text(runs, "scheme", (size_t)reference),
                   table_text(runs, "scheme", row))) {
      standings[(size_t)reference] = fmin(standings[(size_t)reference], standings[row]);
    }
  }
  return standings;
}

static Merits merits_of(const Table *runs, const Table *meshes, const Table *orders, size_t row,
                        double standing) {
  const double ladder = table_number(runs, "ladder", row);
  const bool has_ladder = orders && ladder >= 0 && ladder < (double)orders->row_count;
  const double mesh = table_number(runs, "mesh_row", row);
  const bool has_mesh = meshes && mesh < (double)meshes->row_count;
  return (Merits){{standing, has_mesh ? table_number(meshes, "unknowns", (size_t)mesh) : 0,
                   !results_is_own_run(runs, row),
                   -fmin(table_number(runs, "error", row), INFINITY), !blows_up(runs, row),
                   table_number(runs, "steps", row),
                   has_ladder ? table_number(orders, "nominal", (size_t)ladder) : 0}};
}

static bool is_better(Merits first, Merits second) {
  size_t i = 0;
  while (i + 1 < MERITS && first.values[i] == second.values[i]) {
    i++;
  }
  return first.values[i] > second.values[i];
}

/* The named quantities are the columns that are followed by one of their samples. */
static TextList find_named(Arena *arena, const Table *runs) {
  TextList names = {0};
  for (size_t i = 0; i + 1 < runs->columns.count; i++) {
    const char *const name = runs->columns.items[i]->name;
    if (text_equal(runs->columns.items[i + 1]->name, text_format(arena, "sample_%s", name))) {
      LIST_PUSH(arena, names, name);
    }
  }
  return names;
}

static const char *const PROBE[] = {"x", "y", "z", "vx", "vy", "vz"};

/* The probe, under the user's own names where a column of theirs is the same; and without a probe,
   the first named quantities. */
static TextList values_of(Arena *arena, const Table *runs, size_t row) {
  const bool has_probe = !isnan(table_number(runs, "x", row));
  const TextList named = find_named(arena, runs);
  TextList names = {0}, values = {0};
  for (size_t i = 0; i < (has_probe ? COUNT(PROBE) : MIN(named.count, MOST_VALUES)); i++) {
    const char *name = has_probe ? PROBE[i] : named.items[i];
    const double value = table_number(runs, name, row);
    for (size_t k = 0; has_probe && value != 0 && k < named.count; k++) {
      if (table_number(runs, named.items[k], row) == value &&
          !text_is_among(named.items[k], names.items, names.count)) {
        name = named.items[k];
        break;
      }
    }
    if (!isnan(value)) {
      LIST_PUSH(arena, names, name);
      LIST_PUSH(arena, values, text_format(arena, "%s = %.6g", name, value));
    }
  }
  return values;
}

/* Where the study's own y, say, is not the probe's, nothing else would tell. */
static void warn_of_namesakes(Arena *arena, const Table *runs, TextList *lines) {
  for (size_t i = 0; i < COUNT(PROBE); i++) {
    if (table_find(runs, text_format(arena, "sample_%s_", PROBE[i]))) {
      LIST_PUSH(arena, *lines,
                text_format(arena,
                            "Your %s is the column %s_: in [expect] and figures, %s is the %s %s.",
                            PROBE[i], PROBE[i], PROBE[i],
                            (const char *[]){"first", "second", "third"}[i % 3],
                            i < 3 ? "coordinate" : "velocity"));
    }
  }
}

/* The row count where there is none. */
static size_t find_best_run(Arena *arena, const Results *results, const Table *runs) {
  const Table *const meshes = results_find(results, "meshes");
  const Table *const orders = results_find(results, "orders");
  const double *const standings = find_standings(arena, runs, orders);
  size_t best = runs->row_count;
  Merits most = {{-INFINITY}};
  for (size_t row = 0; row < runs->row_count; row++) {
    const Merits merits = merits_of(runs, meshes, orders, row, standings[row]);
    if (is_better(merits, most) && results_run_is_ok(runs, row) &&
        (results_is_own_run(runs, row) || text_equal(table_text(runs, "role", row), "reference"))) {
      best = row;
      most = merits;
    }
  }
  return best;
}

static TextList keys_of(Arena *arena, const Results *results, const Wording *wording,
                        const Table *runs, size_t row) {
  const TextList all = results_key_columns(arena, results);
  TextList keys = {0};
  for (size_t i = 0; i < all.count; i++) {
    const Column *const column = label_column(arena, wording, runs, all.items[i]);
    if (column && (column->texts || !isnan(column->numbers[row]))) {
      LIST_PUSH(arena, keys, all.items[i]);
    }
  }
  LIST_PUSH(arena, keys, "dt");
  return keys;
}

TextList probe_text(Arena *arena, const Results *results, const Wording *wording) {
  const Table *const runs = results_find(results, "runs");
  const size_t row = runs ? find_best_run(arena, results, runs) : 0;
  const TextList values =
      runs && row < runs->row_count ? values_of(arena, runs, row) : (TextList){0};
  TextList lines = {0};
  if (values.count == 0) {
    return lines;
  }
  const TextList keys = keys_of(arena, results, wording, runs, row);
  const char *const time = table_spell(arena, runs, "time", row, 7);
  LIST_PUSH(arena, lines,
            text_format(arena, "%s%s%s, from the %s (%s):",
                        isnan(table_number(runs, "x", row)) ? "Values" : "Probe",
                        time[0] ? " at t = " : "", time, table_text(runs, "role", row),
                        results_name_row(arena, runs, row, &keys, 7)));
  LIST_PUSH(arena, lines, text_join(arena, values.items, values.count, ", "));
  warn_of_namesakes(arena, runs, &lines);
  return lines;
}
