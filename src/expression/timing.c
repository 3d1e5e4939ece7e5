/* A pulse can be far shorter than any even grid of times. But it is built from parts that are not:
   t - t0 passes through zero at the pulse, however that is then squared, compared or scaled. So the
   grid is made finer around the zeros of each part, from the innermost out. */
#include "expression/timing.h"

#include "expression/terms.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* Around a zero, the grid gains times at distances that shrink fourfold, down to 1e-12 of the
   whole. Past MOST_ZEROS in one part, they are those of a wave, which is alike at each. */
enum { EVEN_TIMES = 256, NEIGHBOURS = 16, MOST_ZEROS = 8, BISECTIONS = 52 };

/* Terms that may be evaluated in all: a few hundredths of a second. */
static const double BUDGET = 4e6;

/* A peak under this share of the load's size may be rounding. */
static const double SMALLEST_PEAK = 1e-10;

/* A load jumps if it changes by the first share of its size within the second of the whole time. */
static const double SMALLEST_JUMP = 1e-4, INSTANT = 1e-11;

/* Steps that miss a kink by this share of the whole time are at it; and no grid is longer. */
static const double SAME_TIME = 1e-13, LONGEST_GRID = 1e6;

typedef struct {
  Arena *arena;
  const Expression *expression;
  double *variables;
  size_t time; /* its position among them */
  double end_time, work;
  bool skipped_zeros;
  LIST(double) times;
  Timing *timing;
} Search;

/* The terms from `first` up to `end` are an expression of their own. */
typedef struct {
  size_t first, end;
  bool has_time, has_state;
} Part;

static double value_of(Search *search, Part part, double time) {
  const Expression alone = {
      {search->expression->terms.items + part.first, part.end - part.first, 0}};
  search->variables[search->time] = time;
  search->work += (double)alone.terms.count;
  return expression_evaluate(&alone, search->variables);
}

/* A part, less another that may be empty. It changes its level at a zero, or at each of its steps.
 */
typedef struct {
  Part part, less;
  Kink kink;
} Signal;

static double level_of(Search *search, const Signal *signal, double time) {
  const double value = value_of(search, signal->part, time) - value_of(search, signal->less, time);
  return signal->kink == KINK_AT_EACH_STEP ? value : value > 0;
}

static int by_rising_value(const void *first, const void *second) {
  const double a = *(const double *)first, b = *(const double *)second;
  return (a > b) - (a < b);
}

/* Takes in the denominator of the time's share of the whole, by its continued fraction. */
static void add_to_grid(Timing *timing, double share) {
  const double scaled = share * timing->grid;
  double rest = scaled, denominator = 1, earlier = 0;
  while (fabs(scaled * denominator - round(scaled * denominator)) >
         SAME_TIME * timing->grid * denominator) {
    rest = 1 / (rest - floor(rest));
    const double next = floor(rest) * denominator + earlier;
    earlier = denominator;
    denominator = next;
    if (!(denominator * timing->grid <= LONGEST_GRID)) {
      return;
    }
  }
  timing->grid *= denominator;
}

static void add_zero(Search *search, const Signal *signal, double before, double after) {
  const double level = level_of(search, signal, before);
  for (int i = 0; i < BISECTIONS; i++) {
    const double middle = (before + after) / 2;
    *(level_of(search, signal, middle) == level ? &before : &after) = middle;
  }
  if (signal->kink != KINK_NONE && !signal->part.has_state && !signal->less.has_state) {
    add_to_grid(search->timing, after / search->end_time);
  }
  for (int i = 0; i < 2 * NEIGHBOURS; i++) {
    const double time =
        after + ldexp(i % 2 ? 1 : -1, -2 * (i / 2) - 1) * search->end_time / EVEN_TIMES;
    if (time > 0 && time < search->end_time) {
      LIST_PUSH(search->arena, search->times, time);
    }
  }
}

static void add_zeros(Search *search, Signal signal) {
  const size_t count = search->times.count;
  double level = NAN;
  size_t i = 0;
  for (size_t found = 0; i < count && found < MOST_ZEROS && search->work < BUDGET; i++) {
    const double next = level_of(search, &signal, search->times.items[i]);
    if (i > 0 && next != level) {
      add_zero(search, &signal, search->times.items[i - 1], search->times.items[i]);
      found++;
    }
    level = next;
  }
  search->skipped_zeros |= i < count;
  if (search->times.count > count) {
    qsort(search->times.items, search->times.count, sizeof(double), by_rising_value);
  }
}

/* Only a difference, a function or a kink makes a zero that its operands do not have. */
static void search_part(Search *search, Operation operation, Part whole, Part first, Part second) {
  const Kink kink = OPERATIONS[operation].kink;
  if (kink == KINK_AT_EACH_STEP) {
    add_zeros(search, (Signal){whole, .kink = kink});
  } else if (kink != KINK_NONE) {
    add_zeros(search, (Signal){first, second, kink});
  } else if (operation <= OP_SUBTRACT || operation > OP_SQRT) {
    add_zeros(search, (Signal){.part = whole});
  }
}

static void refine_times(Search *search) {
  const size_t count = search->expression->terms.count;
  Part *const waiting = NEW(search->arena, Part, count);
  size_t depth = 0;
  for (size_t i = 0; i < count; i++) {
    const Term term = search->expression->terms.items[i];
    const size_t operand_count = operation_operand_count(term.operation);
    const Part second = operand_count == 2 ? waiting[--depth] : (Part){0};
    const bool is_variable = term.operation == OP_VARIABLE;
    const Part first = operand_count > 0
                           ? waiting[--depth]
                           : (Part){i, i, is_variable && term.variable == search->time,
                                    is_variable && term.variable != search->time};
    const Part whole = {first.first, i + 1, first.has_time || second.has_time,
                        first.has_state || second.has_state};
    waiting[depth++] = whole;
    if (whole.has_time && operand_count > 0) {
      search_part(search, term.operation, whole, first, second);
    }
  }
}

/* How far the values fall from a peak, to one side, before they pass it again. */
static double fall_from(const double *values, ptrdiff_t count, ptrdiff_t peak, ptrdiff_t way) {
  double lowest = values[peak];
  for (ptrdiff_t i = peak + way; i >= 0 && i < count && values[i] <= values[peak]; i += way) {
    lowest = fmin(lowest, values[i]);
  }
  return values[peak] - lowest;
}

static double time_at_level(const double *times, const double *values, ptrdiff_t peak,
                            ptrdiff_t way, double level) {
  ptrdiff_t i = peak;
  while (values[i + way] > level) {
    i += way;
  }
  return times[i] +
         (times[i + way] - times[i]) * (values[i] - level) / (values[i] - values[i + way]);
}

/* How far the load at that time stands out from the load `reach` before and after it. */
static double prominence(Search *search, double time, double reach) {
  const Part whole = {.end = search->expression->terms.count};
  const double after = value_of(search, whole, time + reach);
  return fabs(value_of(search, whole, time) -
              (after + (time > 0 ? value_of(search, whole, time - reach) : after)) / 2);
}

/* A shoulder on a slower wave, or a peak that an end cuts off, stands out ever more from further
   away: a corner 4 times as much at four times the reach. A pulse is over by then. */
static bool is_pulse(Search *search, double time, double width) {
  return !(fmax(prominence(search, time, 4 * width), prominence(search, time, 16 * width)) >
           3 * prominence(search, time, width));
}

static void add_pulse(Search *search, double time, double width) {
  Timing *const timing = search->timing;
  timing->pulse = fmin(timing->pulse, width);
  timing->first_pulse = fmin(timing->first_pulse, time > 0 ? time : INFINITY);
  timing->last_pulse = fmax(timing->last_pulse, search->skipped_zeros ? search->end_time : time);
}

/* A load that starts at a peak has only its far side. */
static void find_pulses(Search *search, const double *values, ptrdiff_t count, double smallest) {
  const double *const times = search->times.items;
  for (ptrdiff_t i = 0; i + 1 < count; i++) {
    if (!(values[i] > values[i + 1]) || (i > 0 && values[i] < values[i - 1])) {
      continue;
    }
    const double before = fall_from(values, count, i, -1);
    const bool is_start = values[0] == values[i] && before == 0;
    const double height = fmin(is_start ? INFINITY : before, fall_from(values, count, i, 1));
    if (height > smallest) {
      const double level = values[i] - height / 2;
      const double width = time_at_level(times, values, i, 1, level) -
                           (is_start ? 0 : time_at_level(times, values, i, -1, level));
      const double time = is_start ? 0 : times[i];
      if (is_pulse(search, time, width)) {
        add_pulse(search, time, width);
      }
    }
  }
}

static void measure_peaks(Search *search) {
  const Part whole = {.end = search->expression->terms.count};
  double *const times = search->times.items;
  double *const values = NEW(search->arena, double, search->times.count);
  ptrdiff_t count = 0;
  double size = 0;
  for (size_t i = 0; i < search->times.count; i++) {
    times[count] = times[i];
    values[count] = value_of(search, whole, times[i]);
    if (isfinite(values[count])) {
      size = fmax(size, fabs(values[count++]));
    }
  }
  for (ptrdiff_t i = 1; i < count; i++) {
    search->timing->jumps |= times[i] - times[i - 1] < INSTANT * search->end_time &&
                             fabs(values[i] - values[i - 1]) > SMALLEST_JUMP * size;
  }
  for (int side = 0; side < 2; side++) {
    find_pulses(search, values, count, SMALLEST_PEAK * size);
    for (ptrdiff_t i = 0; i < count; i++) {
      values[i] = -values[i];
    }
  }
}

/* A load is often a factor of a coordinate that starts at zero, so the state is moved a little. */
static double *state_near(Arena *arena, const Load *load) {
  double *const variables = NEW(arena, double, load->state_count + 1);
  for (size_t i = 0; i < load->state_count; i++) {
    variables[i] = load->state[i] + (load->state[i] != 0 ? load->state[i] : 1) / (double)(97 + i);
  }
  if (load->state_count > 0 && !isfinite(expression_evaluate(load->expression, variables))) {
    memcpy(variables, load->state, load->state_count * sizeof(double));
  }
  return variables;
}

Timing timing_find(const Loads *loads, double end_time) {
  Timing timing = {.pulse = INFINITY, .first_pulse = INFINITY, .grid = 1};
  for (size_t i = 0; i < loads->count; i++) {
    const Load *const load = &loads->items[i];
    Arena arena = {0};
    Search search = {&arena,   load->expression, state_near(&arena, load), load->state_count,
                     end_time, .timing = &timing};
    for (size_t k = 0; k <= EVEN_TIMES; k++) {
      /* Uneven, so that no wave is met at one phase only. */
      const double shift = k % EVEN_TIMES ? sin((double)(k * k)) / 3 : 0;
      LIST_PUSH(&arena, search.times, end_time * ((double)k + shift) / EVEN_TIMES);
    }
    refine_times(&search);
    measure_peaks(&search);
    arena_free(&arena);
  }
  return timing;
}

double timing_horizon(const Timing *timing, double time) {
  return time < timing->last_pulse ? fmax(timing->first_pulse, time + timing->pulse) : INFINITY;
}
