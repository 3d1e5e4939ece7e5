/* The extreme modes of a model, linearised at its initial position. */
#pragma once

#include "model/model.h"

/* x'' + damping x' + omega^2 x = 0. Omega is 0 for a mode that is free or unstable, and NaN if it
   cannot be found, or for a command. The damping is exact where it is Rayleigh's, and otherwise
   errs on the high side. Of a general Equation, a mode is an eigenvalue of its Jacobian with its
   conjugate, so a real one counts as critically damped. */
typedef struct {
  double omega, damping;
} Mode;

/* In the mass norm. */
typedef struct {
  double position, velocity;
} Amplitude;

enum { REMEMBERED_CUTS = 48, DAMPING_CLASSES = 6 };

/* What is known of one model, each part found when it is first asked for. Starts as {0}. */
typedef struct {
  Mode lowest, highest, highest_met;

  /* Of an Equation, those met that may limit a step: the highest at each ratio of damping, and the
     one with the least damping for its omega^2. */
  Mode critical[DAMPING_CLASSES + 1];
  double stiffest; /* if it is of second order and overdamped, its highest omega without damping */
  Hash track;      /* the last that was searched, and the highest omega on it */
  double on_track;

  double of_one_unknown;
  Timing timing;
  bool knows_lowest, knows_highest, knows_highest_met, knows_one_unknown, knows_timing;
  size_t cut_count;
  double cuts[REMEMBERED_CUTS];
  Amplitude beyond[REMEMBERED_CUTS];
} Frequencies;

/* The highest frequency of one unknown with all others held. It is below the model's highest,
   seldom by more than a few times, and costs only one Hessian. NaN for an Equation. */
double frequency_of_one_unknown(const Model *model, Frequencies *known);

Mode mode_highest(const Model *model, Frequencies *known);

/* This one costs a factorisation. */
Mode mode_lowest(const Model *model, Frequencies *known);

/* That bound at another state, where a negative stiffness counts by its size. */
double frequency_of_one_unknown_at(const Model *model, double time, const double *position);

/* Looks for the highest mode among the states of a motion, which stand one after another. */
void modes_meet(const Model *model, Array times, Array positions, Array velocities,
                Frequencies *known);

/* How many states that can look through at little cost. */
double modes_affordable_states(const Model *model);

/* The highest omega of an Equation at the start and at a few whole states, which are NaN where a
   run did not reach them. */
double frequency_on_track(const Model *model, const double *times, Array states,
                          Frequencies *known);

/* The highest at the start, or in that motion if one was met. */
Mode mode_highest_met(const Model *model, Frequencies *known);

/* How far the modes above `omega` still swing at `end_time`, from the initial state alone. */
Amplitude modes_beyond(const Model *model, double omega, double end_time, Frequencies *known);

Timing model_timing(const Model *model, double end_time, Frequencies *known);
