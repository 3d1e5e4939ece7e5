/* The reference of the study file's keys, from their declarations, in three forms. */
#pragma once

void reference_print_text(void);
void reference_print_markdown(void);

/* With the commands and options. */
void reference_print_man_page(void);
