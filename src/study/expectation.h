/* The [expect] sections. */
#pragma once

#include "study/section.h"

typedef struct Expectation Expectation;

typedef struct {
  const Expectation *items;
  size_t count;
} Expectations;

/* For listings only: any result column may be a key too. */
extern const Key EXPECT_KEYS[];

bool expectations_read(Arena *arena, const Ini *ini, const Context *context,
                       Expectations *expectations, Error *error);
