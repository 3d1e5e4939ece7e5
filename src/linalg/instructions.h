/* A file named *_wide.c is compiled once for each instruction set, and exports one table of
   kernels. The table is picked at run time, so one binary is fast here and starts anywhere. */
#pragma once

#include <stdbool.h>

typedef enum { INSTRUCTIONS_BASELINE, INSTRUCTIONS_AVX2, INSTRUCTIONS_AVX512 } InstructionSet;

/* The widest that the processor has and the variable SWEEP_INSTRUCTIONS allows. */
InstructionSet instruction_set(void);
const char *instruction_set_name(void);

/* False if the variable SWEEP_INTERPRET is set. */
bool may_write_code(void);

#define DECLARE_KERNELS(Type, name) extern const Type name##_baseline, name##_avx2, name##_avx512

#ifdef __x86_64__
#define CHOOSE_KERNELS(name)                                                                       \
  ((const __typeof__(name##_baseline) *[]){&name##_baseline, &name##_avx2,                         \
                                           &name##_avx512}[instruction_set()])
#else
#define CHOOSE_KERNELS(name) (&name##_baseline)
#endif
