/* The exact flow of q' = v, v' = -D v, for a D = M^-1 C that is not diagonal. */
#pragma once

#include "scheme/motion.h"

typedef struct DampingFlow DampingFlow;

DampingFlow *damping_flow_create(Arena *arena, const Motion *motion);

/* Whether so long a span is within its reach. */
bool damping_flow_reaches(const DampingFlow *flow, double span);

/* Moves the stepper's state. The span may be negative. */
void damping_flow_follow(const DampingFlow *flow, double span);
