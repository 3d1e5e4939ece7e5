/* Ctrl-C and its kin end the program at once, unless a thread has something to clear away first,
   such as a child or a temporary folder. Finished runs are already in the journal. */
#pragma once

#include <stdbool.h>

void interrupt_prepare(void);

/* Between these two, a thread asks now and then whether it is to hurry. If so, the second does not
   return. They do not nest. */
void interrupt_defer(void);
void interrupt_allow(void);

bool interrupt_is_pending(void);
