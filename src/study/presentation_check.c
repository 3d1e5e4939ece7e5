#include "study/presentation_check.h"

#include "base/results.h"
#include "expression/expression.h"
#include "study/presentation_figure.h"
#include "study/presentation_plotted.h"
#include "study/presentation_wording.h"
#include "study/sampling.h"

/* The names of all that the study's models yield. */
typedef struct {
  TextList names;
  HashIndex index;
  bool is_whole; /* not so where only a program's output can tell */
  bool has_error;
} Available;

static void add_name(Arena *arena, const char *name, Available *available) {
  if (hash_index_append(arena, &available->index, hash_text((Hash){0}, name))) {
    LIST_PUSH(arena, available->names, name);
  }
}

static bool is_available(const Available *available, const char *name) {
  return hash_index_find(&available->index, hash_text((Hash){0}, name)) != HASH_ABSENT;
}

static bool add_readings(Arena *arena, const Sampling *sampling, const Problem *problem,
                         Available *available, Error *error) {
  Arena scratch = {0};
  const Scope *const constants = &problem->settings.scope;
  Readings readings = readings_of_model(&scratch, &problem->model, constants);
  const bool is_sound = readings_add_observed(&scratch, sampling, constants, &readings, error);
  for (size_t i = 1; i < readings.count; i++) {
    const Reading *const reading = &readings.items[i];
    add_name(arena, reading->name, available);
    if (reading->slot == OBSERVE_ENERGY) {
      add_name(arena, "energy_error", available);
    } else if (reading->slot >= OBSERVE_MOMENTUM_X && reading->slot <= OBSERVE_MOMENTUM_Z) {
      add_name(arena, "momentum_error", available);
    } else if (reading->slot >= OBSERVE_ANGULAR_MOMENTUM_X &&
               reading->slot <= OBSERVE_ANGULAR_MOMENTUM_Z) {
      add_name(arena, "angular_momentum_error", available);
    }
  }
  arena_free(&scratch);
  return is_sound;
}

static bool find_available(Arena *arena, const Study *study, Available *available, Error *error) {
  *available = (Available){.is_whole = true};
  for (size_t i = 0; i < study->problems.count; i++) {
    const Problem *const problem = &study->problems.items[i];
    if (problem->model.position_size == 0) {
      available->is_whole = false;
    } else if (!add_readings(arena, &study->presentation.sampling, problem, available, error)) {
      return false;
    }
  }
  available->has_error = study->reference != REFERENCE_NONE || !available->is_whole ||
                         is_available(available, "error");
  return true;
}

static bool check_quantity(Arena *arena, const Study *study, const Available *available,
                           const Figure *figure, const Plotted *quantity, Place place,
                           Error *error) {
  const char *const name = quantity->name;
  if (plotted_is(quantity, "error")) {
    return available->has_error ||
           REFUSE(error, place,
                  "this figure plots the error, and with [reference] scheme = none no run has one; "
                  "remove one of the two");
  }
  const bool is_of_run = !quantity->is_sampled || plotted_is(quantity, "time") ||
                         (!figure_draws_samples(figure) &&
                          text_is_among(name, study->swept_keys.items, study->swept_keys.count));
  if (is_of_run || !available->is_whole || is_available(available, name)) {
    return true;
  }
  const char *const nearest = text_nearest(name, available->names.items, available->names.count);
  if (nearest && !quantity->label) {
    return REFUSE(error, place, "unknown quantity `%.60s`; did you mean `%s`?", name, nearest);
  }
  return REFUSE(error, place, "this figure would be empty: the model has no `%.60s`. It has %.600s",
                name, text_join(arena, available->names.items, available->names.count, ", "));
}

static bool check_axis(Arena *arena, const Study *study, const Available *available,
                       const Figure *figure, const FigureAxis *axis, Error *error) {
  /* A model without velocities has its first two variables as its phase plane. */
  if (figure->kind == FIGURE_PHASE && !axis->is_given && is_available(available, "y")) {
    return true;
  }
  for (size_t i = 0; i < axis->count; i++) {
    if (!check_quantity(arena, study, available, figure, &axis->quantity[i], axis->place, error)) {
      return false;
    }
  }
  return true;
}

static bool has_spectrum(const Study *study) {
  bool has_one = false;
  for (size_t i = 0; i < study->ladders.count; i++) {
    const Scheme *const scheme = study->ladders.items[i].scheme;
    has_one |= scheme->family && !scheme_is_adaptive(scheme);
  }
  return has_one;
}

static bool check_figure(Arena *arena, const Study *study, const Available *available,
                         const Figure *figure, Error *error) {
  if (figure->kind == FIGURE_SPECTRUM) {
    return has_spectrum(study) ||
           REFUSE(error, figure->place,
                  "this figure would be empty: only a scheme that sweep itself takes fixed steps "
                  "with has a spectrum");
  }
  if (figure->kind == FIGURE_MESH_CONVERGENCE && study->problems.items[0].model.mesh &&
      study->problems.count < 3) {
    return REFUSE(error, figure->place, "this figure would be empty: it needs three meshes");
  }
  if (figure->shows_reference && study->reference == REFERENCE_NONE) {
    return REFUSE(error, figure->place,
                  "this figure asks for the reference, and [reference] scheme is none; remove one "
                  "of the two");
  }
  return check_axis(arena, study, available, figure, &figure->x, error) &&
         check_axis(arena, study, available, figure, &figure->y, error);
}

static bool check_observed_name(const NamedText *line, TextList swept_keys, Error *error) {
  const bool is_column = plotted_is_reserved(line->name) ||
                         text_is_among(line->name, swept_keys.items, swept_keys.count);
  return expression_check_name(line->name, line->place, error) &&
         (!is_column ||
          REFUSE(error, line->place, "the name `%s` is taken; choose another", line->name));
}

bool presentation_check_quantities(Arena *arena, const Study *study, Error *error) {
  const Presentation *const presentation = &study->presentation;
  const NamedTexts observed = presentation->sampling.observed;
  const Wording *const wording = &presentation->wording;
  bool asks_for_any = observed.count > 0 || wording->labels.count > 0;
  for (size_t i = 0; i < presentation->figures.count; i++) {
    asks_for_any |= !presentation->figures.items[i].is_default;
  }
  bool is_fine = true;
  for (size_t i = 0; is_fine && i < observed.count; i++) {
    is_fine = check_observed_name(&observed.items[i], study->swept_keys, error);
  }
  Available available = {0};
  is_fine = is_fine && (!asks_for_any || find_available(arena, study, &available, error));
  for (size_t i = 0; is_fine && i < presentation->figures.count; i++) {
    const Figure *const figure = &presentation->figures.items[i];
    is_fine = figure->is_default || check_figure(arena, study, &available, figure, error);
  }
  for (size_t i = 0; is_fine && available.is_whole && i < wording->labels.count; i++) {
    is_fine =
        wording_check_name(arena, wording, &wording->labels.items[i], &available.names, error);
  }
  return is_fine;
}

static bool selects_a_run(const Selection *selection, const Table *runs) {
  for (size_t row = 0; row < runs->row_count; row++) {
    if (results_is_own_run(runs, row) && selection_matches(selection, runs, row)) {
      return true;
    }
  }
  return false;
}

static bool is_stored(const Table *runs) {
  return runs->row_count > 0 && table_text(runs, "status", 0)[0];
}

/* Stored results have no model to ask, so their columns must know a name that --set brings. */
static bool check_stored(const FigureAxis *axis, const Table *runs, Error *error) {
  for (size_t i = 0; is_stored(runs) && axis->place.line == 0 && i < axis->count; i++) {
    bool is_known = axis->quantity[i].label;
    for (size_t k = 0; !is_known && k < runs->columns.count; k++) {
      is_known = text_names(axis->quantity[i].name, runs->columns.items[k]->name);
    }
    if (!is_known) {
      return REFUSE(error, axis->place, "these results have no `%.60s`; runs.csv has their columns",
                    axis->quantity[i].name);
    }
  }
  return true;
}

static TextList stored_names(Arena *arena, const Table *runs) {
  Available stored = {0};
  for (size_t i = 0; i < runs->columns.count; i++) {
    add_name(arena, runs->columns.items[i]->name, &stored);
  }
  for (size_t row = 0; row < runs->row_count; row++) {
    add_name(arena, table_text(runs, "scheme", row), &stored);
  }
  return stored.names;
}

static bool check_stored_labels(const Wording *wording, const Table *runs, Error *error) {
  bool is_fine = true;
  for (size_t i = 0; is_fine && is_stored(runs) && i < wording->labels.count; i++) {
    if (wording->labels.items[i].place.line == 0) {
      Arena arena = {0};
      const TextList names = stored_names(&arena, runs);
      is_fine = wording_check_name(&arena, wording, &wording->labels.items[i], &names, error);
      arena_free(&arena);
    }
  }
  return is_fine;
}

bool presentation_check(const Presentation *presentation, const Table *planned_runs, Error *error) {
  const bool has_mesh = planned_runs->row_count > 0 && table_text(planned_runs, "mesh", 0)[0];
  if (presentation->export_frames > 0 && !has_mesh) {
    return REFUSE(error, presentation->export_place, "xdmf needs a model with a mesh");
  }
  for (size_t i = 0; i < presentation->figures.count; i++) {
    const Figure *const figure = &presentation->figures.items[i];
    if (figure->is_default) {
      continue;
    }
    if (!has_mesh && (figure_draws_meshes(figure) || figure->kind == FIGURE_MESH_CONVERGENCE)) {
      return REFUSE(error, figure->place,
                    "a figure of kind %s needs a model with a mesh; phase and trace suit any model",
                    figure_kind_name(figure->kind));
    }
    if (!check_stored(&figure->x, planned_runs, error) ||
        !check_stored(&figure->y, planned_runs, error)) {
      return false;
    }
    if (!selects_a_run(&figure->selection, planned_runs)) {
      return REFUSE(error, figure->place,
                    "this figure selects no run; `sweep plan` lists the runs of a study");
    }
  }
  return check_stored_labels(&presentation->wording, planned_runs, error);
}
