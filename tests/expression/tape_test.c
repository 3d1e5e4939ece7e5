/* The interpreter and machine code, against one operation at a time. */
#include "check.h"

#include "expression/native/loop.h"
#include "expression/native/tape_code.h"
#include "expression/tape_wide.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static Random generator = {{3, 1, 4}};

static size_t below(size_t count) {
  return (size_t)random_between(&generator, 0, (double)count);
}

static void assert_same(double found, double expected) {
  assert_true(found == expected || (isnan(found) && isnan(expected)));
}

/* Mostly arithmetic, so that many values are alive between two calls. */
static Operation any_operation(size_t calls_in_100) {
  static const Operation ARITHMETIC[] = {OP_ADD,    OP_SUBTRACT, OP_ADD,  OP_SUBTRACT, OP_MULTIPLY,
                                         OP_DIVIDE, OP_SQUARE,   OP_CUBE, OP_MULTIPLY, OP_SQRT};
  const Operation calls[] = {OP_SIN, OP_COS, operation_find("atan2", 5), operation_find("tanh", 4),
                             operation_find("min", 3)};
  return below(100) < calls_in_100 ? calls[below(COUNT(calls))]
                                   : ARITHMETIC[below(COUNT(ARITHMETIC))];
}

static NodeId add_node(Graph *sketch, Operation operation, NodeId a, NodeId b) {
  if (operation == OP_SQRT) { /* of a square, or NaN would soon be all there is */
    a = sketch_apply(sketch, OP_SQUARE, a, a);
  }
  const bool takes_one =
      operation_operand_count(operation) == 1 || operation == OP_SQUARE || operation == OP_CUBE;
  return sketch_apply(sketch, operation, a, takes_one ? a : b);
}

static Graph any_sketch(Arena *arena, size_t variable_count, bool may_fuse) {
  Graph sketch = sketch_create(arena, variable_count);
  const size_t calls_in_100 = 10 * below(3);
  for (size_t left = 1 + below(150); left > 0; left--) {
    const NodeId a = (NodeId)below(sketch.nodes.count), b = (NodeId)below(sketch.nodes.count);
    if (below(8) == 0) {
      sketch_number(&sketch, random_between(&generator, -2, 2));
    } else if (may_fuse && below(5) == 0) {
      sketch_fuse(&sketch, a, b, (NodeId)below(sketch.nodes.count));
    } else if (below(10) == 0) {
      sketch_apply(&sketch, OP_PEAK, sketch_number(&sketch, 0.5), b);
    } else {
      add_node(&sketch, any_operation(calls_in_100), a, b);
    }
  }
  return sketch;
}

/* The values of the variables are there already. False if a peak met NaN, which it may keep or not.
 */
static bool compute(const Graph *sketch, double *values) {
  bool is_defined = true;
  for (size_t id = sketch->variable_count; id < sketch->nodes.count; id++) {
    const Node node = sketch->nodes.items[id];
    const double a = values[node.operands[0]], b = values[node.operands[1]];
    const NodeId *const factors = sketch->nodes.items[node.operands[1]].operands;
    values[id] = node.operation == OP_NUMBER  ? node.number
                 : node.operation == OP_FUSED ? fma(values[factors[0]], values[factors[1]], a)
                                              : tape_operate(node.operation, a, b);
    is_defined &= node.operation != OP_PEAK || !isnan(b);
  }
  return is_defined;
}

/* Gives whether there was code. */
static bool check_tape(Arena *arena, const Graph *sketch, const NodeList groups[MOST_GROUPS]) {
  const size_t count = sketch->variable_count;
  double *const values = NEW(arena, double, sketch->nodes.count);
  for (size_t i = 0; i < count; i++) {
    values[i] = random_between(&generator, -2, 2);
  }
  const bool is_defined = compute(sketch, values);
  const Tape tape = tape_compile(arena, sketch, groups, MOST_GROUPS);
  const unsigned wanted = 1 + (unsigned)below((1 << MOST_GROUPS) - 1);
  NativeCode *const code = tape_find_code(&tape, wanted);
  for (int pass = 0; pass < 2 && is_defined; pass++) {
    double *outputs[MOST_GROUPS] = {0};
    for (size_t k = 0; k < MOST_GROUPS; k++) {
      outputs[k] = wanted >> k & 1 ? NEW(arena, double, groups[k].count) : NULL;
    }
    tape_apply(&tape, values, values[count - 1], NEW(arena, double, tape.register_count), outputs);
    for (size_t k = 0; k < MOST_GROUPS; k++) {
      for (size_t i = 0; outputs[k] && i < groups[k].count; i++) {
        assert_same(outputs[k][i], values[groups[k].items[i]]);
      }
    }
    tape.uses[wanted].code = code;
  }
  return code;
}

TEST(any_tape_has_the_bits_of_single_operations) {
  size_t coded = 0;
  for (size_t trial = 0; trial < 400; trial++) {
    Arena arena = {0};
    const Graph sketch = any_sketch(&arena, 1 + below(40), false);
    NodeList groups[MOST_GROUPS] = {0};
    for (size_t left = 1 + below(60); left > 0; left--) {
      NodeList *const group = &groups[below(MOST_GROUPS)];
      LIST_PUSH(&arena, *group, (NodeId)below(sketch.nodes.count));
    }
    coded += check_tape(&arena, &sketch, groups);
    arena_free(&arena);
  }
  assert_true(native_loop_width(1) == 0 || coded > 200);
}

/* Like operations on shifted, shared and scattered operands. */
TEST(so_have_rows) {
  size_t strided = 0;
  for (size_t trial = 0; trial < 300; trial++) {
    Arena arena = {0};
    const size_t length = 1 + below(70), calls_in_100 = 20 * below(2);
    Graph sketch = sketch_create(&arena, length + 3);
    const NodeId shared[] = {add_node(&sketch, OP_SIN, 0, 0), sketch_number(&sketch, 0.7),
                             (NodeId)length + 2};
    NodeList groups[MOST_GROUPS] = {0}, latest = {0};
    for (NodeId i = 0; i < length; i++) {
      LIST_PUSH(&arena, latest, i);
    }
    for (size_t round = 0; round < 8; round++) {
      const Operation operation = any_operation(calls_in_100);
      const size_t kind = below(calls_in_100 > 0 ? 6 : 5), swaps = below(2);
      NodeList *const group = &groups[below(MOST_GROUPS)];
      for (size_t i = 0; i < length; i++) {
        const NodeId other =
            kind < 3 ? shared[kind] : (NodeId)(kind < 5 ? i + kind - 2 : i * i % length);
        const NodeId pair[] = {latest.items[i], other};
        latest.items[i] = add_node(&sketch, operation, pair[swaps], pair[!swaps]);
        LIST_PUSH(&arena, *group, latest.items[i]);
      }
    }
    check_tape(&arena, &sketch, groups);
    const Tape tape = tape_compile(&arena, &sketch, groups, MOST_GROUPS);
    for (size_t i = 0; i < tape.batches.count; i++) {
      strided += tape.batches.items[i].stride != SCATTERED;
    }
    arena_free(&arena);
  }
  assert_true(strided > 300);
}

static void check_lane(Arena *arena, const Graph *sketch, NodeList next, uint64_t turns,
                       const double *before, const double *after, size_t width) {
  double *const values = NEW(arena, double, sketch->nodes.count);
  double *const changed = NEW(arena, double, next.count);
  for (size_t i = 0; i < sketch->variable_count; i++) {
    values[i] = before[i * width];
  }
  bool is_defined = true;
  for (uint64_t turn = 0; turn < turns; turn++) {
    is_defined &= compute(sketch, values);
    for (size_t i = 0; i < next.count; i++) {
      changed[i] = values[next.items[i]];
    }
    memcpy(values, changed, next.count * sizeof *changed);
  }
  for (size_t i = 0; is_defined && i < sketch->variable_count; i++) {
    assert_same(after[i * width], values[i]);
  }
}

TEST(machine_code_has_them_in_each_lane_of_a_loop) {
  for (size_t trial = 0; trial < 400; trial++) {
    Arena arena = {0};
    const size_t count = 1 + below(50), width = native_loop_width(below(3) ? 1 + below(70) : 1);
    const Graph sketch = any_sketch(&arena, count, true);
    NodeList next = {0};
    for (size_t left = 1 + below(count); left > 0; left--) {
      LIST_PUSH(&arena, next, (NodeId)(below(6) ? below(sketch.nodes.count) : next.count));
    }
    double *const before = NEW(&arena, double, count *width);
    for (size_t i = 0; i < count * width; i++) {
      before[i] = random_between(&generator, -2, 2);
    }
    double *const after = arena_copy(&arena, before, count * width, sizeof *before);
    const NativeLoop loop =
        native_loop_create(&arena, &sketch, next.items, next.count, after, width);
    const uint64_t turns = 1 + below(3);
    native_loop_run(&loop, turns);
    for (size_t lane = 0; lane < width; lane++) {
      check_lane(&arena, &sketch, next, turns, before + lane, after + lane, width);
    }
    arena_free(&arena);
  }
}

/* SLEEF promises 3.5 units of the last place, at any size. */
TEST(sines_and_cosines_are_right_and_owe_nothing_to_their_neighbours) {
  enum { COUNT = 8 };
  for (size_t trial = 0; trial < 2000; trial++) {
    const Operation operation = trial % 2 ? OP_SIN : OP_COS;
    double angles[COUNT], found[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
      angles[i] = random_between(&generator, -1, 1) *
                  pow(10, random_between(&generator, -3, below(4) ? 2 : 300));
    }
    CHOOSE_KERNELS(tape_kernels)->call(operation, COUNT, angles, angles, found);
    for (size_t i = 0; i < COUNT; i++) {
      const double right = operation_apply(operation, angles[i], 0);
      assert_near(found[i], right, 1e-15 * fabs(right));
      assert_near(found[i], tape_operate(operation, angles[i], 0), 0);
    }
  }
}

/* Its instructions have other encodings, and half the registers. */
TEST(machine_code_is_right_for_avx2_too) {
  pid_t child = 0;
  int status = 1;
  char setting[] = "SWEEP_INSTRUCTIONS=avx2", name[] = "tape_test";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  assert_int_equal(posix_spawn(&child, "/proc/self/exe", &actions, NULL, (char *[]){name, NULL},
                               (char *[]){setting, NULL}),
                   0);
  posix_spawn_file_actions_destroy(&actions);
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_tape_has_the_bits_of_single_operations),
      cmocka_unit_test(so_have_rows),
      cmocka_unit_test(machine_code_has_them_in_each_lane_of_a_loop),
      cmocka_unit_test(sines_and_cosines_are_right_and_owe_nothing_to_their_neighbours),
      cmocka_unit_test(machine_code_is_right_for_avx2_too),
  };
  if (native_loop_width(1) == 0) {
    cmocka_set_skip_filter("machine_code_*");
  } else if (instruction_set() != INSTRUCTIONS_AVX512) {
    cmocka_set_skip_filter("*_for_avx2_too");
  }
  return cmocka_run_group_tests(tests, NULL, NULL);
}
