/* The runs of a study so far, and what they show. The planner keeps nothing between rounds: a
   survey replays every decision from the start, with the records that exist, until it needs one
   that does not. What it then lacks is the next round; once it lacks nothing, it holds the
   conclusions. */
#pragma once

#include "judge/error_bar.h"
#include "judge/series.h"
#include "ladder/distance.h"
#include "run/history.h"
#include "run/runner.h"
#include "run/track.h"

typedef enum { ROLE_RUN, ROLE_REFERENCE, ROLE_CHECK, ROLE_STABILITY } Role;

/* A run that was asked for. Its record is NULL until it has finished; {0} is no job at all. */
typedef struct {
  Run run;
  const Record *record;
} Job;

typedef LIST(Job) Jobs;

/* A job, and why it was asked for. `swept` are the keys that describe it. */
typedef struct {
  Job job;
  Role role;
  const Ladder *ladder;
  const Swept *swept;
} Request;

/* Why a point does not count. The floors come first, so that they can index an array. */
typedef enum {
  LEFT_BY_REFERENCE,
  LEFT_BY_SOLVER,
  LEFT_BY_DIGITS,
  LEFT_BY_ROUND_OFF,
  FLOOR_COUNT,
  LEFT_DIVERGED = FLOOR_COUNT,
  LEFT_FAILED,
  LEFT_UNMEASURED,
  LEFT_UNSHARED,
  LEFT_TOO_COARSE,
  NOT_LEFT_OUT,
} LeftOut;

/* A run's place on the order figure, in the study's own measure. */
typedef struct {
  double size;
  double error;               /* NaN without one */
  double floors[FLOOR_COUNT]; /* how much of the error may be due to each */
  double slope;               /* from the next coarser point */
  bool is_saturated;          /* its error is comparable to the motion itself */
  LeftOut left_out;
} Point;

typedef struct {
  Level level;
  Job job;
  Job other_tolerance; /* the looser run that this one replaced, or the tighter that checks it */
  bool is_automatic;
  bool shows_states; /* in a figure or an export */

  /* What measuring it gave, kept until the run or its reference changes. */
  const Record *measured, *measured_against;
  Distances at_end;
  double error, solver_share;
  bool shares_too_few; /* rows with its reference, for an error over the trajectory */

  Point point;
} Rung;

/* What decided a verdict, where that was not the slopes of the study's own measure. */
typedef enum {
  CAUSE_NONE,
  CAUSE_COEFFICIENTS, /* they fail their order conditions */
  CAUSE_QUANTITY,     /* one of them falls short */
  CAUSE_STIFFNESS,    /* the rates are low, but at steps that miss the fastest motion */
  CAUSE_SHORT_LOAD,   /* the steps pass over it */
  CAUSE_MISSED,       /* the steps pass over something else that the reference meets */
  CAUSE_STILL,        /* nothing moves */
  CAUSE_IGNORED_STEP, /* every run gives the same numbers */
  CAUSE_STRAY_RUN,    /* one at another kind of step lies off the curve */
  CAUSE_OTHER_LIMIT,  /* another scheme of the same program converges to something else */
  CAUSE_SPECIAL_END,  /* runs to another end time fall short */
} Cause;

typedef struct {
  const char *quantity; /* NULL for the study's own measure */
  Promise promise;
  Finding finding;
  Cause cause;
  size_t until; /* the last checkpoint that was used */
} Judgement;

typedef struct Case Case;
typedef struct Axis Axis;

/* A ladder on trial. */
typedef struct {
  const Ladder *ladder;
  Case *subject;
  const Axis *axis;
  LIST(Rung) rungs; /* coarse to fine */

  /* Runs that can only refute a claim which nothing proves. */
  Jobs finer;   /* each at half the step of the last */
  Jobs strays;  /* at steps that halving never reaches */
  Jobs shorter; /* a ladder to an earlier end time */

  bool is_filled_in, has_spent_budget;
  bool is_judged;
  double fit;
  Judgement own, whole; /* on the study's own measure, and on all the evidence */
  LIST(Judgement) quantities;
  bool is_suspect; /* a finer run could refute it */

  double predicted_dt, measured_dt;
  bool leads_stability; /* it is the first ladder of its problem and scheme, and holds those two */
} Trial;

/* A candidate for the reference, with the runs that size its error. */
typedef struct {
  Job job, near, far, finer;
  Job second;         /* an opinion by another kind of scheme, if any */
  const Swept *swept; /* the keys that describe it */
  ErrorBar bar;
  double solver_share, round_off, printed;
  bool is_accused;  /* by a ladder that closes in on something else */
  bool is_disputed; /* by the second opinion */
  bool loses_modes;
} Attempt;

/* What errors are measured against. */
typedef enum {
  TRUTH_NONE,
  TRUTH_EXACT,
  TRUTH_RUN,
  TRUTH_KNOWN_TO_RUNS, /* each tells its own error */
  TRUTH_LIMIT,         /* of the ladder itself, whose runs solve different problems */
} Truth;

typedef struct Survey Survey;

/* One problem, with all that is measured against one truth. */
struct Case {
  Survey *survey;
  Case *sibling; /* in a ring of the problem's cases, where each scheme is its own reference */
  const Problem *problem;
  const Runner *runner; /* of the reference */
  LIST(Trial *) trials;
  bool is_waiting; /* for a run that has not finished */
  Ruler ruler;

  Truth truth;
  LIST(Attempt) attempts;
  size_t chosen;       /* the attempt that is the reference */
  const Record *exact; /* the exact solution's track, once it is needed */

  double amplification[CHECKPOINT_COUNT]; /* of round-off by the motion; at least 1 */
};

struct Survey {
  Arena *arena;
  const Study *study;
  const History *history;
  Case *cases;
  size_t case_count;
  Trial *trials;         /* one for each ladder */
  LIST(Request) extras;  /* all that were not asked for as rungs */
  LIST(Request) missing; /* each once */
  HashIndex missing_index;
  ColumnType *swept_types;
  Table *one_run; /* for matching a run against a figure's selection */
};

static inline bool job_is_ok(const Job *job) {
  return job->record && job->record->outcome.status == STATUS_OK;
}

/* Steps that it took or will take, substeps included. */
static inline double job_steps(const Job *job) {
  const Clock *const clock = &job->run.clock;
  if (clock->policy == CLOCK_ADAPTIVE) {
    return job->record ? (double)job->record->outcome.steps : 0;
  }
  return clock->dt > 0
             ? round(clock->end_time * clock_rate(clock)) * fmax(1, (double)clock->substeps)
             : 1;
}

static inline bool job_is_slight(const Job *job) {
  return job->run.runner->expense(&job->run, job->record) == EXPENSE_SLIGHT;
}

static inline Rung *trial_finest(const Trial *trial) {
  return &trial->rungs.items[trial->rungs.count - 1];
}

/* NULL unless the truth is a run. */
static inline const Attempt *reference_chosen(const Case *subject) {
  return subject->attempts.count > 0 ? &subject->attempts.items[subject->chosen] : NULL;
}

/* Whether the user fixed its step. */
static inline bool reference_is_named(const Case *subject) {
  return subject->problem->reference_dt > 0;
}
