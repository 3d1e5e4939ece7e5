/* The numbers of an entry. */
#pragma once

#include "study/section.h"

typedef LIST(double) NumberList;

/* Reads every item, unrolls ladders such as 0.1 .. 0.025, and checks each number against the key.
 */
bool numbers_read(Arena *arena, const Key *key, const Entry *entry, const Scope *constants,
                  NumberList *numbers, Error *error);

/* Refuses a comma that may be a decimal comma, given how many numbers are wanted. */
typedef enum { WANT_ONE, WANT_VECTOR, WANT_SERIES } Wanted;
bool numbers_check_commas(const Key *key, const Entry *entry, Wanted wanted, Error *error);

/* Which numbers the key takes, to follow "must be"; "" for any. */
const char *numbers_describe_range(Arena *arena, const Key *key);
