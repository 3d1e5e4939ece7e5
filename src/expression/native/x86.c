#include "expression/native/x86.h"

#include <string.h>
#include <sys/mman.h>

enum { RAX = 0, VBROADCASTSD = 0x19 };

/* An instruction's implied prefix and its table of opcodes. */
enum { PACKED = 1, SCALAR = 3 };
enum { MAP_0F = 1, MAP_0F38, MAP_0F3A };

typedef struct {
  unsigned prefix, map, opcode;
  bool needs_evex;
  bool is_double; /* VEX must say so, where the prefix does not */
} Opcode;

/* System V: where the arguments come, and where a routine keeps them safe from calls. */
static const unsigned ARGUMENTS[] = {7, 6, 2, 1, 8};
static const unsigned KEPT[] = {POINTER_VARIABLES, POINTER_NUMBERS, POINTER_SCRATCH, POINTER_LAST};

/* The lowest byte first. */
static void put(Assembler *assembler, uint64_t bytes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (assembler->bytes.count == assembler->bytes.capacity) {
      assembler->bytes.items =
          arena_make_room(assembler->arena, assembler->bytes.items, assembler->bytes.count,
                          &assembler->bytes.capacity, 1);
    }
    assembler->bytes.items[assembler->bytes.count++] = (uint8_t)(bytes >> 8 * i);
  }
}

static unsigned bit(unsigned number, unsigned place) {
  return number >> place & 1;
}

static void put_registers(Assembler *assembler, unsigned reg, unsigned other) {
  put(assembler, 0xc0 | (reg & 7) << 3 | (other & 7), 1);
}

/* A displacement of one byte counts in units of `unit`. No base here needs a SIB byte of itself. */
static void put_address(Assembler *assembler, unsigned reg, Address address, int32_t unit) {
  const int32_t units = address.offset / unit;
  const bool is_near = units * unit == address.offset && units >= INT8_MIN && units <= INT8_MAX;
  const unsigned base = address.base & 7U;
  put(assembler, (is_near ? 0x40U : 0x80U) | (reg & 7) << 3 | (address.is_indexed ? 4 : base), 1);
  put(assembler, POINTER_INDEX << 3 | base, address.is_indexed);
  put(assembler, (uint32_t)(is_near ? units : address.offset), is_near ? 1 : 4);
}

static void put_general(Assembler *assembler, unsigned opcode, unsigned reg, unsigned other) {
  put(assembler, opcode << 8 | 0x48 | bit(reg, 3) << 2 | bit(other, 3), 2);
}

/* VEX is shorter. EVEX has 32 registers of 8 lanes. */
static void put_vector(Assembler *assembler, Opcode code, int result, int a, Location b) {
  const bool is_memory = b.vector == IN_MEMORY, is_wide = assembler->lanes > 1;
  const unsigned reg = (unsigned)result, source = (unsigned)a;
  const unsigned other = is_memory ? b.address.base : (unsigned)b.vector;
  const unsigned high = bit(reg, 3) << 7 | bit(other, 4) << 6 | bit(other, 3) << 5;
  const unsigned middle = (~source & 15) << 3 | code.prefix;
  int32_t unit = 1;
  if (code.needs_evex || assembler->lanes == 8 || bit(reg | source | other, 4)) {
    const bool is_shared = is_memory && is_wide && b.address.is_shared;
    const bool broadcasts = is_shared && code.opcode != VBROADCASTSD;
    put(assembler, 0x62, 1);
    put(assembler, (~(high | bit(reg, 4) << 4) & 0xf0) | code.map, 1);
    put(assembler, 0x84 | middle, 1);
    put(assembler, (is_wide ? 0x40U : 0) | (broadcasts ? 0x10U : 0) | (bit(source, 4) ? 0 : 8U), 1);
    unit = is_wide && !is_shared ? 64 : 8;
  } else {
    put(assembler, 0xc4, 1);
    put(assembler, (~high & 0xe0) | code.map, 1);
    put(assembler, (code.is_double ? 0x80U : 0) | middle | (is_wide ? 4U : 0), 1);
  }
  put(assembler, code.opcode, 1);
  if (is_memory) {
    put_address(assembler, reg, b.address, unit);
  } else {
    put_registers(assembler, reg, other);
  }
}

static Opcode on_lanes(const Assembler *assembler, unsigned opcode) {
  return (Opcode){assembler->lanes > 1 ? PACKED : SCALAR, MAP_0F, .opcode = opcode};
}

/* vmovapd, vbroadcastsd, and vmovupd or vmovsd */
void x86_load(Assembler *assembler, int vector, Location from) {
  const Opcode code = from.vector != IN_MEMORY ? (Opcode){PACKED, MAP_0F, .opcode = 0x28}
                      : from.address.is_shared && assembler->lanes > 1
                          ? (Opcode){PACKED, MAP_0F38, .opcode = VBROADCASTSD}
                          : on_lanes(assembler, 0x10);
  if (from.vector != vector) {
    put_vector(assembler, code, vector, 0, from);
  }
}

void x86_store(Assembler *assembler, Address to, int vector) {
  put_vector(assembler, on_lanes(assembler, 0x11), vector, 0, (Location){IN_MEMORY, to});
}

void x86_compute(Assembler *assembler, Arithmetic operation, int result, int a, Location b) {
  const bool lacks_first = operation == X86_SQRT && assembler->lanes > 1;
  put_vector(assembler, on_lanes(assembler, operation), result, lacks_first ? 0 : a, b);
}

void x86_fuse(Assembler *assembler, int sum, int a, Location b) {
  const Opcode vfmadd231 = {PACKED, MAP_0F38, assembler->lanes > 1 ? 0xb8 : 0xb9,
                            .is_double = true};
  put_vector(assembler, vfmadd231, sum, a, b);
}

void x86_peak(Assembler *assembler, int result, int a, Location b) {
  if (assembler->has_avx512) {
    enum { LARGER_MAGNITUDE_WITHOUT_SIGN = 0x0b };
    const Opcode vrange = {PACKED, MAP_0F3A, assembler->lanes > 1 ? 0x50 : 0x51,
                           .needs_evex = true};
    put_vector(assembler, vrange, result, a, b);
    put(assembler, LARGER_MAGNITUDE_WITHOUT_SIGN, 1);
    return;
  }
  const Opcode vxorpd = {PACKED, MAP_0F, .opcode = 0x57};
  put_vector(assembler, vxorpd, result, result, (Location){.vector = result});
  x86_compute(assembler, X86_SUBTRACT, result, result, b);
  x86_compute(assembler, X86_MAXIMUM, result, result, b);
  x86_compute(assembler, X86_MAXIMUM, result, result, (Location){.vector = a});
}

/* Code that was compiled for older processors slows down while the upper lanes hold anything. */
static void clear_upper_lanes(Assembler *assembler) {
  put(assembler, 0x77f8c5, assembler->lanes > 1 ? 3 : 0);
}

void x86_set_lanes(Assembler *assembler, size_t lanes) {
  clear_upper_lanes(assembler);
  assembler->lanes = lanes;
}

Address x86_reserve(Assembler *assembler, size_t count) {
  const size_t size = assembler->lanes * sizeof(double);
  const size_t start = (assembler->scratch_size + size - 1) / size * size;
  assembler->scratch_size = start + count * size;
  return (Address){POINTER_SCRATCH, .offset = (int32_t)start};
}

static void find_outputs(Assembler *assembler) {
  for (unsigned i = 0; i < assembler->output_count; i++) {
    put_general(assembler, 0x8b, POINTER_OUTPUT + i, POINTER_LAST);
    put_address(assembler, POINTER_OUTPUT + i,
                (Address){POINTER_LAST, .offset = (int32_t)(i * sizeof(double *))}, 1);
  }
}

static void set_general(Assembler *assembler, unsigned reg, uint32_t number) {
  put_general(assembler, 0xc7, 0, reg);
  put_registers(assembler, 0, reg);
  put(assembler, number, 4);
}

void x86_pass_number(Assembler *assembler, size_t position, uint32_t number) {
  set_general(assembler, ARGUMENTS[position], number);
}

void x86_pass_address(Assembler *assembler, size_t position, Address address) {
  put_general(assembler, 0x8d, ARGUMENTS[position], address.base);
  put_address(assembler, ARGUMENTS[position], address, 1);
}

void x86_call(Assembler *assembler, uintptr_t function) {
  clear_upper_lanes(assembler);
  put_general(assembler, 0xb8, 0, RAX);
  put(assembler, function, 8);
  put(assembler, 0xd0ff, 2);
  find_outputs(assembler);
}

void x86_set_index(Assembler *assembler, int32_t bytes) {
  set_general(assembler, POINTER_INDEX, (uint32_t)bytes);
}

/* add, cmp, jl */
void x86_repeat(Assembler *assembler, Pointer counter, int8_t step, int32_t end, size_t start) {
  put_general(assembler, 0x83, 0, counter);
  put_registers(assembler, 0, counter);
  put(assembler, (uint8_t)step, 1);
  put_general(assembler, 0x81, 0, counter);
  put_registers(assembler, 7, counter);
  put(assembler, (uint32_t)end, 4);
  put(assembler, 0x8c0f, 2);
  put(assembler, start - (assembler->bytes.count + 4), 4);
}

enum { PUSH = 0x50, POP = 0x58 };

static void put_stack(Assembler *assembler, unsigned opcode, unsigned reg) {
  put(assembler, 0x41, bit(reg, 3));
  put(assembler, opcode | (reg & 7), 1);
}

/* It starts with endbr64, which allows a call through a pointer. A fifth push aligns the stack. */
Assembler x86_enter(Arena *arena, bool has_avx512, size_t output_count, size_t scratch_size) {
  Assembler assembler = {arena, {0}, has_avx512, 1, output_count, scratch_size};
  put(&assembler, 0xfa1e0ff3, 4);
  for (size_t i = 0; i < COUNT(KEPT); i++) {
    put_stack(&assembler, PUSH, KEPT[i]);
    put_general(&assembler, 0x8b, KEPT[i], ARGUMENTS[i]);
    put_registers(&assembler, KEPT[i], ARGUMENTS[i]);
  }
  put_stack(&assembler, PUSH, RAX);
  find_outputs(&assembler);
  return assembler;
}

/* The pages are never writable and executable at once. */
void *x86_leave(Assembler *assembler) {
  clear_upper_lanes(assembler);
  put_stack(assembler, POP, RAX);
  for (size_t i = COUNT(KEPT); i-- > 0;) {
    put_stack(assembler, POP, KEPT[i]);
  }
  put(assembler, 0xc3, 1);
  const size_t size = assembler->bytes.count;
  void *const pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    return NULL;
  }
  if (mprotect(memcpy(pages, assembler->bytes.items, size), size, PROT_READ | PROT_EXEC) != 0) {
    munmap(pages, size);
    return NULL;
  }
  return pages;
}
