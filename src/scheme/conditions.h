/* The order that a scheme's coefficients give it. */
#pragma once

#include "scheme/family.h"

/* Conditions past this order are not looked at. */
enum { CONDITIONS_HIGHEST_ORDER = 12 };

typedef struct {
  unsigned order;      /* up to which every condition holds */
  const char *failure; /* the first that does not, in words; NULL at the highest order */
} OrderCheck;

/* Whether a number such as 1 or 0.375 is too round to have come from rounding. */
bool conditions_is_round(double number);

/* `doubt` has the coefficients' shape, and says how far each may be from the number that was meant.
   With NULL they must be right to about 13 digits. */
OrderCheck conditions_of_tableau(Arena *arena, const Tableau *tableau, const Tableau *doubt);

/* For M q'' = f(q, t), which asks less from order 4 on than splitting any two flows does. */
OrderCheck conditions_of_splitting(Arena *arena, const Splitting *splitting,
                                   const Splitting *doubt);
