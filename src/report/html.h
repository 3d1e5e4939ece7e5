#pragma once

#include "report/figures.h"

/* Writes report.html: one page that needs no other file. */
bool html_write(const Results *results, const Presentation *presentation, const Pictures *pictures,
                const char *folder, Error *error);
