/* The machine code that this call has made. It holds operations, positions and the addresses of
   this program's functions: none of the user's text, and none of the numbers. So runs that differ
   only in their numbers share it. */
#pragma once

#include "base/hash.h"
#include "expression/native/x86.h"

typedef struct {
  void *code;          /* NULL if there is none */
  size_t scratch_size; /* in numbers */
} Routine;

/* Of a vector register. 0 where no code is made: on a processor without AVX2, or with the variable
   SWEEP_INTERPRET set. */
size_t routine_lanes(void);

/* `reserved` numbers at the start of the scratch are the caller's. */
Assembler routine_start(Arena *arena, size_t output_count, size_t reserved);
Routine routine_finish(Assembler *assembler);

/* The routine of that shape, which `write` is asked for only once. Any thread may call it. */
Routine routine_find(Hash shape, Routine (*write)(Arena *scratch, const void *source),
                     const void *source);
