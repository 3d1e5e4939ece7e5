#include "base/input_limits.h"
#include "base/text.h"
#include "check.h"
#include "expression/tape.h"

static const Constant CONSTANTS[] = {{"m", 2}, {"M", 3}, {"omega", 5}, {"swept", NAN}};
static const char *const VARIABLES[] = {"x", "y"};
static const Scope SCOPE = {CONSTANTS, COUNT(CONSTANTS), VARIABLES, COUNT(VARIABLES)};

static const Expression *parse(Arena *arena, const char *text) {
  const Expression *expression = NULL;
  Error error;
  if (!expression_parse(arena, text, &SCOPE, (Place){0}, &expression, &error)) {
    fail_msg("%s", error.message);
  }
  return expression;
}

static Error refusal(const char *text) {
  Error error = {0};
  double number = 0;
  assert_false(expression_number(text, &SCOPE, (Place){"a.ini", 7}, &number, &error));
  return error;
}

static char *repeat(Arena *arena, const char *part, size_t count, const char *separator) {
  const char **const parts = NEW(arena, const char *, count);
  for (size_t i = 0; i < count; i++) {
    parts[i] = part;
  }
  return text_join(arena, parts, count, separator);
}

TEST(arithmetic_reads_as_on_paper) {
  static const struct {
    const char *text;
    double value;
  } CASES[] = {
      {"1 + 2*3", 7},
      {"8/4/2", 1},
      {"5 - 3 - 1", 1},
      {"-2^2", -4},
      {"2^3^2", 512},
      {"2^-1", 0.5},
      {"2**3", 8},
      {"+.5E+1", 5},
      {"010", 10},
      {"m*10 + M", 23},
      {"cos(PI)", -1},
      {"max(1, min(5, 3))", 3},
      {"1 < 2 and 3 < 2", 0},
      {"1 or 0 and 0", 1},
      {"2*(1 + 1 >= 2)", 2},
      {"sign(-3)*abs(-2)", -2},
      {"\u22129.8", -9.8},
      {"2\u00d710\u00b3", 2000},
      {"4\u00a0\u00f7\u20092", 2},
      {"10\u207b\u00b2", 0.01},
      {"2\u00b7\u03c0", 2 * M_PI},
  };
  for (size_t i = 0; i < COUNT(CASES); i++) {
    double number = NAN;
    Error error;
    assert_true(expression_number(CASES[i].text, &SCOPE, (Place){0}, &number, &error));
    assert_near_for(CASES[i].text, number, CASES[i].value, 1e-15);
  }
}

TEST(a_mistake_is_named_with_its_remedy) {
  static const char *const CASES[][2] = {
      {"500 kPa", "a.ini:7: in `500 kPa`: a number without a unit"},
      {"2pi", "write * for a product"},
      {"2(3)", "write * for a product"},
      {"omgea", "did you mean `omega`"},
      {"sqr(2)", "did you mean `sqrt`"},
      {"sin 2", "write sin(...)"},
      {"atan2(1)", "takes two arguments"},
      {"sin(1, 2)", "takes one argument"},
      {"(1 + 2", "`)` is missing"},
      {"1 +", "missing at the end"},
      {"1 000", "without spaces"},
      {"0.1\uff0c0.05", "full-width"},
      {"0x10", "leave out `x10`"},
      {"1/0", "finite"},
      {"1e999", "finite"},
      {"NaN", "finite"},
      {"max(sqrt(-1), 1)", "finite"},
      {"0 < 1 < 2", "with `and`"},
      {"2*swept", "changes from run to run"},
  };
  for (size_t i = 0; i < COUNT(CASES); i++) {
    const Error error = refusal(CASES[i][0]);
    assert_contains(error.message, CASES[i][1]);
  }
}

TEST(nesting_works_up_to_its_limit) {
  Arena arena = {0};
  const char *const deepest =
      text_format(&arena, "%s1%s", repeat(&arena, "0 or 1 and 0 < 1 + 1*max(1,", LIMIT_NESTING, ""),
                  repeat(&arena, ")", LIMIT_NESTING, ""));
  assert_near(expression_evaluate(parse(&arena, deepest), NULL), 1, 0);
  static const char *const OPENINGS[] = {"(", "-", "2^", "sin("};
  for (size_t i = 0; i < COUNT(OPENINGS); i++) {
    const Error error = refusal(repeat(&arena, OPENINGS[i], 100000, ""));
    assert_contains(error.message, "limit of 200");
  }
  arena_free(&arena);
}

/* The value and both derivatives, through a tape. */
static void run_tape(Arena *arena, const Expression *expression, const double *at, double *values) {
  Graph graph = graph_create(arena, 2);
  NodeId nodes[] = {graph_add(&graph, expression, NULL), graph_number(&graph, 0),
                    graph_number(&graph, 0)};
  SlopeList slopes = {0};
  assert_true(graph_differentiate(&graph, nodes[0], &slopes));
  for (size_t i = 0; i < slopes.count; i++) {
    nodes[1 + slopes.items[i].variable] = slopes.items[i].node;
  }
  const Tape tape = tape_compile(arena, &graph, &(NodeList){nodes, 3, 3}, 1);
  tape_apply(&tape, at, at[1], NEW(arena, double, tape.register_count), (TapeOutputs){values});
}

TEST(a_sum_of_100000_terms_is_differentiated) {
  Arena arena = {0};
  double values[3];
  run_tape(&arena, parse(&arena, repeat(&arena, "x*y - x", 50000, " + ")), (double[]){2, 3},
           values);
  assert_near(values[0], 200000, 0);
  assert_near(values[1], 100000, 0);
  assert_near(values[2], 100000, 0);
  arena_free(&arena);
}

/* False where the expression has no value near the point. */
static bool check_against_differences(const char *text, double x, double y) {
  Arena arena = {0};
  const Expression *const expression = parse(&arena, text);
  const double value = expression_evaluate(expression, (double[]){x, y});
  const double h = 1e-6;
  double values[3] = {NAN, NAN, NAN};
  run_tape(&arena, expression, (double[]){x, y}, values);
  for (size_t k = 0; k < 2 && isfinite(value); k++) {
    const double dx = k == 0 ? h : 0;
    const double slope = (expression_evaluate(expression, (double[]){x + dx, y + (h - dx)}) -
                          expression_evaluate(expression, (double[]){x - dx, y - (h - dx)})) /
                         (2 * h);
    assert_near_for(text, values[0], value, 1e-12 * (1 + fabs(value)));
    assert_near_for(text, values[1 + k], slope, 1e-6 * (1 + fabs(value) + fabs(slope)));
  }
  arena_free(&arena);
  return isfinite(value);
}

TEST(every_function_has_its_true_derivative) {
  Arena arena = {0};
  for (Operation operation = OP_POWER; operation < OPERATION_COUNT; operation++) {
    const char *const name = OPERATIONS[operation].name;
    if (operation == OP_PEAK || operation == OP_FUSED) {
      continue;
    }
    const char *const text = strchr("<>=!", name[0]) ? text_format(&arena, "x*(x %s y)", name)
                             : OPERATIONS[operation].of_one ? text_format(&arena, "%s(x*y)", name)
                                                            : text_format(&arena, "%s(x, y)", name);
    assert_true(check_against_differences(text, 0.3, 0.7) +
                check_against_differences(text, 1.9, 1.4) +
                check_against_differences(text, -0.6, 0.2));
  }
  arena_free(&arena);
}

static size_t random_position(Random *random, size_t count) {
  return (size_t)random_between(random, 0, (double)count);
}

static const char *random_expression(Arena *arena, Random *random, int depth) {
  static const char *const LEAVES[] = {"x", "y", "x", "y", "0", "1", "2", "-1", "0.5", "-2"};
  static const char *const FORMS[][3] = {{"(", " + ", ")"},
                                         {"(", " - ", ")"},
                                         {"(", "*", ")"},
                                         {"(-", "*", ")"},
                                         {"(", "/(2 + ", "^2))"},
                                         {"(sin(", ")^3 + ", "/3)"},
                                         {"(2*", " - 2*", ")"},
                                         {"(1 + cos(", ")^2)^sin(", ")"},
                                         {"((2 + sin(", "))^-4*", ")"}};
  if (depth == 0) {
    return LEAVES[random_position(random, COUNT(LEAVES))];
  }
  const char *const *const form = FORMS[random_position(random, COUNT(FORMS))];
  const char *const left = random_expression(arena, random, depth - 1);
  const char *const right = random_expression(arena, random, depth - 1);
  return text_format(arena, "(%s%s%s%s%s)", form[0], left, form[1], right, form[2]);
}

TEST(simplifying_keeps_values_and_derivatives) {
  Random random = {{4, 5, 6}};
  for (int i = 0; i < 2000; i++) {
    Arena arena = {0};
    const char *const text = random_expression(&arena, &random, 1 + i % 4);
    const double x = random_between(&random, -1, 1);
    assert_true(check_against_differences(text, x, random_between(&random, -1, 1)));
    arena_free(&arena);
  }
}

TEST(a_shared_part_is_computed_once) {
  Arena arena = {0};
  Graph graph = graph_create(&arena, 2);
  NodeId root = graph_add(&graph, parse(&arena, "sin(x*y)/cos(sin(y*x))"), NULL);
  const Tape tape = tape_compile(&arena, &graph, &(NodeList){&root, 1, 1}, 1);
  assert_int_equal(tape.instructions.count, 4);
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(arithmetic_reads_as_on_paper),
      cmocka_unit_test(a_mistake_is_named_with_its_remedy),
      cmocka_unit_test(nesting_works_up_to_its_limit),
      cmocka_unit_test(a_sum_of_100000_terms_is_differentiated),
      cmocka_unit_test(every_function_has_its_true_derivative),
      cmocka_unit_test(simplifying_keeps_values_and_derivatives),
      cmocka_unit_test(a_shared_part_is_computed_once),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
