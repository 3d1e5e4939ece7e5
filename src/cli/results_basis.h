#pragma once

#include "store/basis.h"
#include "study/presentation.h"

/* What the files that `drawn` makes of these results depend on. Comments, expectations and formats
   are no part of it, nor is what `sweep report --set` changes in their own, `stored` presentation.
 */
Basis results_basis(Arena *arena, const Results *results, const Presentation *stored,
                    const Presentation *drawn);
