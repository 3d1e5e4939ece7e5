/* The end of the road, for running and reporting alike: results go to a folder and the terminal. */
#pragma once

#include "cli/options.h"
#include "study/presentation.h"

typedef struct {
  const Results *results;
  const Presentation *presentation;
  const Presentation *stored; /* the results' own, if that is another */
  const char *folder;
  bool is_new; /* so the results file is written too */

  /* If set, the results of no other study file that still exists are replaced. */
  const char *sole_study;

  /* If set, it is called once the results are in place, and before another call may write there. */
  void (*settle)(void *context, const Results *results);
  void *context;
} Delivery;

/* Optional: lets gnuplot load while the results are being made. */
void deliver_prepare(const Options *options);

/* To the terminal alone. */
void deliver_summary(const Delivery *delivery, const Options *options);

/* When only the figures fail, all else is still published and printed. */
bool deliver(const Delivery *delivery, const Options *options, Error *error);

/* Both do nothing without --junit. The check comes before any work: it refuses to replace a file
   that is neither a JUnit report nor named .xml, as `--junit a.ini b.ini` would. */
bool deliver_check_junit(const Options *options, Error *error);
bool deliver_junit(const Results *studies, size_t count, const Options *options, Error *error);
