/* The operators and functions, with their derivatives. */
#include "expression/terms.h"

#include <gsl/gsl_pow_int.h>
#include <strings.h>

static double whole_power(double a, double b) {
  return gsl_pow_int(a, (int)b);
}

/* NaN passes through every operation, so that a blow-up stays visible. */
static double truth(bool holds, double a, double b) {
  return isunordered(a, b) ? (double)NAN : holds;
}

static double less(double a, double b) {
  return truth(a < b, a, b);
}

static double at_most(double a, double b) {
  return truth(a <= b, a, b);
}

static double greater(double a, double b) {
  return less(b, a);
}

static double at_least(double a, double b) {
  return at_most(b, a);
}

static double equal(double a, double b) {
  return truth(a == b, a, b);
}

static double unequal(double a, double b) {
  return 1 - equal(a, b);
}

static double both(double a, double b) {
  return truth(a != 0 && b != 0, a, b);
}

static double either(double a, double b) {
  return truth(a != 0 || b != 0, a, b);
}

static double sign(double a) {
  return greater(a, 0) - less(a, 0);
}

static double minimum(double a, double b) {
  return a < b || isnan(a) ? a : b;
}

static double maximum(double a, double b) {
  return a > b || isnan(a) ? a : b;
}

static double peak(double a, double b) {
  return fmax(a, fabs(b));
}

/* operation_apply computes the rows that have no function. */
const OperationRow OPERATIONS[] = {
    [OP_NUMBER] = {.name = ""},
    [OP_VARIABLE] = {.name = ""},
    [OP_ADD] = {"+", .slopes = {"1", "1"}},
    [OP_SUBTRACT] = {"-", .slopes = {"1", "-1"}},
    [OP_MULTIPLY] = {"*", .slopes = {"b", "a"}},
    [OP_DIVIDE] = {"/", .slopes = {"1/b", "-f/b"}},
    [OP_SQUARE] = {"", .slopes = {"2*a"}},
    [OP_CUBE] = {"", .slopes = {"3*a^2"}},
    [OP_WHOLE_POWER] = {"", .of_two = whole_power, .slopes = {"b*a^(b - 1)"}},
    [OP_POWER] = {"pow", .of_two = pow, .slopes = {"b*a^(b - 1)", "f*log(a)"}},
    [OP_SQRT] = {"sqrt", sqrt, .slopes = {"0.5/f"}},
    [OP_SIN] = {"sin", sin, .slopes = {"cos(a)"}},
    [OP_COS] = {"cos", cos, .slopes = {"-sin(a)"}},
    [OP_ABS] = {"abs", fabs, .slopes = {"(a >= 0) - (a < 0)"}, .kink = KINK_AT_ZERO},
    [OP_EXPM1] = {"expm1", expm1, .slopes = {"exp(a)"}},
    [OP_EQUAL] = {"==", .of_two = equal},
    [OP_PEAK] = {"", .of_two = peak},
    [OP_FUSED] = {.name = ""},
    {"cbrt", cbrt, .slopes = {"1/(3*f^2)"}},
    {"exp", exp, .slopes = {"f"}},
    {"log", log, .slopes = {"1/a"}},
    {"ln", log, .slopes = {"1/a"}},
    {"log1p", log1p, .slopes = {"1/(1 + a)"}},
    {"log2", log2, .slopes = {"1/(log(2)*a)"}},
    {"log10", log10, .slopes = {"1/(log(10)*a)"}},
    {"tan", tan, .slopes = {"1 + f^2"}},
    {"asin", asin, .slopes = {"1/sqrt(1 - a^2)"}},
    {"acos", acos, .slopes = {"-1/sqrt(1 - a^2)"}},
    {"atan", atan, .slopes = {"1/(1 + a^2)"}},
    {"sinh", sinh, .slopes = {"cosh(a)"}},
    {"cosh", cosh, .slopes = {"sinh(a)"}},
    {"tanh", tanh, .slopes = {"1 - f^2"}},
    {"asinh", asinh, .slopes = {"1/sqrt(a^2 + 1)"}},
    {"acosh", acosh, .slopes = {"1/sqrt(a^2 - 1)"}},
    {"atanh", atanh, .slopes = {"1/(1 - a^2)"}},
    {"erf", erf, .slopes = {"2/sqrt(pi)*exp(-a^2)"}},
    {"sign", .of_one = sign, .kink = KINK_AT_ZERO},
    {"floor", .of_one = floor, .kink = KINK_AT_EACH_STEP},
    {"ceil", .of_one = ceil, .kink = KINK_AT_EACH_STEP},
    {"round", .of_one = round, .kink = KINK_AT_EACH_STEP},
    {"atan2", .of_two = atan2, .slopes = {"b/(a^2 + b^2)", "-a/(a^2 + b^2)"}},
    {"hypot", .of_two = hypot, .slopes = {"a/f", "b/f"}},
    {"min", .of_two = minimum, .slopes = {"a < b", "a >= b"}, .kink = KINK_AT_EQUALITY},
    {"max", .of_two = maximum, .slopes = {"a > b", "a <= b"}, .kink = KINK_AT_EQUALITY},
    {"<", .of_two = less, .kink = KINK_AT_EQUALITY},
    {"<=", .of_two = at_most, .kink = KINK_AT_EQUALITY},
    {">", .of_two = greater, .kink = KINK_AT_EQUALITY},
    {">=", .of_two = at_least, .kink = KINK_AT_EQUALITY},
    {"!=", .of_two = unequal},
    {"and", .of_two = both},
    {"or", .of_two = either},
};

const size_t OPERATION_COUNT = COUNT(OPERATIONS);

Operation operation_find(const char *name, size_t length) {
  for (size_t i = OP_ADD; i < OPERATION_COUNT; i++) {
    if (strncasecmp(OPERATIONS[i].name, name, length) == 0 && !OPERATIONS[i].name[length]) {
      return (Operation)i;
    }
  }
  return OP_NUMBER;
}
