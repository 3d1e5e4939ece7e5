#include "run/gauge.h"

#include "expression/expression.h"

Gauge gauge_create(Arena *arena, Stepper *stepper, Readings readings) {
  return (Gauge){stepper,
                 readings,
                 .values = NEW(arena, double, readings.count),
                 .energy_time = NAN,
                 .motion = motion_create(arena, stepper),
                 .rate = NEW(arena, double, stepper->state_size),
                 .measured = NEW(arena, double, stepper->model->quantities.count)};
}

Dial gauge_dial(Arena *arena, const Gauge *gauge, const bool *is_wanted) {
  const Readings readings = gauge->readings;
  bool *const is_needed = NEW(arena, bool, readings.count);
  for (size_t i = readings.count; i-- > 0;) {
    is_needed[i] |= !is_wanted || is_wanted[i];
    for (size_t k = 0; is_needed[i] && readings.items[i].expression && k < i; k++) {
      is_needed[k] |= expression_uses(readings.items[i].expression, k);
    }
  }
  Dial dial = {0};
  for (size_t i = 0; i < readings.count; i++) {
    if (is_needed[i]) {
      LIST_PUSH(arena, dial.readings, i);
      dial.sources |= 1U << readings.items[i].source;
    }
  }
  return dial;
}

static bool reads(const Dial *dial, Source source) {
  return dial->sources >> source & 1;
}

/* The equation's, which is not every scheme's own. */
static const double *find_acceleration(const Gauge *gauge, double time) {
  Stepper *const stepper = gauge->stepper;
  const Work work = stepper->work;
  motion_rate(gauge->motion, time, stepper->position, gauge->rate, NULL);
  stepper->work = work;
  return gauge->rate + stepper->model->position_size;
}

void gauge_read_energies(Gauge *gauge, double time) {
  double *const energies = gauge->energies;
  if (gauge->energy_time != time) {
    gauge->energy_time = time;
    energies[ENERGY_WHOLE] = stepper_energy(gauge->stepper, time, &energies[ENERGY_KINETIC]);
    energies[ENERGY_POTENTIAL] = energies[ENERGY_WHOLE] - energies[ENERGY_KINETIC];
  }
}

void gauge_read(Gauge *gauge, const Dial *dial, double time) {
  const Stepper *const stepper = gauge->stepper;
  const Model *const model = stepper->model;
  double rates[OBSERVABLE_COUNT];
  if (reads(dial, SOURCE_OBSERVABLE)) {
    model_observe(model, time, stepper->position, stepper->velocity, gauge->observables);
  }
  if (reads(dial, SOURCE_ENERGY)) {
    gauge_read_energies(gauge, time);
  }
  if (reads(dial, SOURCE_ACCELERATION) || reads(dial, SOURCE_MEASURE)) {
    const double *const acceleration = find_acceleration(gauge, time);
    model_observe(model, time, stepper->position, acceleration, rates);
    if (reads(dial, SOURCE_MEASURE)) {
      model->type->measure(model, time, stepper->position, stepper->velocity, acceleration,
                           stepper->ledger, stepper->scratch, gauge->measured);
    }
  }
  const double *const sources[SOURCE_EXPRESSION] = {[SOURCE_TIME] = &time,
                                                    [SOURCE_STATE] = stepper->position,
                                                    [SOURCE_MEASURE] = gauge->measured,
                                                    [SOURCE_OBSERVABLE] = gauge->observables,
                                                    [SOURCE_ENERGY] = gauge->energies,
                                                    [SOURCE_ACCELERATION] = rates};
  for (size_t i = 0; i < dial->readings.count; i++) {
    const size_t at = dial->readings.items[i];
    const Reading *const reading = &gauge->readings.items[at];
    gauge->values[at] = reading->expression
                            ? expression_evaluate(reading->expression, gauge->values)
                            : sources[reading->source][reading->index];
  }
}
