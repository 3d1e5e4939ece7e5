#include "report/series.h"

#include "base/hash.h"
#include "report/numeral.h"
#include "report/spread.h"

#include <math.h>
#include <sys/param.h>

/* In a panel: schemes, also where they all fit into one, and variants of one scheme.
   `panels = none` allows MOST_UNSPLIT curves. */
enum { MOST_SCHEMES = 6, MOST_SCHEMES_ALONE = 8, MOST_VARIANTS = 5, MOST_UNSPLIT = 12 };

/* In a figure: the panels that it is split into by choice, and at all. */
enum { MOST_SPLITS = 12, MOST_PANELS = 36 };

typedef LIST(const Column *) Columns;
typedef LIST(Rows) Partition;

/* The rows that agree in these columns, in the order in which they first appear. */
static Partition partition(Arena *arena, Rows rows, const Column *const *columns, size_t count) {
  Partition parts = {0};
  HashIndex index = {0};
  for (size_t i = 0; i < rows.count; i++) {
    const size_t row = rows.items[i];
    Hash hash = {0};
    for (size_t c = 0; c < count; c++) {
      hash = columns[c]->texts ? hash_text(hash, columns[c]->texts[row])
                               : hash_number(hash, columns[c]->numbers[row]);
    }
    const size_t part = hash_index_add(arena, &index, hash, parts.count);
    if (part >= parts.count) {
      LIST_PUSH(arena, parts, (Rows){0});
    }
    LIST_PUSH(arena, parts.items[part], row);
  }
  return parts;
}

static bool varies(const Column *column, Rows rows) {
  for (size_t i = 1; i < rows.count; i++) {
    const size_t row = rows.items[i], first = rows.items[0];
    if (column->texts ? !text_equal(column->texts[row], column->texts[first])
                      : column->numbers[row] != column->numbers[first] &&
                            !(isnan(column->numbers[row]) && isnan(column->numbers[first]))) {
      return true;
    }
  }
  return false;
}

typedef struct {
  Arena *arena;
  const Table *table;
  const Column *scheme;
  TextList study_schemes;
  bool has_room;    /* for every row, if variants go on into further panels */
  Columns variants; /* the other columns in which the rows differ */
  Columns split;    /* those that a panel's title gives */
  Grouping grouping;
} Grouper;

static const char *describe(const Grouper *grouper, Columns columns, size_t row) {
  Arena *const arena = grouper->arena;
  const bool is_adaptive = !isnan(table_number(grouper->table, "tolerance", row));
  TextList parts = {0};
  for (size_t i = 0; i < columns.count; i++) {
    const Column *const column = columns.items[i];
    const bool is_step = text_equal(column->name, "dt");
    if (column->texts && column->texts[row][0]) {
      LIST_PUSH(arena, parts,
                column == grouper->scheme
                    ? column->texts[row]
                    : text_format(arena, "%s = %s", column->name, column->texts[row]));
    } else if (column->numbers && !isnan(column->numbers[row]) && !(is_step && is_adaptive)) {
      LIST_PUSH(arena, parts,
                text_format(arena, "%s = %s", is_step ? "Δt" : column->name,
                            numeral_text(arena, column->numbers[row], is_step ? 4 : 8)));
    }
  }
  return text_join(arena, parts.items, parts.count, ", ");
}

static bool is_split_by(const Grouper *grouper, const Column *column) {
  for (size_t i = 0; i < grouper->split.count; i++) {
    if (grouper->split.items[i] == column) {
      return true;
    }
  }
  return false;
}

/* One panel, with at most `most` curves of each of these schemes. */
static void add_group(Grouper *grouper, const Rows *schemes, size_t count, size_t most) {
  Arena *const arena = grouper->arena;
  Columns named = {0};
  for (size_t i = 0; i <= grouper->variants.count; i++) {
    const Column *const column = i == 0 ? grouper->scheme : grouper->variants.items[i - 1];
    if (!is_split_by(grouper, column)) {
      LIST_PUSH(arena, named, column);
    }
  }
  const char *const title = describe(grouper, grouper->split, schemes[0].items[0]);
  Group group = {.title = title[0] ? title : NULL};
  for (const Rows *rows = schemes; rows < schemes + count; rows++) {
    const size_t kept = MIN(most, rows->count);
    for (size_t i = 0; i < kept; i++) {
      const size_t row = rows->items[spread_evenly(i, kept, rows->count)];
      const char *const scheme = grouper->scheme->texts[row];
      const char *const label = describe(grouper, named, row);
      const Pen pen = pen_of_scheme(grouper->study_schemes, scheme);
      LIST_PUSH(arena, group.series,
                (Series){row,
                         label[0]    ? label
                         : scheme[0] ? scheme
                                     : "solver",
                         pen_of_variant(pen, i, kept), pen.colour});
    }
  }
  LIST_PUSH(arena, grouper->grouping.groups, group);
}

static size_t panels_for(size_t count, size_t most) {
  return (count + most - 1) / most;
}

/* As few panels as hold these rows, equally full. */
static void add_groups(Grouper *grouper, Rows rows, bool is_one_panel) {
  const Partition schemes = partition(grouper->arena, rows, &grouper->scheme, 1);
  if (schemes.count == 1 && grouper->has_room && !is_one_panel) {
    const size_t count = panels_for(rows.count, MOST_VARIANTS);
    for (size_t i = 0; i < count; i++) {
      const size_t first = i * rows.count / count, size = (i + 1) * rows.count / count - first;
      add_group(grouper, &(Rows){rows.items + first, size, size}, 1, size);
    }
    return;
  }
  const size_t count = is_one_panel || schemes.count <= MOST_SCHEMES_ALONE
                           ? 1
                           : panels_for(schemes.count, MOST_SCHEMES);
  for (size_t i = 0; i < count && grouper->grouping.groups.count < MOST_PANELS; i++) {
    const size_t first = i * schemes.count / count;
    const size_t size = MIN((i + 1) * schemes.count / count - first, MOST_PANELS);
    const size_t most = panels_for(MOST_UNSPLIT, size);
    add_group(grouper, schemes.items + first, size, is_one_panel ? most : MIN(most, MOST_VARIANTS));
  }
}

/* A panel compares schemes where it can, and else the variants of one scheme. */
static Columns choose_split(const Grouper *grouper, Rows rows, SeriesOf of) {
  Arena *const arena = grouper->arena;
  const Columns variants = grouper->variants;
  const size_t scheme_count = partition(arena, rows, &grouper->scheme, 1).count;
  const size_t variant_count = partition(arena, rows, variants.items, variants.count).count;
  Columns split = {0};
  if (scheme_count == rows.count || (scheme_count > 1 && rows.count <= 4)) {
    return split;
  }
  const bool is_product = 2 * rows.count > scheme_count * variant_count;
  if (scheme_count > 1 && is_product && variant_count <= MOST_SPLITS &&
      (of == SERIES_OF_LADDERS || variant_count < scheme_count)) {
    return variants;
  }
  if (rows.count > MOST_SCHEMES || is_product) {
    LIST_PUSH(arena, split, grouper->scheme);
  }
  /* Such as a panel for each scheme and mesh, with a curve for each step. */
  if (variant_count > MOST_VARIANTS && split.count > 0 &&
      scheme_count * partition(arena, rows, variants.items, variants.count - 1).count <=
          MOST_SPLITS) {
    for (size_t i = 0; i + 1 < variants.count; i++) {
      LIST_PUSH(arena, split, variants.items[i]);
    }
  }
  return split;
}

static Columns find_variants(Arena *arena, const Results *results, const Table *table, Rows rows,
                             SeriesOf of) {
  TextList names = results_key_columns(arena, results);
  LIST_PUSH(arena, names, "dt");
  Columns variants = {0};
  for (size_t i = 0; i < names.count; i++) {
    const char *const name = names.items[i];
    const Column *const column = table_find(table, name);
    const bool is_step =
        text_equal(name, "dt") || text_equal(name, "fps") || text_equal(name, "tolerance");
    if (column && !column->arrays && !(is_step && of == SERIES_OF_LADDERS) &&
        varies(column, rows)) {
      LIST_PUSH(arena, variants, column);
    }
  }
  return variants;
}

static TextList find_study_schemes(Arena *arena, const Results *results) {
  const Table *const runs = results_find(results, "runs");
  const Column *const column = runs ? table_find(runs, "scheme") : NULL;
  TextList schemes = {0};
  if (column) {
    const Partition parts =
        partition(arena, results_own_runs(arena, runs, &(Selection){0}), &column, 1);
    for (size_t i = 0; i < parts.count; i++) {
      LIST_PUSH(arena, schemes, column->texts[parts.items[i].items[0]]);
    }
  }
  return schemes;
}

Grouping series_group(Arena *arena, const Results *results, const Table *table, Rows rows,
                      SeriesOf of, const char *panels) {
  Grouper grouper = {arena, table, table_find(table, "scheme"),
                     .has_room = rows.count <= MOST_PANELS};
  if (!grouper.scheme || rows.count == 0) {
    return grouper.grouping;
  }
  grouper.study_schemes = find_study_schemes(arena, results);
  grouper.variants = find_variants(arena, results, table, rows, of);
  const bool is_one_panel = panels && text_equal(panels, "none");
  if (!panels) {
    grouper.split = choose_split(&grouper, rows, of);
  } else if (!is_one_panel && table_find(table, panels) && !table_find(table, panels)->arrays) {
    LIST_PUSH(arena, grouper.split, table_find(table, panels));
  }
  const Column *const step = table_find(table, "dt");
  if (of == SERIES_OF_RUNS && step && !varies(step, rows) && !is_split_by(&grouper, step)) {
    LIST_PUSH(arena, grouper.split, step);
  }
  const Partition parts = partition(arena, rows, grouper.split.items, grouper.split.count);
  const size_t kept = MIN(parts.count, MOST_PANELS);
  for (size_t i = 0; i < kept; i++) {
    add_groups(&grouper, parts.items[spread_evenly(i, kept, parts.count)], is_one_panel);
  }
  const size_t scheme_count = partition(arena, rows, &grouper.scheme, 1).count;
  if (is_split_by(&grouper, grouper.scheme) && (scheme_count == 2 || scheme_count == 3) &&
      grouper.grouping.groups.count > scheme_count) {
    grouper.grouping.columns = scheme_count;
  }
  size_t shown = 0;
  for (size_t i = 0; i < grouper.grouping.groups.count; i++) {
    shown += grouper.grouping.groups.items[i].series.count;
  }
  if (shown < rows.count) {
    grouper.grouping.caption = text_format(arena, "%zu of %zu %s are shown.", shown, rows.count,
                                           of == SERIES_OF_RUNS ? "runs" : "ladders");
  }
  return grouper.grouping;
}
