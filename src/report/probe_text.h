/* The answer itself, for a reader to set the errors against. */
#pragma once

#include "study/presentation.h"

/* Lines that give the probe at the end of the most trustworthy run, and name that run. There are
   none where no run finished. */
TextList probe_text(Arena *arena, const Results *results, const Wording *wording);
