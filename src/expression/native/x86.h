/* The few x86-64 instructions that tapes need, for processors with AVX2 or AVX-512. The encodings
   are those of Intel's Software Developer's Manual, volume 2, chapter 2. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* General registers, by their use here. A routine's four arguments stay in the first four. */
typedef enum {
  POINTER_VARIABLES = 3,
  POINTER_NUMBERS = 5,
  POINTER_SCRATCH = 14,
  POINTER_LAST = 15, /* to the outputs' pointers, or else a count of turns */
  POINTER_INDEX = 1, /* a call loses it */
  POINTER_OUTPUT = 8 /* plus the group */
} Pointer;

typedef struct {
  uint8_t base;    /* a Pointer */
  bool is_indexed; /* by POINTER_INDEX, in bytes */
  bool is_shared;  /* one number serves all lanes */
  int32_t offset;
} Address;

enum { IN_MEMORY = -1 };

/* A vector register, or else an address. */
typedef struct {
  int vector;
  Address address;
} Location;

typedef enum {
  X86_SQRT = 0x51,
  X86_ADD = 0x58,
  X86_MULTIPLY = 0x59,
  X86_SUBTRACT = 0x5c,
  X86_DIVIDE = 0x5e,
  X86_MAXIMUM = 0x5f,
} Arithmetic;

typedef struct {
  Arena *arena;
  LIST(uint8_t) bytes;
  bool has_avx512;
  size_t lanes;        /* that the next instructions work on: 1, or those of a whole register */
  size_t output_count; /* of the pointers at POINTER_LAST */
  size_t scratch_size; /* the bytes taken so far */
} Assembler;

/* Starts a routine of four pointers or whole numbers, on one lane. */
Assembler x86_enter(Arena *arena, bool has_avx512, size_t output_count, size_t scratch_size);

/* Ends it, and gives its address, which lasts as long as the program. NULL if the system allows no
   new code. */
void *x86_leave(Assembler *assembler);

void x86_set_lanes(Assembler *assembler, size_t lanes);

/* Room in the scratch for so many vectors. */
Address x86_reserve(Assembler *assembler, size_t count);

void x86_load(Assembler *assembler, int vector, Location from);
void x86_store(Assembler *assembler, Address to, int vector);

/* result = a op b, or the root of b. Only AVX-512 can share the number at b among lanes. */
void x86_compute(Assembler *assembler, Arithmetic operation, int result, int a, Location b);

/* sum += a b, with one rounding. */
void x86_fuse(Assembler *assembler, int sum, int a, Location b);

/* result = max(a, |b|), for an a that is not negative. Without AVX-512, result must be neither. */
void x86_peak(Assembler *assembler, int result, int a, Location b);

/* The argument at that position of the next call. */
void x86_pass_number(Assembler *assembler, size_t position, uint32_t number);
void x86_pass_address(Assembler *assembler, size_t position, Address address);

/* It loses all vector registers. */
void x86_call(Assembler *assembler, uintptr_t function);

void x86_set_index(Assembler *assembler, int32_t bytes);

/* Adds `step` to the counter, and goes back to the byte `start` while it is below `end`. */
void x86_repeat(Assembler *assembler, Pointer counter, int8_t step, int32_t end, size_t start);
