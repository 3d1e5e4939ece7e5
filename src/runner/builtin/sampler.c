#include "runner/builtin/sampler.h"

#include <string.h>

/* Of a state with more single numbers than this, only those that are drawn are sampled. */
enum { MOST_SAMPLED_UNASKED = 6 };

/* A look at an energy or a force costs about as much as an explicit step. So there are at most so
   many between two samples, and for the default figure one in so many steps. */
static const double MOST_DEAR_LOOKS = 100, LEAST_UNASKED_SPACING = 32;
static const unsigned DEAR_SOURCES =
    1U << SOURCE_ENERGY | 1U << SOURCE_ACCELERATION | 1U << SOURCE_MEASURE;

/* Of the end time: where an adaptive run's samples start on a logarithmic axis. */
static const double EARLIEST_SHARE = 1e-20;

static Marks create_marks(Arena *arena, uint64_t intervals, uint64_t step_count) {
  const uint64_t usable = step_count > 0 && step_count < intervals ? step_count : intervals;
  return (Marks){.intervals = usable,
                 .due = usable > 0 ? 0 : INFINITY,
                 .times = NEW(arena, double, usable + 1)};
}

static double due_at(const Sampler *sampler, const Marks *marks) {
  if (marks->mark > marks->intervals) {
    return INFINITY;
  }
  const double share = (double)marks->mark / (double)marks->intervals;
  return sampler->step_count > 0 ? floor(share * (double)sampler->step_count + 0.5)
                                 : share * sampler->end_time;
}

static void pass_marks(const Sampler *sampler, Marks *marks, double reached) {
  while (marks->due <= reached) {
    marks->mark++;
    marks->due = due_at(sampler, marks);
  }
}

/* The next sample is a fixed stretch or a fixed ratio on, whichever is nearer. The last one is left
   for the end. */
static void pass_log_marks(Sampler *sampler, double reached) {
  Marks *const marks = &sampler->samples;
  const double whole = sampler->step_count > 0 ? (double)sampler->step_count : sampler->end_time;
  const double first = sampler->step_count > 0 ? 1 : EARLIEST_SHARE * whole;
  const double share = 2 / ((double)marks->intervals - 2);
  marks->due =
      marks->kept >= marks->intervals
          ? INFINITY
          : fmax(first, fmin(reached + share * whole, reached * pow(whole / first, share)));
}

static inline void take_glance(Sampler *sampler, const Glance *glance, double time) {
  Lanes *const lanes = sampler->lanes;
  if (glance->needs_energies) {
    lanes_find_energies(lanes, time);
  }
  for (size_t lane = 0; glance->dial.readings.count > 0 && lane < lanes->count; lane++) {
    Gauge *const gauge = lanes_gauge(lanes, lane);
    gauge_read(gauge, &glance->dial, time);
    for (size_t i = 0; i < sampler->channels.count; i++) {
      const Channel *const channel = &sampler->channels.items[i];
      if (channel->gauged) {
        channel->gauged[lane] = gauge->values[channel->reading];
      }
    }
  }
}

/* False once the state has blown up so far that its energy is no longer a number. */
static bool read_sample(Sampler *sampler, double time) {
  const Lanes *const lanes = sampler->lanes;
  take_glance(sampler, &sampler->at_samples, time);
  return lanes->model->lacks_energy && !lanes->lockstep
             ? vector_is_finite(model_state_size(lanes->model), lanes->state)
             : lanes_have_energy(lanes);
}

static void keep_sample(Sampler *sampler, double time) {
  const size_t at = sampler->samples.kept++;
  sampler->samples.times[at] = time;
  for (size_t i = 0; i < sampler->strips.count; i++) {
    strip_keep(&sampler->strips.items[i], at);
  }
  for (size_t i = 0; i < sampler->channels.count; i++) {
    const Channel *const channel = &sampler->channels.items[i];
    if (channel->swings) {
      swings_end(channel->swings, sampler->strips.items[channel->strip].row);
    }
  }
}

static void look(Sampler *sampler, double time) {
  take_glance(sampler, &sampler->at_looks, time);
  for (size_t i = 0; i < sampler->channels.count; i++) {
    const Channel *const channel = &sampler->channels.items[i];
    if (channel->swings) {
      swings_note(channel->swings, time, sampler->strips.items[channel->strip].row);
    }
  }
  if (sampler->look_spacing > 1) {
    sampler->look_due = look_place(++sampler->look_count) * sampler->look_spacing;
  }
}

/* Of one lane. */
static size_t state_room(const Sampler *sampler) {
  return sampler->states.intervals > 0 ? sampler->states.intervals + 1 : 0;
}

static void keep_state(Sampler *sampler, double time) {
  const Model *const model = sampler->lanes->model;
  for (size_t lane = 0; lane < sampler->lanes->count; lane++) {
    const Stepper *const stepper = lanes_gauge(sampler->lanes, lane)->stepper;
    const size_t at = lane * state_room(sampler) + sampler->states.kept;
    memcpy(sampler->positions + at * model->position_size, stepper->position,
           model->position_size * sizeof(double));
    memcpy(sampler->velocities + at * model->size, stepper->velocity, model->size * sizeof(double));
  }
  sampler->states.times[sampler->states.kept++] = time;
}

static inline double earlier(double first, double second) {
  return first < second ? first : second;
}

void sampler_keep(Sampler *sampler, double reached, double time) {
  if (reached >= sampler->samples.due) {
    if (read_sample(sampler, time) || reached == 0) {
      keep_sample(sampler, time);
    }
    if (sampler->has_log_time) {
      pass_log_marks(sampler, reached);
    } else {
      pass_marks(sampler, &sampler->samples, reached);
    }
  } else if (reached >= sampler->look_due) {
    look(sampler, time);
  }
  if (reached >= sampler->states.due) {
    keep_state(sampler, time);
    pass_marks(sampler, &sampler->states, reached);
  }
  sampler->due = earlier(sampler->look_due, earlier(sampler->samples.due, sampler->states.due));
}

static void add_derived(Arena *arena, Readings readings, Quantities *quantities) {
  for (size_t i = 0; i < readings.count; i++) {
    if (readings.items[i].slot == OBSERVABLE_COUNT + quantities->count) {
      LIST_PUSH(arena, *quantities, (Quantity){readings.items[i].name, .role = QUANTITY_OBSERVED});
    }
  }
}

Quantities sampler_quantities(Arena *arena, const Run *run) {
  Quantities quantities = model_quantities(arena, &run->problem->model);
  quantities.items = arena_copy(arena, quantities.items, quantities.count, sizeof(Quantity));
  quantities.capacity = quantities.count;
  add_derived(arena, run_readings(arena, run), &quantities);
  return quantities;
}

static bool is_named(const Reading *reading, TextList names) {
  return text_is_among(reading->name, names.items, names.count);
}

static bool is_sampled(const Gauge *gauge, const Reading *reading, const Sampling *sampling) {
  if (reading->source != SOURCE_STATE) {
    return reading->source != SOURCE_TIME &&
           (reading->slot < OBSERVABLE_COUNT || is_named(reading, sampling->drawn));
  }
  for (size_t i = gauge->readings.count; gauge->readings.items[--i].source > SOURCE_MEASURE;) {
    if (text_equal(gauge->readings.items[i].name, reading->name)) {
      return false; /* it is the probe */
    }
  }
  return gauge->stepper->state_size <= MOST_SAMPLED_UNASKED || is_named(reading, sampling->drawn);
}

/* The row that the lanes have of a reading anyway, or NULL. */
static const double *own_row(const Lanes *lanes, const Reading *reading) {
  if (reading->source == SOURCE_ENERGY && reading->index != ENERGY_POTENTIAL) {
    return lanes->model->lacks_energy ? NULL : lanes->energies + reading->index * lanes->width;
  }
  const size_t component = reading->source == SOURCE_STATE ? reading->index
                           : reading->source == SOURCE_OBSERVABLE
                               ? model_component(lanes->model, (Observable)reading->index)
                               : SIZE_MAX;
  return component == SIZE_MAX ? NULL : lanes->state + component * lanes->width;
}

static void open_channel(Sampler *sampler, size_t reading, bool is_looked_at) {
  Arena *const arena = sampler->arena;
  const Lanes *const lanes = sampler->lanes;
  const double *row = own_row(lanes, &lanes->gauges->readings.items[reading]);
  Channel channel = {.reading = reading};
  if (!row) {
    row = channel.gauged = NEW(arena, double, lanes->width);
  }
  while (channel.strip < sampler->strips.count && sampler->strips.items[channel.strip].row != row) {
    channel.strip++;
  }
  if (channel.strip == sampler->strips.count) {
    LIST_PUSH(arena, sampler->strips,
              strip_create(arena, row, lanes->width, sampler->samples.intervals + 1));
  }
  if (is_looked_at) {
    channel.swings = NEW(arena, Swings, 1);
    *channel.swings = swings_create(arena, lanes->width);
  }
  LIST_PUSH(arena, sampler->channels, channel);
}

static Glance create_glance(const Sampler *sampler, bool is_look) {
  const Gauge *const gauge = sampler->lanes->gauges;
  bool *const is_gauged = NEW(sampler->arena, bool, gauge->readings.count);
  bool needs_energies = false;
  for (size_t i = 0; i < sampler->channels.count; i++) {
    const Channel *const channel = &sampler->channels.items[i];
    if (!is_look || channel->swings) {
      is_gauged[channel->reading] = channel->gauged != NULL;
      needs_energies |=
          !channel->gauged && gauge->readings.items[channel->reading].source == SOURCE_ENERGY;
    }
  }
  return (Glance){gauge_dial(sampler->arena, gauge, is_gauged), needs_energies};
}

/* What a figure traces is looked at after every step. Else only the energy is, and seldom, which is
   enough for the default figure to show a swing that the samples miss. */
static void open_channels(Sampler *sampler, const Sampling *sampling) {
  const Gauge *const gauge = sampler->lanes->gauges;
  const double stride = (double)sampler->step_count / (double)sampler->samples.intervals;
  const bool is_asked = sampling->traced.count > 0;
  sampler->look_due = INFINITY;
  for (size_t i = 0; i < gauge->readings.count; i++) {
    const Reading *const reading = &gauge->readings.items[i];
    if (is_sampled(gauge, reading, sampling)) {
      const bool is_looked_at = is_asked ? is_named(reading, sampling->traced)
                                         : reading->slot == OBSERVE_ENERGY && stride > 1;
      open_channel(sampler, i, is_looked_at);
      sampler->look_due = is_looked_at ? 0 : sampler->look_due;
    }
  }
  sampler->at_samples = create_glance(sampler, false);
  sampler->at_looks = create_glance(sampler, true);
  const bool is_dear =
      sampler->at_looks.needs_energies || sampler->at_looks.dial.sources & DEAR_SOURCES;
  sampler->look_spacing = !is_asked ? fmax(2 * stride, LEAST_UNASKED_SPACING)
                          : is_dear ? stride / MOST_DEAR_LOOKS
                                    : 1;
}

Sampler sampler_create(Arena *arena, const Run *run, Lanes *lanes, uint64_t step_count) {
  Sampler sampler = {
      .arena = arena,
      .lanes = lanes,
      .step_count = step_count,
      .end_time = run->clock.end_time,
      .samples = create_marks(arena, run->samples > 0 ? run->samples - 1 : 0, step_count),
      .states = create_marks(arena, run->state_intervals, step_count),
  };
  const size_t state_count = lanes->count * state_room(&sampler);
  sampler.positions = NEW(arena, double, state_count * lanes->model->position_size);
  sampler.velocities = NEW(arena, double, state_count * lanes->model->size);
  const Sampling sampling = run_sampling(run);
  sampler.has_log_time = sampling.has_log_time && sampler.samples.intervals > 2;
  open_channels(&sampler, &sampling);
  sampler_keep(&sampler, 0, 0);
  return sampler;
}

static void finish_readings(Arena *arena, const Gauge *gauge, Record *record) {
  const Readings readings = gauge->readings;
  add_derived(arena, readings, &record->quantities);
  for (size_t i = 0; i < OBSERVABLE_COUNT; i++) {
    record->outcome.end[i] = NAN;
  }
  for (size_t i = 1; i < readings.count; i++) {
    const size_t slot = readings.items[i].slot;
    *(slot < OBSERVABLE_COUNT ? &record->outcome.end[slot]
                              : &record->quantities.items[slot - OBSERVABLE_COUNT].end) =
        isfinite(gauge->values[i]) ? gauge->values[i] : NAN;
  }
}

static void finish_arrays(const Sampler *sampler, size_t lane, Record *record) {
  const Gauge *const gauge = &sampler->lanes->gauges[lane];
  Array *const arrays = record->arrays;
  Extremes extremes = {0};
  for (size_t i = 0; i < sampler->channels.count; i++) {
    const Channel *const channel = &sampler->channels.items[i];
    const size_t slot = gauge->readings.items[channel->reading].slot;
    *(slot < OBSERVABLE_COUNT ? &arrays[ARRAY_SAMPLES + slot]
                              : &record->quantities.items[slot - OBSERVABLE_COUNT].samples) =
        strip_samples(&sampler->strips.items[channel->strip], lane, sampler->samples.kept);
    if (channel->swings) {
      swings_collect(sampler->arena, channel->swings, lane, slot, &extremes);
    }
  }
  const size_t positions = sampler->lanes->model->position_size, size = sampler->lanes->model->size;
  const size_t first = lane * state_room(sampler), count = sampler->states.kept;
  arrays[ARRAY_POSITION] = (Array){gauge->stepper->position, positions};
  arrays[ARRAY_VELOCITY] = (Array){gauge->stepper->velocity, size};
  arrays[ARRAY_STATE_TIME] = (Array){sampler->states.times, count};
  arrays[ARRAY_STATE_POSITION] = (Array){sampler->positions + first * positions, count * positions};
  arrays[ARRAY_STATE_VELOCITY] = (Array){sampler->velocities + first * size, count * size};
  arrays[ARRAY_SAMPLE_TIME] = (Array){sampler->samples.times, sampler->samples.kept};
  arrays[ARRAY_EXTREMES] = extremes_array(extremes);
}

void sampler_finish(Sampler *sampler, double time, Record *records) {
  const Marks *const samples = &sampler->samples;
  const bool is_kept = samples->kept > 0 && samples->times[samples->kept - 1] == time;
  if (!is_kept && samples->kept <= samples->intervals && read_sample(sampler, time)) {
    keep_sample(sampler, time);
  }
  for (size_t i = 0; i < sampler->strips.count && samples->kept > 0; i++) {
    strip_flush(&sampler->strips.items[i], samples->kept - 1);
  }
  const Dial everything = gauge_dial(sampler->arena, sampler->lanes->gauges, NULL);
  for (size_t lane = 0; lane < sampler->lanes->count; lane++) {
    Gauge *const gauge = lanes_gauge(sampler->lanes, lane);
    gauge_read(gauge, &everything, time);
    finish_readings(sampler->arena, gauge, &records[lane]);
    finish_arrays(sampler, lane, &records[lane]);
  }
}
