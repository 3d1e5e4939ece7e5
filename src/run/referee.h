/* How a runner that knows the equation chooses a reference's scheme and steps. */
#pragma once

#include "run/runner.h"

/* What a case's runs ask of their reference, and allow it. */
typedef struct {
  const Study *study;
  const Problem *problem;
  double finest_steps;
  double shared_steps;   /* the fewest that share their ends with every run's, for a trajectory */
  double work, budget;   /* of all the runs; for one run of the reference */
  bool may_grow;         /* a ladder may yet add finer runs */
  const Scheme *highest; /* in order; an adaptive scheme beats all */
} Demand;

typedef struct {
  const Scheme *scheme;
  double steps;
  double tolerance; /* in their place, for an adaptive scheme */
  double fewest;    /* steps that keep its companions stable, where a usual one would not be */
  double solver_tolerance; /* that is enough, where the usual one would be wasted; else 0 */
} Candidate;

struct Referee {
  /* For a reference whose step the user has fixed. */
  const Scheme *(*usual_scheme)(const Problem *problem);

  /* `steps` are what the usual scheme would be given. */
  Candidate (*first)(const Demand *demand, double steps);

  /* The last candidate would need `needed` times its steps, and is to get `factor` times. */
  Candidate (*finer)(const Demand *demand, Candidate last, double needed, double factor);

  /* A run of another kind, where the candidate and its companions may share a fault. Without a
     scheme where there is none. */
  Candidate (*second_opinion)(const Demand *demand, Candidate candidate);
};
