#include "runner/command/transcribe.h"

#include "runner/command/arrange.h"
#include "runner/command/form.h"

#include <string.h>

/* Of a table with more columns than this, only those that are drawn keep their samples. */
enum { MOST_SAMPLED_UNASKED = 16 };

typedef struct {
  Arena *arena, *scratch;
  const Run *run;
  const Model *model; /* NULL unless the columns are its state */
  Joined joined;
  Parts parts;
  Array times; /* of the samples */
  Extremes extremes;
  Record record;
} Transcript;

static const double *end_of(const Origin *origin) {
  return origin->series->frame + origin->column * origin->series->node_count;
}

static bool keeps_same_times(const Picker *picker, Array times) {
  return times.count > 0 && picker->times.count == times.count &&
         memcmp(picker->times.items, times.values, times.count * sizeof(double)) == 0;
}

static Array samples_of(const Transcript *transcript, Arena *arena, const Origin *origin) {
  const Picker *const picker = &origin->series->samples;
  if (origin->column >= picker->width || !keeps_same_times(picker, transcript->times)) {
    return (Array){0};
  }
  double *const values = NEW(arena, double, picker->times.count);
  for (size_t i = 0; i < picker->times.count; i++) {
    values[i] = picker->values.items[i * picker->width + origin->column];
  }
  return (Array){values, picker->times.count};
}

static size_t components_of(const Origin *origin) {
  const ColumnRole role = origin_column(origin)->role;
  return role == ROLE_WORK ? 0 : role == ROLE_ERROR ? 1 : origin->series->followed;
}

/* The last row's digits speak for a single number; a field has no one last number. */
static void add_digits(const Origin *origin, Quantity *quantity, Outcome *outcome) {
  const PrintedColumn *const column = origin_column(origin);
  const RowSeries *const series = origin->series;
  const double resolution = column_resolution(column, &series->digits);
  quantity->scale = fmax(quantity->scale, column_scale(column));
  quantity->resolution = fmax(quantity->resolution, resolution);
  const double at_end = series_has_nodes(series)
                            ? resolution
                            : column_resolution_at(column, &series->digits, &column->last);
  outcome->printed_resolution = fmax(outcome->printed_resolution, at_end + series->end_doubt);
  if (quantity->role != QUANTITY_VELOCITY) {
    outcome->position_resolution = fmax(outcome->position_resolution, at_end + series->end_doubt);
  }
}

/* Those that every runner counts have their own place in the outcome. */
static bool keep_count(Transcript *transcript, const Columns *columns, const Part *part) {
  Outcome *const outcome = &transcript->record.outcome;
  const double value = *end_of(part->origins);
  const uint64_t count = value > 0 && value < 0x1p63 ? (uint64_t)value : 0;
  uint64_t *const own = text_names(part->name, "force_evaluations") ? &outcome->force_evaluations
                        : text_names(part->name, "factorizations")  ? &outcome->factorizations
                        : text_names(part->name, "iterations")      ? &outcome->iterations
                                                                    : NULL;
  if (own) {
    *own = count;
  } else if (outcome->force_evaluations == 0 && columns->named[ROLE_WORK] &&
             name_has_stem(part->name, columns->named[ROLE_WORK])) {
    outcome->force_evaluations = count;
  }
  return own;
}

/* The energy's are kept unasked, as a built-in scheme's are. */
static void keep_extremes(Transcript *transcript, const Origin *origin, const char *name,
                          size_t slot) {
  const TextList traced = run_sampling(transcript->run).traced;
  const Picker *const picker = &origin->series->samples;
  const bool is_wanted = slot == OBSERVE_ENERGY || text_is_among(name, traced.items, traced.count);
  if (is_wanted && origin->column < picker->swings.count) {
    swings_collect(transcript->arena, &picker->swings, origin->column, slot, &transcript->extremes);
  }
}

static bool is_drawn(const Transcript *transcript, const char *name) {
  const Sampling sampling = run_sampling(transcript->run);
  return transcript->parts.count <= MOST_SAMPLED_UNASKED || sampling.observed.count > 0 ||
         text_is_among(name, sampling.drawn.items, sampling.drawn.count);
}

static size_t keep_quantities(Transcript *transcript, const Columns *columns) {
  Record *const record = &transcript->record;
  size_t width = 0;
  for (size_t i = 0; i < transcript->parts.count; i++) {
    const Part *const part = &transcript->parts.items[i];
    if (part->role == QUANTITY_WORK && keep_count(transcript, columns, part)) {
      continue;
    }
    Quantity quantity = {text_duplicate(transcript->arena, part->name), part->role, width,
                         .end = NAN};
    for (size_t k = 0; k < part->count && part->role != QUANTITY_WORK; k++) {
      quantity.count += components_of(&part->origins[k]);
      add_digits(&part->origins[k], &quantity, &record->outcome);
    }
    if (part->count == 1 && part->origins->series->node_count == 1) {
      quantity.end = *end_of(part->origins);
      if (is_drawn(transcript, part->name)) {
        quantity.samples = samples_of(transcript, transcript->arena, part->origins);
        keep_extremes(transcript, part->origins, part->name,
                      OBSERVABLE_COUNT + record->quantities.count);
      }
    }
    double *const scale = part->role == QUANTITY_VELOCITY ? &record->outcome.velocity_scale
                                                          : &record->outcome.position_scale;
    *scale = fmax(*scale, quantity.scale);
    width += quantity.count;
    LIST_PUSH(transcript->arena, record->quantities, quantity);
  }
  return width;
}

/* Of the first quantity that is an error, as the ladder's `error` is. */
static void keep_own_error(Transcript *transcript) {
  const Part *part = transcript->parts.items, *const end = part + transcript->parts.count;
  while (part < end && part->role != QUANTITY_ERROR) {
    part++;
  }
  const Sampling sampling = run_sampling(transcript->run);
  if (part == end || !sampling_draws_error(&sampling)) {
    return;
  }
  const RowSeries *const series = part->origins->series;
  const Picker *const picker = &series->samples;
  const size_t count =
      series->node_count == 1 && picker->width == series->width ? picker->times.count : 0;
  double *const pairs = NEW(transcript->arena, double, 2 * count);
  for (size_t i = 0; i < count; i++) {
    pairs[2 * i] = picker->times.items[i];
    pairs[2 * i + 1] = fabs(series_error_at(
        series, part->origins->column, picker->values.items + i * picker->width, pairs[2 * i]));
  }
  transcript->record.arrays[ARRAY_OWN_ERROR] = (Array){pairs, 2 * count};
}

static void keep_track(Transcript *transcript, size_t width) {
  double *const values = NEW(transcript->arena, double, CHECKPOINT_COUNT *width);
  double *const doubts = NEW(transcript->arena, double, CHECKPOINT_COUNT *width);
  size_t to = 0;
  for (size_t checkpoint = 0; checkpoint < CHECKPOINT_COUNT; checkpoint++) {
    for (size_t i = 0; i < transcript->parts.count; i++) {
      const Part *const part = &transcript->parts.items[i];
      for (const Origin *origin = part->origins; origin < part->origins + part->count; origin++) {
        const RowSeries *const series = origin->series;
        const size_t from = checkpoint * series->tracker.width + origin->column * series->followed;
        for (size_t k = 0; k < components_of(origin); k++, to++) {
          values[to] = series->tracker.values[from + k];
          doubts[to] = series->tracker.doubts[from + k];
        }
      }
    }
  }
  transcript->record.arrays[ARRAY_TRACK] = (Array){values, to};
  transcript->record.arrays[ARRAY_TRACK_DOUBT] = (Array){doubts, to};
}

/* The positions or the velocities, at the end or at each kept time. */
static Array gather_state(const Transcript *transcript, QuantityRole role, const Array *times) {
  LIST(double) values = {0};
  for (size_t at = 0; at < (times ? times->count : 1); at++) {
    for (size_t i = 0; i < transcript->parts.count; i++) {
      const Part *const part = &transcript->parts.items[i];
      for (size_t k = 0; part->is_of_state && part->role == role && k < part->count; k++) {
        const RowSeries *const series = part->origins[k].series;
        const double *const frame =
            times ? series->states.values.items + at * series->states.width : series->frame;
        for (size_t node = 0; node < series->node_count; node++) {
          LIST_PUSH(transcript->arena, values,
                    frame[part->origins[k].column * series->node_count + node]);
        }
      }
    }
  }
  return (Array){values.items, values.count};
}

static void keep_states(Transcript *transcript) {
  Array *const arrays = transcript->record.arrays;
  arrays[ARRAY_POSITION] = gather_state(transcript, QUANTITY_POSITION, NULL);
  arrays[ARRAY_VELOCITY] = gather_state(transcript, QUANTITY_VELOCITY, NULL);
  const Picker *const states = &transcript->joined.main->states;
  const Array times = {states->times.items, states->times.count};
  const Origin *const origins = transcript->joined.origins.items;
  for (size_t i = 0; i < transcript->joined.origins.count; i++) {
    if (origin_column(&origins[i])->role <= ROLE_VELOCITY &&
        !keeps_same_times(&origins[i].series->states, times)) {
      return;
    }
  }
  arrays[ARRAY_STATE_TIME] = (Array){
      arena_copy(transcript->arena, times.values, times.count, sizeof(double)), times.count};
  arrays[ARRAY_STATE_POSITION] = gather_state(transcript, QUANTITY_POSITION, &times);
  arrays[ARRAY_STATE_VELOCITY] = gather_state(transcript, QUANTITY_VELOCITY, &times);
}

static void keep_observable(Transcript *transcript, Observable observable, const Origin *origin) {
  transcript->record.outcome.end[observable] = *end_of(origin);
  transcript->record.arrays[ARRAY_SAMPLES + observable] =
      samples_of(transcript, transcript->arena, origin);
  keep_extremes(transcript, origin, OBSERVABLE_NAMES[observable], observable);
}

/* The probe is the first three positions and velocities, as they are printed. A place that is left
   over goes to the column of its name. */
static void observe_columns(Transcript *transcript) {
  Observable next[] = {[ROLE_POSITION] = OBSERVE_X, [ROLE_VELOCITY] = OBSERVE_VX};
  const Observable last[] = {[ROLE_POSITION] = OBSERVE_Z, [ROLE_VELOCITY] = OBSERVE_VZ};
  for (size_t i = 0; i < transcript->joined.origins.count; i++) {
    const Origin *const origin = &transcript->joined.origins.items[i];
    const PrintedColumn *const column = origin_column(origin);
    const ColumnRole role = column->exact ? column_role_by_name(column->name) : column->role;
    if (column->role == ROLE_ENERGY) {
      keep_observable(transcript, OBSERVE_ENERGY, origin);
      transcript->record.outcome.energy = origin->series->energy;
    } else if (role <= ROLE_VELOCITY && next[role] <= last[role] &&
               origin->series->node_count == 1) {
      keep_observable(transcript, next[role]++, origin);
    }
  }
  for (size_t i = 0; i < transcript->joined.origins.count; i++) {
    const Origin *const origin = &transcript->joined.origins.items[i];
    for (Observable slot = OBSERVE_X; slot <= OBSERVE_VZ; slot++) {
      if (slot >= next[slot < OBSERVE_VX ? ROLE_POSITION : ROLE_VELOCITY] &&
          origin_column(origin)->role <= ROLE_ERROR && origin->series->node_count == 1 &&
          text_equal(origin_column(origin)->name, OBSERVABLE_NAMES[slot])) {
        keep_observable(transcript, slot, origin);
      }
    }
  }
}

/* Writes the observables of a state, which has NaN for what was not printed. */
static void observe_state(Transcript *transcript, double time, const double *state, double *scratch,
                          double *values) {
  const Model *const model = transcript->model;
  const double *const velocity = state + model->position_size;
  model_observe(model, time, state, velocity, values);
  double kinetic = NAN;
  if (!model->lacks_energy) {
    values[OBSERVE_ENERGY] = model_energy(model, time, state, velocity, scratch, &kinetic);
  }
  if (isfinite(values[OBSERVE_ENERGY])) {
    energy_bands_note(&transcript->record.outcome.energy, time / transcript->run->clock.end_time,
                      values[OBSERVE_ENERGY], kinetic);
  }
}

/* Each sample's state, and then the end's. */
static double *gather_model_states(const Transcript *transcript) {
  const size_t size = model_state_size(transcript->model), count = transcript->times.count;
  double *const states = NEW(transcript->scratch, double, (count + 1) * size);
  for (size_t i = 0; i < (count + 1) * size; i++) {
    states[i] = NAN;
  }
  for (size_t i = 0; i < transcript->parts.count; i++) {
    const Part *const part = &transcript->parts.items[i];
    for (size_t k = 0; part->is_of_state && k < part->count; k++) {
      const Array samples = samples_of(transcript, transcript->scratch, &part->origins[k]);
      for (size_t at = 0; at < samples.count; at++) {
        states[at * size + part->first + k] = samples.values[at];
      }
      states[count * size + part->first + k] = *end_of(&part->origins[k]);
    }
  }
  return states;
}

/* The probe, the momenta and the energy are the model's own, as they are for a built-in scheme. */
static void observe_model(Transcript *transcript) {
  const Model *const model = transcript->model;
  Record *const record = &transcript->record;
  const size_t size = model_state_size(model), count = transcript->times.count;
  const double *const states = gather_model_states(transcript);
  double *const scratch = NEW(transcript->scratch, double, model->scratch_size);
  double *const values = NEW(transcript->scratch, double, count *OBSERVABLE_COUNT);
  for (size_t at = 0; at < count; at++) {
    observe_state(transcript, transcript->times.values[at], states + at * size, scratch,
                  values + at * OBSERVABLE_COUNT);
  }
  const EnergyBands bands = record->outcome.energy;
  observe_state(transcript, transcript->run->clock.end_time, states + count * size, scratch,
                record->outcome.end);
  record->outcome.energy = bands;
  for (size_t i = 0; count > 0 && i < OBSERVABLE_COUNT; i++) {
    if (!isnan(values[i])) {
      double *const samples = NEW(transcript->arena, double, count);
      for (size_t at = 0; at < count; at++) {
        samples[at] = values[at * OBSERVABLE_COUNT + i];
      }
      record->arrays[ARRAY_SAMPLES + i] = (Array){samples, count};
    }
  }
}

static const char *arrange(Transcript *transcript) {
  if (transcript->model) {
    return arrange_for_model(transcript->scratch, &transcript->joined, transcript->model,
                             &transcript->parts);
  }
  transcript->parts = arrange_as_printed(transcript->scratch, &transcript->joined);
  return transcript->parts.count > 0 && transcript->parts.items[0].role != QUANTITY_WORK
             ? NULL
             : "the table has nothing to judge, only times, energies and counts; print the state";
}

static void keep_parts(Transcript *transcript, const Columns *columns) {
  const RowSeries *const main = transcript->joined.main;
  /* A lone row says nothing of the way there. */
  if (main->frame_count > 1) {
    transcript->times = (Array){arena_copy(transcript->arena, main->samples.times.items,
                                           main->samples.times.count, sizeof(double)),
                                main->samples.times.count};
  }
  transcript->record.arrays[ARRAY_SAMPLE_TIME] = transcript->times;
  keep_track(transcript, keep_quantities(transcript, columns));
  keep_states(transcript);
  keep_own_error(transcript);
  (transcript->model ? observe_model : observe_columns)(transcript);
  transcript->record.arrays[ARRAY_EXTREMES] = extremes_array(transcript->extremes);
}

static void conclude(Transcript *transcript, const char *failure) {
  const Clock *const clock = &transcript->run->clock;
  const Joined *const joined = &transcript->joined;
  const RowSeries *const last = joined->diverged ? joined->diverged : joined->main;
  Record *const record = &transcript->record;
  Outcome *const outcome = &record->outcome;
  const bool is_ok = !failure && !joined->diverged;
  outcome->status = is_ok ? STATUS_OK : failure ? STATUS_FAILED : STATUS_DIVERGED;
  outcome->time = !last ? NAN : is_ok && series_has_time(last) ? last->frame_time : last->time;
  const double share = is_ok ? 1 : fmin(fmax(0, outcome->time / clock->end_time), 2);
  outcome->steps = (uint64_t)round(share * (double)command_steps(clock));
  outcome->dt = clock->dt > 0 ? clock->dt : (double)NAN;
  if (clock->policy == CLOCK_ADAPTIVE && joined->step_count > 0 && joined->step_count < 0x1p63) {
    outcome->steps = (uint64_t)joined->step_count;
    outcome->dt = outcome->time / joined->step_count;
  }
  outcome->wall_time = NAN;
  record->message =
      is_ok     ? text_join(transcript->arena, joined->remarks.items, joined->remarks.count, "; ")
      : failure ? text_duplicate(transcript->arena, failure)
      : isnan(outcome->time)
          ? "the printed state is not finite"
          : text_format(transcript->arena, "the printed state is not finite at t = %g",
                        outcome->time);
}

Record transcribe(Arena *arena, Arena *scratch, const Run *run, const Columns *columns,
                  SeriesList tables, const char *failure) {
  const Model *const model = run->problem ? &run->problem->model : NULL;
  Transcript transcript = {arena, scratch, run, model && model->position_size > 0 ? model : NULL,
                           .joined = join_tables(scratch, columns, tables)};
  for (size_t i = 0; i < OBSERVABLE_COUNT; i++) {
    transcript.record.outcome.end[i] = NAN;
  }
  failure = failure ? failure : transcript.joined.failure;
  if (!failure && transcript.joined.main) {
    failure = arrange(&transcript);
    if (!failure) {
      keep_parts(&transcript, columns);
    }
  }
  conclude(&transcript, failure);
  return transcript.record;
}
