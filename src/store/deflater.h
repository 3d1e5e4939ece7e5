/* ISA-L's deflate, at its fastest level that fits its codes to the data. Its bytes can differ
   between kinds of processor. */
#pragma once

#include "base/arena.h"

#include <isa-l/igzip_lib.h>

/* `wrapper` is IGZIP_ZLIB or IGZIP_GZIP. */
static inline struct isal_zstream *deflater_create(Arena *arena, uint16_t wrapper) {
  struct isal_zstream *const stream = NEW(arena, struct isal_zstream, 1);
  isal_deflate_init(stream);
  stream->level = 1;
  stream->level_buf = NEW(arena, uint8_t, ISAL_DEF_LVL1_DEFAULT);
  stream->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
  stream->gzip_flag = wrapper;
  return stream;
}
