#include "linalg/instructions.h"

#include "base/text.h"

#include <stdlib.h>

static const char *const NAMES[] = {"baseline", "avx2", "avx512"};

static InstructionSet chosen;
static bool interprets;

__attribute__((constructor)) static void choose(void) {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool has_avx512 = __builtin_cpu_supports("avx512f") &&
                            __builtin_cpu_supports("avx512dq") &&
                            __builtin_cpu_supports("avx512vl");
    chosen = has_avx512 ? INSTRUCTIONS_AVX512 : INSTRUCTIONS_AVX2;
  }
#endif
  interprets = getenv("SWEEP_INTERPRET");
  const char *const allowed = getenv("SWEEP_INSTRUCTIONS");
  for (InstructionSet set = 0; allowed && set < INSTRUCTIONS_AVX512; set++) {
    if (set < chosen && text_names(allowed, NAMES[set])) {
      chosen = set;
    }
  }
}

InstructionSet instruction_set(void) {
  return chosen;
}

bool may_write_code(void) {
  return !interprets;
}

const char *instruction_set_name(void) {
  return NAMES[chosen];
}
