/* Arithmetic as people type it: + - * / ^, parentheses, `pi`, the usual functions, and
   comparisons, `and` and `or`, which give 1 or 0. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct {
  const char *name;
  double value;
} Constant;

/* The names that an expression may use. */
typedef struct {
  const Constant *constants;
  size_t constant_count;
  const char *const *variables;
  size_t variable_count;
} Scope;

typedef struct Expression Expression;

bool expression_parse(Arena *arena, const char *text, const Scope *scope, Place place,
                      const Expression **expression, Error *error);

/* `variables` are in the scope's order. Allocates nothing, and is safe on any thread. */
double expression_evaluate(const Expression *expression, const double *variables);

bool expression_uses(const Expression *expression, size_t variable);
