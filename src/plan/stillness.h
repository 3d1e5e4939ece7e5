/* Runs in which nothing moves agree at every step, and so show no order. */
#pragma once

#include "plan/survey.h"

/* Whether it finished, and stayed where it began but for round-off. */
bool job_is_still(const Job *job);

/* Whether its finest run finished, and none that did has moved. */
bool trial_is_still(const Trial *trial);

bool case_has_moved(const Case *subject);

/* Whether a force could act between the steps, unseen. Of a command's forces nothing is known. */
bool case_may_hide_load(const Case *subject);
