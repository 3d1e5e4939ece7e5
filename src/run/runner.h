/* A runner turns runs into records: by a built-in stepper, or by the user's own program. Nothing
   outside its folder asks which one it is. */
#pragma once

#include "run/run.h"

/* How much of the user's patience a run takes. It rests on counts of work, never on a clock. */
typedef enum {
  EXPENSE_SLIGHT,    /* nobody waits for it */
  EXPENSE_BEARABLE,  /* within the budget of a ladder that grows by itself */
  EXPENSE_EXCESSIVE, /* it is run only if the study lists it */
} Expense;

/* What theory says of one quantity under a run's scheme. */
typedef struct {
  double order;   /* 0 where none is claimed */
  bool is_proven; /* the coefficients meet the conditions of that order */
} Promise;

/* How a runner that knows the equation chooses its references (run/referee.h). */
typedef struct Referee Referee;

struct Runner {
  bool (*accepts)(const Problem *problem, const Scheme *scheme); /* NULL for the last resort */

  /* `progress` may be NULL. The record belongs to `arena`. */
  Record (*execute)(Arena *arena, const Run *run, RunProgress *progress);

  /* Estimates that order the work and keep it within memory. The cost is in updates of an unknown.
   */
  double (*cost)(const Run *run);
  size_t (*memory)(const Run *run);

  /* `like` is the record of a run of the same ladder, or NULL. */
  Expense (*expense)(const Run *run, const Record *like);

  /* `claimed` is the ladder's order. A NULL quantity stands for the study's own measure. */
  Promise (*promise)(const Run *run, const Quantity *quantity, double claimed);

  bool counts_work; /* so that a count of 0 is known, and not missing */

  /* The rest may be NULL. */

  /* Runs of one kinship are faster together. Gives the most that should go at once, and sets the
     kinship if that is over 1. */
  size_t (*kinship)(const Run *run, Hash *kinship);
  void (*execute_together)(Arena *arena, const Run *const *runs, size_t count,
                           RunProgress *progress, Record *records);

  /* The quantities that the run will have, with no values. NULL: only its record can tell. */
  Quantities (*quantities)(Arena *arena, const Run *run);

  /* What of the user's the run would start, in words, and where the study says so; or NULL. */
  const char *(*needs_trust)(Arena *arena, const Run *run, Place *place);

  /* A fault that the records of a ladder show, whatever its scheme, with its cure; or NULL. They
     are those that finished, from coarse to fine. */
  const char *(*diagnose)(Arena *arena, const Record *const *records, size_t count);

  /* Covers what else the record depends on, such as the files that the run names. It does not
     change within a call. */
  Hash (*fingerprint)(Hash hash, const Run *run);

  const Referee *referee; /* NULL: each scheme is its own reference */
};

static inline Record run_execute(Arena *arena, const Run *run, RunProgress *progress) {
  return run->runner->execute(arena, run, progress);
}

static inline double run_cost(const Run *run) {
  return run->runner->cost(run);
}

static inline size_t run_memory(const Run *run) {
  return run->runner->memory(run);
}
