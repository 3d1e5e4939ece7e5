/* The loops that run schemes, and the coefficients that each takes. */
#pragma once

#include "scheme/stepper.h"

/* The parts of a state that theory may give different orders. */
typedef enum {
  PART_PLAIN,
  PART_ALGEBRAIC,
  PART_CONSTRAINED_VELOCITY,
  PART_MULTIPLIER,
} StatePart;

struct Trace;

struct Family {
  const char *name;
  bool is_implicit;           /* its solves follow the SolverSettings */
  bool is_static;             /* it finds an equilibrium, and no motion */
  bool differences_positions; /* to get velocities and multipliers under constraints */
  unsigned handles;           /* the Feature bits of the equations that it steps */

  /* Allocates the family's own memory. The stepper already holds the initial state. */
  void (*start)(Arena *arena, Stepper *stepper);

  /* An adaptive family has the second in place of the first. */
  bool (*step)(Stepper *stepper, double time, double step);
  bool (*step_adaptively)(Stepper *stepper, double *time, double end_time);

  /* The rest may be NULL: no objection, one stage, nothing but the name to hash. */
  const char *(*objection)(const Scheme *scheme, const Model *model);
  size_t (*stage_count)(const Scheme *scheme);
  Hash (*hash)(Hash hash, const Scheme *scheme);

  /* The most that is left of the order in that part; 0 if it does not converge. */
  unsigned (*order_of)(const Scheme *scheme, StatePart part, bool has_equal_steps);

  /* Writes down a step that follows an equal one, with exactly the rounding of `step`, for machine
     code to repeat. */
  void (*trace)(const Stepper *stepper, double step, struct Trace *trace);

  /* What of the user's it would run, in words, and where the study says so. */
  const char *(*needs_trust)(Arena *arena, const Scheme *scheme, Place *place);

  /* A family whose steps another program takes has this, and no step: whether that program is told
     the value of the key, such as `dt` or `seed`. */
  bool (*passes_on)(const Scheme *scheme, const char *key);

  /* For a scheme whose history only its steps reveal: writes the matrix of a step on a linear
     model, row by row, and gives its size, at most `most`; or 0 if there is none. */
  size_t (*step_matrix)(Stepper *stepper, double step, size_t most, double *matrix);
};

/* For the messages that refuse others. */
#define CONSTRAINED_SCHEMES "rattle, radau5, generalized_alpha, hht or a BDF scheme"

/* One loop, under the name that the shape of `a` earns. */
extern const Family EXPLICIT_RUNGE_KUTTA, DIAGONALLY_IMPLICIT, FULLY_IMPLICIT;
extern const Family
    PROJECTED; /* and then makes the velocities and multipliers fit the constraints */
typedef struct {
  size_t stages;
  const double *a; /* row by row */
  const double *b;
  const double *c; /* NULL: the sums of the rows */
} Tableau;

const Family *tableau_family(const Tableau *tableau);
double tableau_node(const Tableau *tableau, size_t stage);

/* Kick 1, drift 1, kick 2, ... */
extern const Family SPLITTING, RATTLE;
typedef struct {
  size_t count;
  const double *kicks; /* NULL: Verlet steps as long as the drifts, the last of which is 0 */
  const double *drifts;
} Splitting;

double splitting_kick(const Splitting *splitting, size_t stage);

extern const Family BDF;
enum { BDF_MOST_STEPS = 6 };
typedef struct {
  size_t steps;
  const char *start; /* the scheme that takes the first steps; NULL: BDF of rising order */
} Bdf;

/* Newmark's scheme has both alphas 0. */
extern const Family NEWMARK;
typedef struct {
  double alpha_m, alpha_f, beta, gamma;
} Newmark;

/* Second order, with the most damping of high frequencies that the alphas allow. */
#define NEWMARK_FROM_ALPHAS(m, f)                                                                  \
  { m, f, (1 - (m) + (f)) * (1 - (m) + (f)) / 4, 0.5 - (m) + (f) }
#define NEWMARK_FROM_RHO(rho) NEWMARK_FROM_ALPHAS((2 * (rho)-1) / ((rho) + 1), (rho) / ((rho) + 1))

extern const Family ADAPTIVE;
typedef struct {
  const void *gsl_type; /* the address of one of GSL's gsl_odeiv2_step_type pointers */
  bool needs_jacobian;
} Adaptive;

extern const Family ROSENBROCK;
enum { ROSENBROCK_STAGES = 8 };
typedef struct {
  double gamma;
  double nodes[ROSENBROCK_STAGES], d[ROSENBROCK_STAGES];
  double a[ROSENBROCK_STAGES][ROSENBROCK_STAGES], c[ROSENBROCK_STAGES][ROSENBROCK_STAGES];
} Rosenbrock;

/* These take no coefficients. */
extern const Family LINEARLY_IMPLICIT, AVERAGE_VECTOR_FIELD, LIE_GROUP, STATIC, TAYLOR;
