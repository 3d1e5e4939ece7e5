/* Stages that must be solved together: k_i = f(t + c_i h, base_i + h sum of a_ij k_j). */
#pragma once

#include "scheme/family.h"

typedef struct Coupled Coupled;

/* For `count` stages of the tableau from `first` on. It steps the stepper's model, by the
   stepper's settings, and counts its work there. */
Coupled *coupled_create(Arena *arena, Stepper *stepper, const Tableau *tableau, size_t first,
                        size_t count);

/* For k = f(t, base + h k) alone, where that is not the minimum of anything. */
Coupled *coupled_create_single(Arena *arena, Stepper *stepper);

/* `bases` and `rates` hold one state's worth for each stage. False if the solver gave up. */
bool coupled_solve(Coupled *coupled, double time, double step, const double *bases, double *rates);
