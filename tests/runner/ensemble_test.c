/* A run has the same record in an ensemble, alone in machine code, and by its stepper. */
#include "scheme/stepping.h"

#include "runner/builtin/ensemble.h"
#include "runner/builtin/execute.h"
#include "runner/builtin/lockstep.h"
#include "runner/builtin/runner.h"
#include "scheme/family.h"

enum { RUN_COUNT = 11 };

/* Each run puts a number of its own in the place of every #. */
typedef struct {
  const char *type, *keys;
} Kind;

#define SWING                                                                                      \
  "coordinates = x, y\npotential = #*x^2*y^2/3 + x^4 - sin(7*t)*y + y^2\nposition = #, 0.3\n"      \
  "mass = 1.3, #\n"

#define NAMES(a) a "1, " a "2, " a "3, " a "4, " a "5, " a "6"
#define SPRINGS(a, b)                                                                              \
  "(" a "1 - " b "2 - #)^4 + (" a "2 - " b "3)^2 + (" a "3 - " b "4)^2 + (" a "4 - " b             \
  "5)^2 + cos(" a "5 - " b "6 - 1) + (" a "6 - " b "1)^2"

static const Kind KINDS[] = {
    {"formula", SWING},
    {"formula", SWING "damping = 0, #"},
    {"formula", SWING "force = y, -#*x*t"},
    {"formula", SWING "force = v_y, -v_x"},
    {"ode", "variables = x, y\nrate = y*cos(t), -#*x^3\ninitial = 1, #"},
    {"ode", "variables = x, y\nrate = y, -exp(x)\ninitial = #, 0\nenergy = y^2/2 + exp(x)"},
    {"ode", "variables = y\nrate = -#*y\ninitial = 1\nenergy = y*exp(#*t)"},
    {"formula",
     "coordinates = " NAMES("x") ", " NAMES("y") ", " NAMES("z") "\nmass = #\npotential = " SPRINGS(
         "x", "y") " + " SPRINGS("y", "z") " + " SPRINGS("z", "x")},
    {"formula",
     "coordinates = " NAMES("x") ", " NAMES("y") "\ndamping = #\npotential = " SPRINGS("x", "y")},
    {"pendulum", "length = #\nposition = 2*#"},
    {"kepler", "eccentricity = #/3"},
    {"formula", "coordinates = x\npotential = -x^4\nposition = #^9/2"}, /* some blow up */
    {"formula",
     "coordinates = x\npotential = log(x)\nposition = 1\nvelocity = 3*# - 2"}, /* or leave V's
                                                                                  domain */
};

static Run run_of(Kind kind, size_t lane, const Scheme *scheme, uint64_t steps) {
  const char *keys = kind.keys;
  for (const char *mark = NULL; (mark = strchr(keys, '#'));) {
    keys = text_format(&arena, "%.*s%g%s", (int)(mark - keys), keys, 0.613 + 0.0571 * (double)lane,
                       mark + 1);
  }
  Problem *const problem = NEW(&arena, Problem, 1);
  problem->model = *model_from(kind.type, keys);
  return (Run){&BUILTIN_RUNNER,
               problem,
               scheme,
               {CLOCK_FIXED, 3, 3 / (double)steps, steps, .substeps = 1},
               .samples = 21,
               .state_intervals = 3,
               .timeout = INFINITY};
}

static void assert_same_numbers(const double *found, const double *expected, size_t count) {
  for (size_t i = 0; i < count; i++) {
    assert_true(found[i] == expected[i] || (isnan(found[i]) && isnan(expected[i])));
  }
}

static void assert_same_array(Array found, Array expected) {
  assert_int_equal(found.count, expected.count);
  assert_same_numbers(found.values, expected.values, expected.count);
}

static void assert_same_record(const Record *found, const Record *expected) {
  const Outcome *const a = &found->outcome, *const b = &expected->outcome;
  assert_string_equal(found->message, expected->message);
  assert_true(a->status == b->status && a->steps == b->steps && a->time == b->time &&
              a->dt == b->dt);
  assert_true(a->position_scale == b->position_scale && a->velocity_scale == b->velocity_scale);
  assert_int_equal(a->force_evaluations, b->force_evaluations);
  assert_same_numbers(a->end, b->end, OBSERVABLE_COUNT);
  assert_memory_equal(&a->energy, &b->energy, sizeof a->energy);
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    assert_same_array(found->arrays[i], expected->arrays[i]);
  }
  assert_int_equal(found->quantities.count, expected->quantities.count);
  for (size_t i = 0; i < expected->quantities.count; i++) {
    const Quantity *const p = &found->quantities.items[i], *const q =
                                                               &expected->quantities.items[i];
    assert_same_numbers((double[]){p->scale, p->end}, (double[]){q->scale, q->end}, 2);
    assert_same_array(p->samples, q->samples);
  }
}

/* Gives how many of them went in lockstep and stayed finite. */
static size_t check_ensemble(Kind kind, const Scheme *scheme, uint64_t steps,
                             const Sampling *sampling) {
  Run runs[RUN_COUNT];
  const Run *pointers[RUN_COUNT];
  Hash kinships[RUN_COUNT] = {0};
  for (size_t i = 0; i < RUN_COUNT; i++) {
    runs[i] = run_of(kind, i, scheme, steps);
    runs[i].sampling = sampling;
    pointers[i] = &runs[i];
    if (scheme_objection(scheme, &runs[i].problem->model) ||
        ensemble_kinship(&runs[i], &kinships[i]) == 1) {
      return 0;
    }
    assert_true(hash_equal(kinships[i], kinships[0]));
  }
  Record records[RUN_COUNT];
  ensemble_execute(&arena, pointers, RUN_COUNT, NULL, records);
  size_t finite_count = 0;
  for (size_t i = 0; i < RUN_COUNT; i += 2) {
    const Record expected = execute_by_stepper(&arena, &runs[i], NULL);
    assert_same_record(&records[i], &expected);
    finite_count += expected.outcome.status == STATUS_OK;
  }
  const Record alone = run_execute(&arena, runs, NULL);
  assert_same_record(&alone, records);
  arena_free(&arena);
  return finite_count;
}

TEST(every_scheme_that_is_written_down_keeps_its_bits) {
  size_t turn = 0;
  FOR_EACH_SCHEME(scheme) {
    if (scheme->family->trace && native_loop_width(1) > 0) {
      assert_true(check_ensemble(*KINDS, scheme, 233, NULL) > 0);
      check_ensemble(KINDS[turn++ % COUNT(KINDS)], scheme, 233, NULL);
    }
  }
}

TEST(so_does_every_kind_of_model_whatever_is_sampled) {
  const char *names[] = {"vx", "twice", "kinetic_energy", "ax"};
  NamedText observed = {.name = "twice", .text = "2*x*t"};
  const Sampling asked = {{&observed, 1, 1}, {names, 4, 4}, {names, 3, 3}, .has_log_time = true};
  for (size_t i = 0; i < COUNT(KINDS) && native_loop_width(1) > 0; i++) {
    assert_true(check_ensemble(KINDS[i], scheme_find("rk4"), 1500, NULL) > 0);
    assert_true(check_ensemble(KINDS[i], scheme_find("heun"), 301, &asked) > 0);
    check_ensemble(KINDS[i], scheme_find("yoshida4"), 19, NULL);
  }
}

TEST(runs_that_differ_in_more_than_numbers_are_no_kin) {
  const Scheme *const verlet = scheme_find("verlet");
  const Run runs[] = {run_of(KINDS[0], 0, verlet, 100),
                      run_of(KINDS[0], 0, verlet, 101),
                      run_of(KINDS[0], 0, scheme_find("rk4"), 100),
                      run_of(KINDS[1], 0, scheme_find("rk4"), 100),
                      run_of(KINDS[2], 0, verlet, 100),
                      run_of(KINDS[8], 0, verlet, 100)};
  HashIndex index = {0};
  for (size_t i = 0; i < COUNT(runs); i++) {
    Hash kinship = {0};
    assert_true(ensemble_kinship(&runs[i], &kinship) == 1 ||
                hash_index_append(&arena, &index, kinship));
  }
}

TEST(a_run_that_is_out_of_time_fails_and_is_not_kept) {
  Run runs[] = {run_of(KINDS[8], 0, scheme_find("verlet"), UINT64_C(1) << 50),
                run_of(KINDS[8], 1, scheme_find("verlet"), UINT64_C(1) << 50)};
  Record records[COUNT(runs)];
  runs[0].timeout = runs[1].timeout = 0.01;
  ensemble_execute(&arena, (const Run *[]){&runs[0], &runs[1]}, COUNT(runs), NULL, records);
  for (size_t i = 0; i < COUNT(runs); i++) {
    assert_true(records[i].outcome.status == STATUS_FAILED && !records[i].outcome.is_reusable);
    assert_contains(records[i].message, "the timeout of 0.01 s ran out");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_scheme_that_is_written_down_keeps_its_bits),
      cmocka_unit_test(so_does_every_kind_of_model_whatever_is_sampled),
      cmocka_unit_test(a_run_that_is_out_of_time_fails_and_is_not_kept),
      cmocka_unit_test(runs_that_differ_in_more_than_numbers_are_no_kin),
  };
  return cmocka_run_group_tests(tests, NULL, free_arena);
}
