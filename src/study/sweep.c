/* Walks through the product of each sweep's lists. */
#include "study/builder.h"

#include "base/input_limits.h"

/* Where a slot gets its values: from its own section, or from a list of the present sweep. */
typedef struct {
  const Entry *entry;
  bool is_list;
  bool varies; /* with the constants, so it is read again at each point */
  ValueList values;
} Axis;

typedef struct {
  Builder *builder;
  Axis *own, *swept; /* one of each for each slot */
  size_t run_count;
} Walk;

static Axis make_axis(const Outline *outline, const Entry *entry, bool is_list) {
  return (Axis){entry, is_list,
                .varies = entry && constants_vary_in(&outline->constants, entry->text)};
}

static Axis *axis_of(const Walk *walk, size_t slot) {
  return walk->swept[slot].is_list ? &walk->swept[slot] : &walk->own[slot];
}

static bool read_axis(const Builder *builder, const Slot *slot, Axis *axis, Error *error) {
  Arena *const arena = builder->arena;
  const Context *const context = &builder->outline->context;
  if (axis->values.count > 0 && !axis->varies) {
    return true;
  }
  if (axis->is_list) {
    return value_read_each(arena, slot->key, axis->entry, context, &axis->values, error);
  }
  Value *const value = NEW(arena, Value, 1);
  axis->values = (ValueList){value, 1, 1};
  if (!axis->entry && slot->is_swept && slot->key->is_required) {
    return REFUSE(error, builder->sweep->section->place,
                  "this section needs `%s` too, since a sweep inherits nothing from another",
                  slot->key->name);
  }
  return axis->entry ? value_read(arena, slot->key, axis->entry, context, value, error)
                     : value_read_fallback(arena, slot->key, slot->section, context, value, error);
}

static void choose(Builder *builder, size_t position, const Value *value) {
  Outline *const outline = builder->outline;
  const size_t constant = outline->slots.items[position].constant;
  builder->current[position] = value;
  if (constant != HASH_ABSENT) {
    outline->constants.values[constant].value = value->number;
  } else if (position == outline->end_time_slot) {
    constants_set_end_time(&outline->constants, value->number);
  }
}

static void enter_sweep(Walk *walk, const Sweep *sweep) {
  Builder *const builder = walk->builder;
  for (size_t i = 0; builder->sweep && i < builder->sweep->entries.count; i++) {
    walk->swept[builder->sweep->entries.items[i].slot] = (Axis){0};
  }
  builder->sweep = sweep;
  builder->is_automatic = false;
  for (size_t i = 0; i < sweep->entries.count; i++) {
    const SweptEntry swept = sweep->entries.items[i];
    const TextList *const items = &swept.entry->items;
    const bool is_step =
        swept.slot == builder->outline->dt_slot || swept.slot == builder->outline->dt_slot + 1;
    if (is_step && items->count == 1 && text_names(items->items[0], "auto")) {
      builder->is_automatic = true;
    } else {
      walk->swept[swept.slot] = make_axis(builder->outline, swept.entry, true);
    }
  }
}

static bool refuse_too_many(const Walk *walk, Error *error) {
  const Sweep *const sweep = walk->builder->sweep;
  return REFUSE(error, sweep->section->place,
                "this sweep takes the study past the limit of %d runs; shorten its lists",
                LIMIT_RUNS);
}

/* Adds the size of the present sweep, as its first point has it, before anything is built. */
static bool count_runs(Walk *walk, double *total, Error *error) {
  Builder *const builder = walk->builder;
  double size = 1;
  for (size_t i = 0; i < builder->sweep->entries.count; i++) {
    size *= (double)builder->sweep->entries.items[i].entry->items.count;
  }
  if (*total + size > LIMIT_RUNS) {
    return refuse_too_many(walk, error);
  }
  size = 1;
  for (size_t i = 0; i < builder->outline->slots.count; i++) {
    Axis *const axis = axis_of(walk, i);
    if (!read_axis(builder, &builder->outline->slots.items[i], axis, error)) {
      return false;
    }
    choose(builder, i, axis->values.items);
    size *= (double)axis->values.count;
    if (*total + size > LIMIT_RUNS) {
      return refuse_too_many(walk, error);
    }
  }
  *total += size;
  return true;
}

static bool settle_scheme(Builder *builder, Error *error) {
  const Value *const name = builder->current[builder->outline->scheme_slot];
  const Model *const model = &builder->study->problems.items[builder->problem].model;
  const bool is_command = model->type->kind == MODEL_COMMAND;
  if (!name->text && !is_command) {
    return REFUSE(error, builder->sweep->section->place,
                  "this sweep needs the key `scheme`; see `sweep list schemes`");
  }
  if (!builder_find_scheme(builder, name->text ? name->text : "", name->place, &builder->scheme,
                           error)) {
    return false;
  }
  const char *const objection = is_command ? NULL : scheme_objection(builder->scheme, model);
  return !objection || REFUSE(error, name->place, "%s cannot step this model: %s",
                              builder->scheme->name, objection);
}

/* Every combination of the values of this slot and all later ones. */
static bool walk_from(Walk *walk, size_t position, Error *error) {
  Builder *const builder = walk->builder;
  const Outline *const outline = builder->outline;
  if (position == outline->slots.count) {
    return ++walk->run_count <= LIMIT_RUNS ? builder_add_run(builder, error)
                                           : refuse_too_many(walk, error);
  }
  Axis *const axis = axis_of(walk, position);
  if ((position == outline->scheme_slot && !builder_settle_problem(builder, error)) ||
      (position == outline->first_clock_slot && !settle_scheme(builder, error)) ||
      !read_axis(builder, &outline->slots.items[position], axis, error)) {
    return false;
  }
  for (size_t i = 0; i < axis->values.count; i++) {
    choose(builder, position, &axis->values.items[i]);
    if (!walk_from(walk, position + 1, error)) {
      return false;
    }
  }
  return true;
}

/* A mistake in a key's own section is one, even if every sweep replaces its value. */
static bool check_replaced_values(Walk *walk, Error *error) {
  const Outline *const outline = walk->builder->outline;
  for (size_t i = 0; i < outline->slots.count; i++) {
    Axis *const own = &walk->own[i];
    *own = make_axis(outline, outline->slots.items[i].entry, false);
    if (own->entry && !own->varies &&
        !read_axis(walk->builder, &outline->slots.items[i], own, error)) {
      return false;
    }
  }
  return true;
}

bool builder_add_sweeps(Builder *builder, Error *error) {
  const Outline *const outline = builder->outline;
  const size_t slot_count = outline->slots.count;
  Walk walk = {builder, NEW(builder->arena, Axis, slot_count),
               .swept = NEW(builder->arena, Axis, slot_count)};
  builder->current = NEW(builder->arena, const Value *, slot_count);
  if (!check_replaced_values(&walk, error)) {
    return false;
  }
  if (outline->sweeps.count == 0) {
    return REFUSE(error, ((Place){outline->path, 1}),
                  "the study has no runs; add a [sweep] section with `scheme` and `dt`");
  }
  double total = 0;
  for (size_t i = 0; i < outline->sweeps.count; i++) {
    enter_sweep(&walk, &outline->sweeps.items[i]);
    if (!count_runs(&walk, &total, error)) {
      return false;
    }
  }
  for (size_t i = 0; i < outline->sweeps.count; i++) {
    /* A lone sweep keeps the lists that counting read. */
    if (outline->sweeps.count > 1) {
      enter_sweep(&walk, &outline->sweeps.items[i]);
    }
    if (!walk_from(&walk, 0, error)) {
      return false;
    }
  }
  builder_sort_rungs(builder);
  return true;
}
