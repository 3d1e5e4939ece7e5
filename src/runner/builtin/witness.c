#include "runner/builtin/witness.h"

/* An order shows in any part of a field, so only about so many of its components are followed. */
enum { MOST_FOLLOWED = 64 };

/* A third of the default samples' intervals, so that those have found each of these energies. */
enum { ENERGY_INTERVALS = 333 };

/* A stride with no factor 2 or 3 meets every direction in turn. */
static size_t stride_for(size_t count) {
  size_t stride = (count + MOST_FOLLOWED - 1) / MOST_FOLLOWED;
  while (stride % 2 == 0 || stride % 3 == 0) {
    stride++;
  }
  return stride;
}

/* Where a model's judged components are in its state, and its quantities with theirs in a track. */
static size_t *witness_choose(Arena *arena, const Model *model, Quantities *quantities,
                              size_t *width) {
  const Quantities own = model_quantities(arena, model);
  *quantities =
      (Quantities){arena_copy(arena, own.items, own.count, sizeof(Quantity)), own.count, own.count};
  LIST(size_t) followed = {0};
  for (Quantity *quantity = quantities->items; quantity < quantities->items + own.count;
       quantity++) {
    const size_t first = followed.count, stride = stride_for(quantity->count);
    for (size_t i = 0; i < quantity->count; i += stride) {
      LIST_PUSH(arena, followed, quantity->first + i);
    }
    quantity->first = first;
    quantity->count = followed.count - first;
  }
  *width = followed.count;
  return followed.items;
}

static void keep_row(Witness *witness, double reached, double time) {
  double *const row = tracker_row(&witness->tracker, time);
  const size_t width = witness->lanes->width;
  for (size_t i = 0; i < witness->followed_count; i++) {
    const double *const component = witness->lanes->state + witness->followed[i] * width;
    for (size_t lane = 0; lane < width; lane++) {
      row[i * width + lane] = component[lane];
    }
  }
  const double steps = (double)witness->step_count;
  if (!witness->has_equal_steps) {
    witness->row_due = steps > 0 ? reached + 1 : witness->tracker.end_time;
    return;
  }
  while (witness->checkpoint < LAST_CHECKPOINT &&
         reached >= CHECKPOINTS[witness->checkpoint] * steps + TRACK_REACH) {
    witness->checkpoint++;
  }
  witness->row_due =
      fmax(reached + 1, floor(CHECKPOINTS[witness->checkpoint] * steps) - TRACK_REACH);
}

static void keep_energy(Witness *witness, double reached, double time) {
  Lanes *const lanes = witness->lanes;
  /* What a load puts in before it ceases is no drift. */
  const double unloaded = lanes->model->unloaded_from;
  const double start = unloaded < witness->tracker.end_time ? unloaded : 0;
  const double share_of_rest = (time - start) / (witness->tracker.end_time - start);
  lanes_find_energies(lanes, time);
  if (time >= start && lanes_have_energy(lanes)) {
    energy_bands_note_each(witness->energies, lanes->count, share_of_rest, lanes->energies,
                           lanes->energies + lanes->width);
  }
  const double steps = (double)witness->step_count;
  if (steps > 0 && steps <= ENERGY_INTERVALS) {
    witness->energy_due = reached + 1;
  }
  while (witness->energy_due <= reached) {
    const double share = (double)++witness->energy_mark / ENERGY_INTERVALS;
    witness->energy_due =
        steps > 0 ? floor(share * steps + 0.5) : share * witness->tracker.end_time;
  }
}

void witness_keep(Witness *witness, double reached, double time) {
  if (reached >= witness->row_due) {
    keep_row(witness, reached, time);
  }
  if (reached >= witness->energy_due) {
    keep_energy(witness, reached, time);
  }
  witness->due = witness->row_due < witness->energy_due ? witness->row_due : witness->energy_due;
}

Witness witness_create(Arena *arena, const Run *run, Lanes *lanes, uint64_t step_count) {
  const Model *const model = lanes->model;
  Witness witness = {arena,
                     lanes,
                     step_count,
                     run->clock.steps > 0,
                     .energy_due = model->lacks_energy ? INFINITY : 0,
                     .energies = NEW(arena, EnergyBands, lanes->count)};
  witness.followed = witness_choose(arena, model, &witness.quantities, &witness.followed_count);
  witness.tracker =
      tracker_create(arena, witness.followed_count * lanes->width, run->clock.end_time);
  if (lanes->lockstep) {
    witness.scales = lanes->lockstep->scales;
  } else {
    witness.scales = NEW(arena, double, model->mesh ? 2 : model_state_size(model));
    witness_measure(&witness);
  }
  witness_keep(&witness, 0, 0);
  return witness;
}

static void finish_quantities(const Witness *witness, size_t lane, Record *record) {
  const Model *const model = witness->lanes->model;
  const size_t width = witness->lanes->width, count = witness->quantities.count;
  Quantity *const quantities =
      arena_copy(witness->arena, witness->quantities.items, count, sizeof(Quantity));
  record->quantities = (Quantities){quantities, count, count};
  for (Quantity *quantity = quantities; quantity < quantities + count; quantity++) {
    const size_t *const followed = witness->followed + quantity->first;
    for (size_t k = 0; k < quantity->count; k++) {
      const size_t row = model->mesh ? followed[k] >= model->position_size : followed[k];
      quantity->scale = fmax(quantity->scale, witness->scales[row * width + lane]);
    }
    quantity->end =
        quantity->count == 1 ? witness->lanes->state[*followed * width + lane] : (double)NAN;
    double *const scale = quantity->role == QUANTITY_VELOCITY ? &record->outcome.velocity_scale
                                                              : &record->outcome.position_scale;
    *scale = fmax(*scale, quantity->scale);
  }
}

static Array lane_of_track(const Witness *witness, const double *rows, size_t lane) {
  const size_t count = CHECKPOINT_COUNT * witness->followed_count;
  double *const values = NEW(witness->arena, double, count);
  for (size_t i = 0; i < count; i++) {
    values[i] = rows[i * witness->lanes->width + lane];
  }
  return (Array){values, count};
}

void witness_finish(Witness *witness, Record *records) {
  tracker_end(&witness->tracker);
  for (size_t lane = 0; lane < witness->lanes->count; lane++) {
    Record *const record = &records[lane];
    record->outcome.energy = witness->energies[lane];
    record->arrays[ARRAY_TRACK] = lane_of_track(witness, witness->tracker.values, lane);
    record->arrays[ARRAY_TRACK_DOUBT] = lane_of_track(witness, witness->tracker.doubts, lane);
    finish_quantities(witness, lane, record);
  }
}
