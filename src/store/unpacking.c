/* HDF5 2.0 gave this call another parameter. */
#define H5Dread_chunk_vers 1

#include "store/packing.h"

#include <isa-l/igzip_lib.h>

static H5Z_filter_t filter_at(hid_t creation, unsigned position) {
  return H5Pget_filter2(creation, position, NULL, NULL, NULL, 0, NULL, NULL);
}

/* 0 unless the dataset has doubles, as a packer stores them. */
static size_t chunk_length(hid_t dataset) {
  const hid_t creation = H5Dget_create_plist(dataset), type = H5Dget_type(dataset);
  hsize_t length = 0;
  const bool is_packed = H5Tequal(type, H5T_NATIVE_DOUBLE) > 0 && H5Pget_nfilters(creation) == 2 &&
                         filter_at(creation, 0) == H5Z_FILTER_SHUFFLE &&
                         filter_at(creation, 1) == H5Z_FILTER_DEFLATE &&
                         H5Pget_chunk(creation, 1, &length) == 1;
  H5Tclose(type);
  H5Pclose(creation);
  return is_packed && length <= PACKED_CHUNK_BYTES / sizeof(double) ? length : 0;
}

static void unshuffle(const uint8_t *restrict planes, size_t length, size_t count,
                      uint8_t *restrict numbers) {
  for (size_t i = 0; i < count; i++) {
    for (size_t plane = 0; plane < sizeof(double); plane++) {
      numbers[i * sizeof(double) + plane] = planes[plane * length + i];
    }
  }
}

/* `packed` has room for twice the planes. */
static bool inflate_chunk(hid_t dataset, hsize_t start, struct inflate_state *stream,
                          uint8_t *packed, uint8_t *planes, size_t size) {
  hsize_t packed_size = 0;
  uint32_t skipped_filters = 0;
  if (H5Dget_chunk_storage_size(dataset, &start, &packed_size) < 0 || packed_size > 2 * size ||
      H5Dread_chunk(dataset, H5P_DEFAULT, &start, &skipped_filters, packed) < 0 ||
      skipped_filters) {
    return false;
  }
  isal_inflate_init(stream);
  stream->crc_flag = ISAL_ZLIB;
  stream->next_in = packed;
  stream->avail_in = (uint32_t)packed_size;
  stream->next_out = planes;
  stream->avail_out = (uint32_t)size;
  return isal_inflate_stateless(stream) == ISAL_DECOMP_OK && stream->avail_out == 0;
}

bool packed_read(hid_t dataset, size_t count, double *numbers) {
  const size_t length = chunk_length(dataset), size = length * sizeof(double);
  if (length == 0) {
    return false;
  }
  Arena arena = {0};
  struct inflate_state *const stream = NEW(&arena, struct inflate_state, 1);
  uint8_t *const packed = NEW(&arena, uint8_t, 2 * size), *const planes =
                                                              NEW(&arena, uint8_t, size);
  bool is_read = true;
  for (size_t start = 0; start < count && is_read; start += length) {
    is_read = inflate_chunk(dataset, start, stream, packed, planes, size);
    unshuffle(planes, length, count - start < length ? count - start : length,
              (uint8_t *)(numbers + start));
  }
  arena_free(&arena);
  return is_read;
}
