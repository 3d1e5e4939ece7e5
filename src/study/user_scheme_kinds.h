/* A reader for each `family` of a [scheme NAME] section. user_scheme.c lists them with their keys.
 */
#pragma once

#include "scheme/scheme.h"
#include "study/section.h"

struct SchemeSection {
  Arena *arena;
  const Section *section;
  const Context *context;

  /* They last, with the present constants if the kind sees those. Required keys are there. */
  const Settings *settings;

  /* To be completed. It has its name, the order claimed or 0, and COEFFICIENTS_UNKNOWN. */
  Scheme *scheme;
  Error *error;
};

bool user_scheme_runge_kutta(const SchemeSection *from);
bool user_scheme_splitting(const SchemeSection *from);
bool user_scheme_bdf(const SchemeSection *from);
bool user_scheme_newmark(const SchemeSection *from);
bool user_scheme_generalized_alpha(const SchemeSection *from);
bool user_scheme_c(const SchemeSection *from);
