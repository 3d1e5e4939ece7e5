#include "report/sheet.h"

#include "base/hash.h"
#include "base/results.h"
#include "report/labels.h"
#include "report/ladders.h"

#include <math.h>

typedef enum {
  AS_WORD,
  AS_REMARK,
  AS_NUMBER,
  AS_SLOPE,
  AS_ERROR,
  AS_PERCENT,
  AS_LIMIT,
  AS_SIZE,
  AS_SCHEME,
  AS_KEYS
} Shown;

typedef struct {
  const char *column, *heading;
  Shown shown;
} Field;

typedef struct {
  const char *table, *title;
  const char *noun;                                          /* for a row */
  bool (*keeps)(const Results *, const Table *, size_t row); /* NULL keeps every row */
  const char *outcome;         /* the column that says how a row went */
  const char *const *outcomes; /* its values, the worst first */
  const Field *fields;
} Layout;

/* Those of `sweep judge` have a column of a table in place of each scheme, and no runs. */
static bool are_of_a_table(const Results *results) {
  const Table *const setup = results_find(results, "setup");
  return setup && text_equal(table_text(setup, "model", 0), "table");
}

static bool is_own_run(const Results *results, const Table *table, size_t row) {
  (void)results;
  return results_is_own_run(table, row);
}

static bool is_reference(const Results *results, const Table *table, size_t row) {
  (void)results;
  return text_equal(table_text(table, "role", row), "reference");
}

static bool has_remark(const Results *results, const Table *table, size_t row) {
  (void)results;
  return table_text(table, "remark", row)[0];
}

static bool is_met(const Results *results, const Table *table, size_t row) {
  (void)results;
  return results_expectation_holds(table, row);
}

static bool is_unmet(const Results *results, const Table *table, size_t row) {
  return !is_met(results, table, row);
}

/* One that falls short, or whose order the user has asked for by naming it as an error. */
static bool is_notable(const Results *results, const Table *table, size_t row) {
  if (are_of_a_table(results)) {
    return !isnan(table_number(table, "extrapolated", row));
  }
  Arena scratch = {0};
  const TextList errors = results_setup_list(&scratch, results, "error_columns");
  const bool is_error =
      text_is_among(table_text(table, "quantity", row), errors.items, errors.count);
  arena_free(&scratch);
  return is_error || text_equal(table_text(table, "verdict", row), "below");
}

/* A study with no error and no order is not about order, and its verdicts would only say so. */
static const Table *find_table(const Results *results, const Layout *layout) {
  const Table *const runs = results_find(results, "runs");
  bool is_wanted = !text_equal(layout->table, "orders");
  for (size_t row = 0; runs && !is_wanted && row < runs->row_count; row++) {
    is_wanted = is_reference(results, runs, row) || !isnan(table_number(runs, "error", row)) ||
                !isnan(table_number(runs, "reference_error", row));
  }
  const Table *const orders = results_find(results, "orders");
  for (size_t row = 0; orders && !is_wanted && row < orders->row_count; row++) {
    is_wanted = !isnan(table_number(orders, "order", row)) ||
                text_equal(table_text(orders, "verdict", row), "below");
  }
  return is_wanted ? results_find(results, layout->table) : NULL;
}

// clang-format off
#define FIELDS(...) .fields = (const Field[]){__VA_ARGS__, {0}}
#define OUTCOMES(column, ...)                                                                      \
  .outcome = (column), .outcomes = (const char *const[]){__VA_ARGS__, NULL}
#define SCHEME {"scheme", "scheme", AS_SCHEME}, {"", "", AS_KEYS}
static const Layout LAYOUTS[] = {
    [SHEET_ORDERS] = {"orders", "Orders", "ladder",
        OUTCOMES("verdict", "below", "inconclusive", "above", "exact", "confirmed"),
        FIELDS(SCHEME, {"nominal", "nominal", AS_NUMBER}, {"fit", "fit", AS_SLOPE},
               {"order", "order", AS_SLOPE}, {"order_uncertainty", "±", AS_SLOPE},
               {"verdict", "verdict", AS_WORD}, {"note", "note", AS_REMARK})},
    [SHEET_QUANTITIES] = {"quantities", "Quantities", "row", is_notable,
        OUTCOMES("verdict", "below", "inconclusive", "above", "exact", "confirmed"),
        FIELDS(SCHEME, {"quantity", "quantity", AS_WORD}, {"nominal", "nominal", AS_NUMBER},
               {"order", "order", AS_SLOPE}, {"extrapolated", "extrapolated", AS_NUMBER},
               {"gci", "GCI", AS_PERCENT}, {"verdict", "verdict", AS_WORD},
               {"note", "note", AS_REMARK})},
    [SHEET_MESH_ORDERS] = {"mesh_orders", "Mesh convergence", "row",
        FIELDS(SCHEME, {"dt", "dt", AS_NUMBER}, {"component", "probe", AS_WORD},
               {"value", "value", AS_NUMBER}, {"extrapolated", "extrapolated", AS_NUMBER},
               {"order", "order", AS_SLOPE}, {"gci", "GCI", AS_PERCENT},
               {"convergence", "convergence", AS_WORD}, {"limited_by", "limited by", AS_WORD},
               {"note", "note", AS_REMARK})},
    [SHEET_STABILITY] = {"stability", "Stability (omega in radians per unit of time)", "row",
        FIELDS(SCHEME, {"omega_min", "lowest omega", AS_NUMBER},
               {"omega_min_degree_2", "at degree 2", AS_NUMBER},
               {"omega_max", "highest omega", AS_NUMBER},
               {"predicted_dt", "predicted dt", AS_LIMIT},
               {"measured_dt", "measured dt", AS_NUMBER}, {"note", "note", AS_REMARK})},
    [SHEET_RUNS] = {"runs", "Runs", "run", is_own_run,
        OUTCOMES("status", "failed", "diverged", "ok"),
        FIELDS(SCHEME, {"ladder_size", "", AS_SIZE}, {"dt", "dt", AS_NUMBER},
               {"steps", "steps", AS_NUMBER},
               {"status", "status", AS_WORD}, {"error", "error", AS_ERROR},
               {"slope", "slope", AS_SLOPE}, {"energy_error", "energy error", AS_ERROR},
               {"energy_trend", "trend", AS_WORD}, {"message", "message", AS_REMARK})},
    [SHEET_REFERENCES] = {"runs", "References", "reference", is_reference,
        FIELDS(SCHEME, {"dt", "dt", AS_NUMBER}, {"steps", "steps", AS_NUMBER},
               {"status", "status", AS_WORD}, {"reference_error", "own error", AS_ERROR},
               {"message", "message", AS_REMARK})},
    [SHEET_MESHES] = {"meshes", "Meshes", "row",
        FIELDS({"mesh", "mesh", AS_WORD}, {"degree", "degree", AS_NUMBER},
               {"nodes", "nodes", AS_NUMBER}, {"elements", "elements", AS_NUMBER},
               {"unknowns", "unknowns", AS_NUMBER}, {"mass", "mass", AS_NUMBER},
               {"split", "split from", AS_WORD})},
    [SHEET_SCHEMES] = {"schemes", "Schemes", "scheme",
        FIELDS(SCHEME, {"family", "family", AS_WORD},
               {"order", "order", AS_NUMBER}, {"properties", "properties", AS_REMARK},
               {"source", "source", AS_REMARK})},
    [SHEET_SCHEME_REMARKS] = {"schemes", "Your schemes", "scheme", has_remark,
        FIELDS(SCHEME, {"order", "order", AS_NUMBER},
               {"properties", "properties", AS_WORD}, {"remark", "remark", AS_REMARK})},
    [SHEET_FAILURES] = {"expectations", "Expectations that do not hold", "failure", is_unmet,
        FIELDS({"place", "place", AS_WORD}, {"expectation", "expectation", AS_WORD},
               {"measured", "measured", AS_REMARK}, {"reason", "reason", AS_REMARK},
               {"repeat", "repeat", AS_REMARK})},
    [SHEET_EXPECTATIONS] = {"expectations", "Expectations that hold", "expectation", is_met,
        FIELDS({"place", "place", AS_WORD}, {"expectation", "expectation", AS_WORD},
               {"measured", "measured", AS_REMARK})},
};
// clang-format on

enum { MOST_OUTCOMES = 6, MOST_NOTES = 10 };

/* The position of the row's outcome; that of the closing NULL where it has none. */
static size_t rank_of(const Layout *layout, const Table *table, size_t row) {
  size_t rank = 0;
  while (layout->outcome && layout->outcomes[rank] &&
         !text_equal(layout->outcomes[rank], table_text(table, layout->outcome, row))) {
    rank++;
  }
  return rank;
}

static Rows kept_rows(Arena *arena, const Results *results, const Layout *layout,
                      const Table *table, size_t count_by_rank[MOST_OUTCOMES]) {
  Rows rows = {0};
  for (size_t row = 0; table && row < table->row_count; row++) {
    if (!layout->keeps || layout->keeps(results, table, row)) {
      LIST_PUSH(arena, rows, row);
      count_by_rank[rank_of(layout, table, row)]++;
    }
  }
  return rows;
}

/* Rows that differ only in a key that their scheme does not use are one. */
static void drop_repeats(Arena *arena, const Results *results, const Wording *wording,
                         const Layout *layout, const Table *table, Rows *rows) {
  TextList names = results_key_columns(arena, results);
  for (const Field *field = layout->fields; field->column; field++) {
    LIST_PUSH(arena, names, field->column);
  }
  Hash *const hashes = NEW(arena, Hash, rows->count);
  for (size_t k = 0; k < names.count; k++) {
    const Column *const column = label_column(arena, wording, table, names.items[k]);
    for (size_t i = 0; column && i < rows->count; i++) {
      hashes[i] = column->texts ? hash_text(hashes[i], column->texts[rows->items[i]])
                                : hash_number(hashes[i], column->numbers[rows->items[i]]);
    }
  }
  HashIndex seen = {0};
  for (size_t i = 0; i < rows->count; i++) {
    if (hash_index_append(arena, &seen, hashes[i])) {
      rows->items[seen.count - 1] = rows->items[i];
    }
  }
  rows->count = seen.count;
}

/* The worst come first. */
static Rows worst_rows(Arena *arena, const Layout *layout, const Table *table, size_t room,
                       const size_t count_by_rank[MOST_OUTCOMES], Rows rows) {
  Rows worst = {0};
  for (size_t rank = 0; rank < MOST_OUTCOMES; rank++) {
    for (size_t i = 0; count_by_rank[rank] > 0 && i < rows.count && worst.count < room; i++) {
      if (rank_of(layout, table, rows.items[i]) == rank) {
        LIST_PUSH(arena, worst, rows.items[i]);
      }
    }
  }
  return worst;
}

static const char *cell_text(Arena *arena, const Column *column, size_t row, Shown shown) {
  if (!column->numbers || isnan(column->numbers[row])) {
    return column->texts ? column->texts[row] : shown == AS_LIMIT ? "no limit" : "";
  }
  const double number = column->numbers[row];
  switch (shown) {
  case AS_SLOPE:
    return text_format(arena, "%.3f", number);
  case AS_ERROR:
    return text_format(arena, "%.3e", number);
  case AS_PERCENT:
    return text_format(arena, "%.3g%%", 100 * number);
  default:
    return text_format(arena, "%.*g", number == round(number) ? 12 : 7, number);
  }
}

static void add_column(Arena *arena, const Wording *wording, const Table *table, Rows rows,
                       Field field, Sheet *sheet) {
  const Column *const column = field.shown == AS_KEYS
                                   ? label_column(arena, wording, table, field.column)
                                   : table_find(table, field.column);
  if (!column) {
    return;
  }
  SheetColumn shown = {.is_number = column->numbers, .is_remark = field.shown == AS_REMARK};
  LIST_PUSH(arena, shown.cells, field.heading);
  bool says_something = false;
  for (size_t i = 0; i < rows.count; i++) {
    const bool has_limit =
        field.shown == AS_LIMIT && !isnan(table_number(table, "measured_dt", rows.items[i]));
    const char *const cell =
        cell_text(arena, column, rows.items[i], has_limit ? AS_NUMBER : field.shown);
    says_something |= cell[0] != '\0';
    LIST_PUSH(arena, shown.cells,
              field.shown == AS_SCHEME ? label_of_scheme(arena, wording, cell) : cell);
  }
  if (says_something) {
    LIST_PUSH(arena, sheet->columns, shown);
  }
}

void sheet_add_column(Arena *arena, Sheet *sheet, const Table *table, const char *name, Rows rows) {
  add_column(arena, &(Wording){0}, table, rows, (Field){name, name, AS_NUMBER}, sheet);
}

static void add_keys(Arena *arena, const Results *results, const Wording *wording,
                     const Table *table, Rows rows, Sheet *sheet) {
  const TextList keys = results_key_columns(arena, results);
  for (size_t i = 0; i < keys.count; i++) {
    const char *const key = keys.items[i];
    add_column(arena, wording, table, rows,
               (Field){key, label_or(arena, wording, key, key), AS_KEYS}, sheet);
  }
}

/* NULL where the size is the step or a key, which have columns of their own. */
static const char *size_heading(Arena *arena, const Results *results, const Table *table) {
  const char *const label = ladders_size_label(arena, &(Wording){0}, results, NULL);
  if (!label) {
    return table_find(table, "dt") ? NULL : "dt";
  }
  const TextList keys = results_key_columns(arena, results);
  return text_is_among(label, keys.items, keys.count) ? NULL : label;
}

/* NULL leaves the field out. */
static const char *heading_of(Arena *arena, const Results *results, const Table *table,
                              Field field) {
  if (field.shown == AS_SIZE) {
    return size_heading(arena, results, table);
  }
  if (!are_of_a_table(results)) {
    return field.heading;
  }
  if (text_equal(field.column, "status") || text_equal(field.column, "quantity")) {
    return NULL;
  }
  return field.shown == AS_SCHEME ? "column" : field.heading;
}

Sheet sheet_create(Arena *arena, const Results *results, const Wording *wording, SheetKind kind,
                   size_t most_rows) {
  const Layout *const layout = &LAYOUTS[kind];
  const Table *const table = find_table(results, layout);
  size_t count_by_rank[MOST_OUTCOMES] = {0};
  Rows rows = kept_rows(arena, results, layout, table, count_by_rank);
  if (wording->coefficients.count > 0 && layout->fields[0].shown == AS_SCHEME && table) {
    drop_repeats(arena, results, wording, layout, table, &rows);
  }
  Sheet sheet = {.title = kind == SHEET_RUNS && are_of_a_table(results) ? "Table" : layout->title,
                 .has_math = wording->has_math};
  if (rows.count > most_rows) {
    sheet.footnote = text_format(arena, "%zu of %zu %ss are shown; the result files have them all.",
                                 most_rows, rows.count, layout->noun);
    rows = worst_rows(arena, layout, table, most_rows, count_by_rank, rows);
  }
  sheet.row_count = rows.count;
  for (const Field *field = layout->fields; rows.count > 0 && field->column; field++) {
    const char *const heading = heading_of(arena, results, table, *field);
    if (field->shown == AS_KEYS) {
      add_keys(arena, results, wording, table, rows, &sheet);
    } else if (heading) {
      add_column(arena, wording, table, rows, (Field){field->column, heading, field->shown},
                 &sheet);
    }
  }
  return sheet;
}

/* Such as "8 runs: 1 diverged, 7 ok." */
static void add_tally(Arena *arena, const Results *results, const Layout *layout,
                      TextList *sentences) {
  size_t count_by_rank[MOST_OUTCOMES] = {0};
  const Rows rows = kept_rows(arena, results, layout, find_table(results, layout), count_by_rank);
  TextList parts = {0};
  size_t rank = 0;
  for (; layout->outcomes[rank]; rank++) {
    if (count_by_rank[rank] > 0) {
      LIST_PUSH(arena, parts,
                text_format(arena, "%zu %s", count_by_rank[rank], layout->outcomes[rank]));
    }
  }
  if (parts.count > 0 && count_by_rank[rank] > 0) {
    LIST_PUSH(arena, parts,
              text_format(arena, "%zu with no %s", count_by_rank[rank], layout->outcome));
  }
  if (parts.count > 0) {
    LIST_PUSH(arena, *sentences,
              text_format(arena, "%zu %s%s: %s.", rows.count, layout->noun,
                          rows.count == 1 ? "" : "s",
                          text_join(arena, parts.items, parts.count, ", ")));
  }
}

const char *sheet_headline(Arena *arena, const Results *results) {
  TextList sentences = {0};
  if (!are_of_a_table(results)) {
    add_tally(arena, results, &LAYOUTS[SHEET_RUNS], &sentences);
  }
  add_tally(arena, results, &LAYOUTS[SHEET_ORDERS], &sentences);
  const Table *const expectations = results_find(results, "expectations");
  if (expectations && expectations->row_count > 0) {
    const size_t met = expectations->row_count - results_unmet_count(results);
    LIST_PUSH(arena, sentences,
              text_format(arena, "Expectations met: %zu of %zu.", met, expectations->row_count));
  }
  return text_join(arena, sentences.items, sentences.count, " ");
}

TextList sheet_mesh_notes(Arena *arena, const Results *results) {
  const Table *const meshes = results_find(results, "meshes");
  TextList notes = {0};
  for (size_t row = 0; meshes && row < meshes->row_count && notes.count < MOST_NOTES; row++) {
    const char *const cells = table_text(meshes, "split", row);
    const char *const note =
        text_format(arena, "%s: split %s into %s.", table_text(meshes, "mesh", row), cells,
                    table_number(meshes, "dimension", row) == 2 ? "triangles" : "tetrahedra");
    if (cells[0] && !text_is_among(note, notes.items, notes.count)) {
      LIST_PUSH(arena, notes, note);
    }
  }
  return notes;
}
