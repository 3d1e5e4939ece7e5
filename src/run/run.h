/* A run is a pure function from this description to a record. Threads, resuming, reuse and shards
   all follow from that. */
#pragma once

#include "run/record.h"
#include "study/study.h"

typedef struct Runner Runner;

typedef struct {
  const Runner *runner;
  const Problem *problem;
  const Scheme *scheme;
  Clock clock;
  SolverSettings solver;    /* all 0 for a scheme that solves nothing */
  uint64_t samples;         /* at most so many, the start and the end among them */
  const Sampling *sampling; /* NULL: only what any run keeps */

  /* Whole states are kept at the start and at the ends of so many evenly spread stretches of
     steps, or at every step if there are fewer. 0 keeps only the final state. */
  uint64_t state_intervals;

  Timing timing; /* of the loads, where the scheme chooses its steps */

  double timeout; /* seconds, or INFINITY */
} Run;

typedef LIST(Run) RunList;

/* What the run keeps on its way. A run that samples every step has no extremes to keep. */
Sampling run_sampling(const Run *run);

/* Equal for runs that give equal records, in one build of the program. */
Hash run_hash(const Run *run);

/* Covers how it is run, and takes that hash for what is run. */
Hash run_hash_on(Hash problem, const Run *run);

/* Substeps included; for an adaptive scheme, a guess. */
double run_expected_steps(const Run *run);

/* The bytes that its record will take, roughly. */
size_t run_record_size(const Run *run);

/* The share of the run that is done, which another thread may read for a progress bar. */
typedef _Atomic double RunProgress;
