/* Shuffling puts the first bytes of all numbers in one plane, their second bytes in the next, and
   so on. The low planes of computed numbers are noise, on which deflate spends nine tenths of its
   time and gains nothing. So chunks are filtered here, and those planes enter the stream as they
   are. */
#include "store/packing.h"

#include "base/team.h"

#include <assert.h>
#include <stdint.h>
#include <string.h>

#define ZLIB_CONST
#include <zlib.h>

enum {
  CHUNK_BYTES = 512 << 10, /* fits the cache that HDF5 gives a reader */
  STRETCH_CHUNKS = 16,
  PLANE_COUNT = sizeof(double),
};

typedef struct {
  uint8_t *plain, *packed;
  size_t packed_size;
} Chunk;

struct Packer {
  size_t width, plane_count;
  size_t length;     /* of a chunk, in elements */
  size_t room;       /* for a packed one */
  size_t noise_size; /* of each chunk of this stretch */
  Chunk chunks[STRETCH_CHUNKS];
};

Packer *packer_create(Arena *arena, hid_t creation, hid_t type, size_t count) {
  const size_t width = H5Tget_size(type);
  const size_t chunk_count = (count * width - 1) / CHUNK_BYTES + 1;
  Packer *const packer = NEW(arena, Packer, 1);
  packer->width = width;
  packer->plane_count = width == PLANE_COUNT ? PLANE_COUNT : 1;
  packer->length = (count - 1) / chunk_count + 1;
  packer->room = deflateBound(NULL, packer->length * width);
  for (size_t i = 0; i < chunk_count && i < STRETCH_CHUNKS; i++) {
    packer->chunks[i] = (Chunk){.plain = arena_allocate(arena, packer->length, width),
                                .packed = NEW(arena, uint8_t, packer->room)};
  }
  H5Pset_chunk(creation, 1, &(hsize_t){packer->length});
  if (packer->plane_count > 1) {
    H5Pset_shuffle(creation);
  }
  H5Pset_deflate(creation, Z_BEST_SPEED);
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

/* Gives the size of a zlib stream in which the first `noise_size` bytes are only copied. */
static size_t deflate_after(const uint8_t *bytes, size_t size, size_t noise_size, uint8_t *packed,
                            size_t room) {
  z_stream stream = {.next_in = bytes, .avail_out = (uInt)room};
  stream.next_out = packed;
  if (deflateInit(&stream, Z_NO_COMPRESSION) != Z_OK) {
    exit_out_of_memory();
  }
  stream.avail_in = (uInt)noise_size;
  deflate(&stream, Z_BLOCK);
  deflateParams(&stream, Z_BEST_SPEED, Z_DEFAULT_STRATEGY);
  stream.avail_in = (uInt)(size - noise_size);
  const int ending = deflate(&stream, Z_FINISH);
  assert(ending == Z_STREAM_END);
  deflateEnd(&stream);
  return stream.total_out;
}

/* Noise reaches up to the highest plane that does not shrink by a third. */
static size_t find_noise_size(const Packer *packer, const Chunk *chunk) {
  const size_t plane_size = packer->length * packer->width / packer->plane_count;
  size_t noise_size = packer->length * packer->width;
  while (noise_size > 0 && 3 * deflate_after(chunk->plain + noise_size - plane_size, plane_size, 0,
                                             chunk->packed, packer->room) <=
                               2 * plane_size) {
    noise_size -= plane_size;
  }
  return noise_size;
}

static void pack_chunk(void *context, size_t position) {
  Packer *const packer = context;
  Chunk *const chunk = &packer->chunks[position];
  chunk->packed_size = deflate_after(chunk->plain, packer->length * packer->width,
                                     packer->noise_size, chunk->packed, packer->room);
}

static void write_stretch(Packer *packer, hid_t dataset, size_t start, size_t count,
                          const uint8_t *elements) {
  const size_t length = packer->length, size = length * packer->width;
  const size_t chunk_count = (count - 1) / length + 1;
  for (size_t i = 0; i < chunk_count; i++) {
    fill(packer, elements + i * size, i + 1 < chunk_count ? length : count - i * length,
         &packer->chunks[i]);
  }
  packer->noise_size = find_noise_size(packer, &packer->chunks[chunk_count / 2]);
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
