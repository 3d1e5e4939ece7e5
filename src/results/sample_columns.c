#include "results/sample_columns.h"

#include "results/error_over_time.h"
#include "run/extremes.h"
#include "run/gauge.h"

/* The exact solution is looked at so often from one sample to the next. */
enum { EXACT_INTERVALS = 1000, EXACT_LOOKS = 16 };

static void put_cell(Arena *arena, Table *runs, size_t row, const char *kind, const char *name,
                     Array array) {
  if (array.count == 0) {
    return;
  }
  Column *const column =
      table_column(arena, runs, text_format(arena, "%s_%s", kind, name), COLUMN_ARRAYS);
  if (column->arrays && column->arrays[row].count == 0) {
    column->arrays[row] = array;
  }
}

/* A quantity that is drawn gets its samples even where another column has its name. */
static void put_named(Arena *arena, const Record *record, TextList drawn, Table *runs, size_t row) {
  for (size_t slot = 0; slot < OBSERVABLE_COUNT + record->quantities.count; slot++) {
    const Quantity *const own =
        slot < OBSERVABLE_COUNT ? NULL : &record->quantities.items[slot - OBSERVABLE_COUNT];
    const char *const name = own ? own->name : OBSERVABLE_NAMES[slot];
    if (own && text_is_among(name, drawn.items, drawn.count)) {
      put_cell(arena, runs, row, "sample", name, own->samples);
    }
    if (record->arrays[ARRAY_EXTREMES].count > 0 && (!own || own->samples.count > 0)) {
      put_cell(arena, runs, row, "extremes", name, extremes_of(arena, record, slot));
    }
  }
}

/* The readings of the exact solution. */
typedef struct {
  Stepper stepper; /* which only holds its state */
  Gauge gauge;
  Dial dial;
  double *times, *samples; /* the second has each reading's, one after another */
  Swings swings;
} ExactCurves;

static void open_exact(Arena *arena, const Problem *problem, const Sampling *sampling,
                       ExactCurves *curves) {
  const Model *const model = &problem->model;
  double *const state = NEW(arena, double, model_state_size(model));
  curves->stepper = (Stepper){.model = model,
                              .position = state,
                              .velocity = state + model->position_size,
                              .state_size = model_state_size(model),
                              .potential = NAN,
                              .scratch = NEW(arena, double, model->scratch_size),
                              .ledger = NEW(arena, double, model->ledger_size)};
  Readings readings = readings_of_model(arena, model, &problem->settings.scope);
  Error checked_with_the_study;
  readings_add_observed(arena, sampling, &problem->settings.scope, &readings,
                        &checked_with_the_study);
  bool *const is_drawn = NEW(arena, bool, readings.count);
  for (size_t i = 1; i < readings.count; i++) {
    is_drawn[i] =
        text_is_among(readings.items[i].name, sampling->drawn.items, sampling->drawn.count);
  }
  curves->gauge = gauge_create(arena, &curves->stepper, readings);
  curves->dial = gauge_dial(arena, &curves->gauge, is_drawn);
  const size_t count = curves->dial.readings.count;
  curves->times = NEW(arena, double, EXACT_INTERVALS + 1);
  curves->samples = NEW(arena, double, count *(EXACT_INTERVALS + 1));
  curves->swings = swings_create(arena, count);
}

static void put_exact(Arena *arena, const Problem *problem, const Sampling *sampling, Table *runs,
                      size_t row) {
  ExactCurves curves;
  open_exact(arena, problem, sampling, &curves);
  const size_t count = curves.dial.readings.count;
  double *const values = NEW(arena, double, count);
  for (uint64_t look = 0; look <= (uint64_t)EXACT_INTERVALS * EXACT_LOOKS; look++) {
    const bool is_sample = look % EXACT_LOOKS == 0;
    const double time = problem->end_time * (is_sample ? (double)look : look_place(look)) /
                        (EXACT_INTERVALS * EXACT_LOOKS);
    problem->model.type->exact(&problem->model, time, curves.stepper.position,
                               curves.stepper.velocity);
    gauge_read(&curves.gauge, &curves.dial, time);
    for (size_t k = 0; k < count; k++) {
      values[k] = curves.gauge.values[curves.dial.readings.items[k]];
      if (is_sample) {
        curves.samples[k * (EXACT_INTERVALS + 1) + look / EXACT_LOOKS] = values[k];
      }
    }
    if (is_sample) {
      curves.times[look / EXACT_LOOKS] = time;
      swings_end(&curves.swings, values);
    } else {
      swings_note(&curves.swings, time, values);
    }
  }
  put_cell(arena, runs, row, "exact_sample", "time", (Array){curves.times, EXACT_INTERVALS + 1});
  for (size_t k = 0; k < count; k++) {
    const char *const name = curves.gauge.readings.items[curves.dial.readings.items[k]].name;
    put_cell(arena, runs, row, "exact_sample", name,
             (Array){curves.samples + k * (EXACT_INTERVALS + 1), EXACT_INTERVALS + 1});
    const Record record = {.arrays[ARRAY_EXTREMES] = extremes_array(curves.swings.extremes[k])};
    put_cell(arena, runs, row, "exact_extremes", name, extremes_of(arena, &record, 0));
  }
}

static const Record *reference_of(const Case *subject) {
  const Attempt *const chosen = subject->truth == TRUTH_RUN ? reference_chosen(subject) : NULL;
  return chosen ? chosen->job.record : NULL;
}

static Hash hash_of_address(const void *address) {
  return hash_bytes((Hash){0}, (const void *)&address, sizeof address);
}

/* The exact curves of a problem stand in the row of its first run. */
static void put_references(Arena *arena, const Study *study, const Sampled *rows, Table *runs) {
  Arena scratch = {0};
  HashIndex row_of = {0};
  for (size_t row = 0; row < runs->row_count; row++) {
    if (!rows[row].subject) {
      hash_index_add(&scratch, &row_of, hash_of_address(rows[row].job->record), row);
    }
  }
  for (size_t row = 0; row < runs->row_count; row++) {
    const Case *const subject = rows[row].job->record ? rows[row].subject : NULL;
    if (subject && reference_of(subject)) {
      const size_t found = hash_index_find(&row_of, hash_of_address(reference_of(subject)));
      table_column(arena, runs, "reference_row", COLUMN_NUMBERS)->numbers[row] =
          found == HASH_ABSENT ? NAN : (double)found;
    } else if (subject && subject->truth == TRUTH_EXACT &&
               study->presentation.sampling.shows_reference) {
      const Problem *const problem = rows[row].job->run.problem;
      const size_t first = hash_index_add(&scratch, &row_of, hash_of_address(problem), row);
      table_column(arena, runs, "exact_row", COLUMN_NUMBERS)->numbers[row] = (double)first;
      if (first == row) {
        put_exact(arena, problem, &study->presentation.sampling, runs, row);
      }
    }
  }
  arena_free(&scratch);
}

void sample_columns_add(Arena *arena, const Study *study, const Sampled *rows, Table *runs) {
  const Sampling *const sampling = &study->presentation.sampling;
  for (size_t row = 0; row < runs->row_count; row++) {
    const Record *const record = rows[row].job->record;
    Case *const subject = rows[row].subject;
    if (record) {
      put_named(arena, record, sampling->drawn, runs, row);
    }
    if (record && subject && sampling_draws_error(sampling) &&
        (subject->truth == TRUTH_EXACT || reference_of(subject))) {
      put_cell(arena, runs, row, "error", "over_time",
               error_over_time(arena, &subject->ruler, record, reference_of(subject)));
    } else if (record && record->arrays[ARRAY_OWN_ERROR].count > 0) {
      put_cell(arena, runs, row, "error", "over_time", record->arrays[ARRAY_OWN_ERROR]);
    }
  }
  put_references(arena, study, rows, runs);
}
