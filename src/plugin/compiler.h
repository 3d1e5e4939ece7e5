/* The user's C compiler, which is $CC or else cc. Any thread may call these, and none prints. */
#pragma once

#include "base/file.h"
#include "base/text.h"

/* The program, and any arguments that $CC gives it. */
TextList compiler_words(Arena *arena);

/* A new folder under `parent`, or under $TMPDIR if that is NULL, which is removed with its files
   when the arena is freed. NULL if it cannot be made. */
const char *compiler_build_folder(Arena *arena, const char *parent);

/* Makes `build_folder/library.so` of a C file, with no fused operations. NULL ends `flags`. A
   compiler that is missing, or what it says against the file, is refused at `place`. */
const char *compiler_compile(Arena *arena, const char *build_folder, const char *source,
                             const char *const *flags, Place place, Error *error);
