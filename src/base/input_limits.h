/* Input past these limits is refused before any work. docs/study-file.md states them. */
#pragma once

#include <stdint.h>

#define LIMIT_STUDY_BYTES (UINT64_C(16) << 20)
#define LIMIT_MESH_BYTES (UINT64_C(2) << 30)
#define LIMIT_COMMAND_OUTPUT_BYTES (UINT64_C(1) << 30)
#define LIMIT_STUDY_ENTRIES 500000
#define LIMIT_NAMES 10000 /* constants, coordinates, or schemes of the user's own */
#define LIMIT_SWEPT_KEYS 32
#define LIMIT_FORMULA_OPERATIONS 2500000
#define LIMIT_NESTING 200
#define LIMIT_RUNS 1000000
#define LIMIT_STEPS UINT64_C(100000000000)
#define LIMIT_SAMPLES 10000000
#define LIMIT_MESH_ELEMENTS 30000000
#ifndef LIMIT_MESH_NODES /* scripts/fuzz lowers it, or would spend its time building meshes */
#define LIMIT_MESH_NODES 5000000
#endif
