/* Datasets under HDF5's shuffle and deflate filters, which every reader has. */
#pragma once

#include "base/arena.h"

#include <hdf5.h>
#include <stdbool.h>

/* It fits the cache that HDF5 gives a reader. */
enum { PACKED_CHUNK_BYTES = 512 << 10 };

/* Takes a dataset's elements in their order, a stretch at a time. */
typedef struct Packer Packer;

/* Has `creation` make a packed dataset of so many elements, at least one. */
Packer *packer_create(Arena *arena, hid_t creation, hid_t type, size_t count);

/* Each write starts at a multiple of this, and ends at one or with the dataset. */
size_t packer_stretch(const Packer *packer);

void packer_write(Packer *packer, hid_t dataset, size_t start, size_t count, const void *elements);

/* Reads all `count` doubles of a packed dataset several times as fast as H5Dread. False for any
   other dataset, and for one that is damaged. */
bool packed_read(hid_t dataset, size_t count, double *numbers);
