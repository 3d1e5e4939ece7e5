/* The runs of this call that have finished, by description. */
#pragma once

#include "run/run.h"

/* Starts as {0}, and grows in one arena. */
typedef struct {
  HashIndex index;
  LIST(const Record *) records;
} History;

/* The history borrows the record. */
void history_add(Arena *arena, History *history, const Run *run, const Record *record);

/* NULL if that run has not finished. */
const Record *history_find(const History *history, const Run *run);
