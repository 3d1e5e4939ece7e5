/* Datasets under HDF5's shuffle and deflate filters, which every reader has. */
#pragma once

#include "base/arena.h"

#include <hdf5.h>

/* Takes a dataset's elements in their order, a stretch at a time. */
typedef struct Packer Packer;

/* Has `creation` make a packed dataset of so many elements, at least one. */
Packer *packer_create(Arena *arena, hid_t creation, hid_t type, size_t count);

/* Each write starts at a multiple of this, and ends at one or with the dataset. */
size_t packer_stretch(const Packer *packer);

void packer_write(Packer *packer, hid_t dataset, size_t start, size_t count, const void *elements);
