/* Shuffling puts the first bytes of all numbers in one plane, their second bytes in the next, and
   so on. Chunks are filtered here and not by HDF5, whose zlib takes over ten times as long as
   ISA-L. */
#include "store/packing.h"

#include "base/team.h"
#include "store/deflater.h"

#include <assert.h>
#include <string.h>

enum {
  HEADERS_BYTES = 64,
  STRETCH_CHUNKS = 16,
  PLANE_COUNT = sizeof(double),
};

typedef struct {
  uint8_t *plain, *packed;
  size_t packed_size;
} Chunk;

struct Packer {
  size_t width, plane_count;
  size_t length; /* of a chunk, in elements */
  size_t room;   /* for a packed one, which at worst is stored in blocks of 64 KiB */
  Chunk chunks[STRETCH_CHUNKS];
};

Packer *packer_create(Arena *arena, hid_t creation, hid_t type, size_t count) {
  const size_t width = H5Tget_size(type);
  const size_t chunk_count = (count * width - 1) / PACKED_CHUNK_BYTES + 1;
  Packer *const packer = NEW(arena, Packer, 1);
  packer->width = width;
  packer->plane_count = width == PLANE_COUNT ? PLANE_COUNT : 1;
  packer->length = (count - 1) / chunk_count + 1;
  packer->room = packer->length * width + packer->length * width / 1000 + HEADERS_BYTES;
  for (size_t i = 0; i < chunk_count && i < STRETCH_CHUNKS; i++) {
    packer->chunks[i] = (Chunk){.plain = arena_allocate(arena, packer->length, width),
                                .packed = NEW(arena, uint8_t, packer->room)};
  }
  H5Pset_chunk(creation, 1, &(hsize_t){packer->length});
  if (packer->plane_count > 1) {
    H5Pset_shuffle(creation);
  }
  H5Pset_deflate(creation, 1);
  return packer;
}

size_t packer_stretch(const Packer *packer) {
  return STRETCH_CHUNKS * packer->length;
}

/* Through a tile of fixed size, which compilers transpose in vector registers. */
static void shuffle(const uint8_t *numbers, size_t count, size_t length, uint8_t *planes) {
  enum { TILE = 256 };
  for (size_t start = 0; start < count; start += TILE) {
    const size_t taken = count - start < TILE ? count - start : TILE;
    uint8_t tile[PLANE_COUNT][TILE];
    for (size_t i = 0; i < taken; i++) {
      for (size_t plane = 0; plane < PLANE_COUNT; plane++) {
        tile[plane][i] = numbers[(start + i) * PLANE_COUNT + plane];
      }
    }
    for (size_t plane = 0; plane < PLANE_COUNT; plane++) {
      memcpy(planes + plane * length + start, tile[plane], taken);
    }
  }
}

/* Past the end of the dataset, a chunk keeps whatever it held. */
static void fill(const Packer *packer, const uint8_t *elements, size_t count, const Chunk *chunk) {
  if (packer->plane_count > 1) {
    shuffle(elements, count, packer->length, chunk->plain);
  } else {
    memcpy(chunk->plain, elements, count * packer->width);
  }
}

static void pack_chunk(void *context, size_t position) {
  Packer *const packer = context;
  Chunk *const chunk = &packer->chunks[position];
  Arena arena = {0};
  struct isal_zstream *const stream = deflater_create(&arena, IGZIP_ZLIB);
  stream->next_in = chunk->plain;
  stream->avail_in = (uint32_t)(packer->length * packer->width);
  stream->next_out = chunk->packed;
  stream->avail_out = (uint32_t)packer->room;
  stream->end_of_stream = 1;
  const int status = isal_deflate_stateless(stream);
  assert(status == COMP_OK);
  chunk->packed_size = stream->total_out;
  arena_free(&arena);
}

static void write_stretch(Packer *packer, hid_t dataset, size_t start, size_t count,
                          const uint8_t *elements) {
  const size_t length = packer->length, size = length * packer->width;
  const size_t chunk_count = (count - 1) / length + 1;
  for (size_t i = 0; i < chunk_count; i++) {
    fill(packer, elements + i * size, i + 1 < chunk_count ? length : count - i * length,
         &packer->chunks[i]);
  }
  team_share(chunk_count, pack_chunk, packer);
  for (size_t i = 0; i < chunk_count; i++) {
    H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, &(hsize_t){start + i * length},
                   packer->chunks[i].packed_size, packer->chunks[i].packed);
  }
}

void packer_write(Packer *packer, hid_t dataset, size_t start, size_t count, const void *elements) {
  const size_t stretch = packer_stretch(packer);
  for (size_t done = 0; done < count; done += stretch) {
    write_stretch(packer, dataset, start + done, count - done < stretch ? count - done : stretch,
                  (const uint8_t *)elements + done * packer->width);
  }
}
