#include "base/text.h"
#include "store/layout.h"
#include "store/packing.h"
#include "store/results_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A dataset up to this size is kept inside its header, which saves HDF5 a third of its time. */
enum { MOST_COMPACT_BYTES = 16 << 10 };

enum { BUFFER_NUMBERS = 1 << 16 };

/* How objects are created: in the order of their writing, and without time stamps. */
typedef struct {
  hid_t group, small_dataset, large_dataset;
} Creation;

/* A table that is being written. The arena lasts for one column. */
typedef struct {
  Arena arena;
  const Creation *creation;
  hid_t group;
  size_t row_count;
  bool is_packed;
} Group;

/* A dataset that is being written, a stretch at a time. */
typedef struct {
  hid_t id, type;
  Packer *packer; /* or NULL */
} Dataset;

static hid_t ordered(hid_t class) {
  const hid_t properties = layout_timeless(class);
  H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED);
  return properties;
}

static void write_attribute(hid_t object, const char *name, uint64_t value) {
  const hid_t space = H5Screate(H5S_SCALAR);
  const hid_t attribute = H5Acreate2(object, name, H5T_STD_U64LE, space, H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(attribute, H5T_NATIVE_UINT64, &value);
  H5Aclose(attribute);
  H5Sclose(space);
}

static Dataset create_dataset(Group *group, const char *name, hid_t type, hsize_t count) {
  const bool is_small = count > 0 && count * H5Tget_size(type) <= MOST_COMPACT_BYTES;
  hid_t properties = is_small ? group->creation->small_dataset : group->creation->large_dataset;
  Dataset dataset = {.type = type};
  if (group->is_packed && count > 0 && !is_small) {
    properties = H5Pcopy(properties);
    dataset.packer = packer_create(&group->arena, properties, type, count);
  }
  const hid_t space = H5Screate_simple(1, &count, NULL);
  dataset.id = H5Dcreate2(group->group, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
  H5Sclose(space);
  if (dataset.packer) {
    H5Pclose(properties);
  }
  return dataset;
}

static void write_stretch(const Dataset *dataset, hsize_t start, hsize_t count,
                          const void *values) {
  if (dataset->packer) {
    packer_write(dataset->packer, dataset->id, start, count, values);
    return;
  }
  const hid_t in_memory = H5Screate_simple(1, &count, NULL);
  const hid_t in_file = H5Dget_space(dataset->id);
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &start, NULL, &count, NULL);
  H5Dwrite(dataset->id, dataset->type, in_memory, in_file, H5P_DEFAULT, values);
  H5Sclose(in_file);
  H5Sclose(in_memory);
}

static void write_dataset(Group *group, const char *name, hid_t type, size_t count,
                          const void *values) {
  const Dataset dataset = create_dataset(group, name, type, count);
  if (dataset.packer) {
    packer_write(dataset.packer, dataset.id, 0, count, values);
  } else if (count > 0) {
    H5Dwrite(dataset.id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
  }
  H5Dclose(dataset.id);
}

static void write_texts(Group *group, const Column *column) {
  const size_t row_count = group->row_count;
  size_t width = 1;
  for (size_t row = 0; row < row_count; row++) {
    const size_t length = strlen(column->texts[row]);
    width = length > width ? length : width;
  }
  char *const cells = arena_allocate(&group->arena, row_count, width);
  for (size_t row = 0; row < row_count; row++) {
    memcpy(cells + row * width, column->texts[row], strlen(column->texts[row]));
  }
  const hid_t type = H5Tcopy(H5T_C_S1);
  H5Tset_size(type, width);
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  H5Tset_cset(type, H5T_CSET_UTF8);
  write_dataset(group, column->name, type, row_count, cells);
  H5Tclose(type);
}

/* The rows go end to end through a small buffer: a second copy of them all may not fit in memory.
   HDF5 would clear a megabyte for each conversion, so indices are converted here. */
static void write_end_to_end(Arena *arena, const Dataset *dataset, const Column *column,
                             size_t total) {
  const size_t stretch = dataset->packer ? packer_stretch(dataset->packer) : BUFFER_NUMBERS;
  const size_t room = total < stretch ? total : stretch;
  double *const buffer = NEW(arena, double, room);
  int32_t *const indices = column->type == COLUMN_INDICES ? NEW(arena, int32_t, room) : NULL;
  const Array *row = column->arrays;
  size_t taken = 0; /* of that row */
  for (size_t start = 0; start < total; start += room) {
    const size_t count = total - start < room ? total - start : room;
    for (size_t filled = 0; filled < count;) {
      for (; taken == row->count; row++) {
        taken = 0;
      }
      const size_t piece =
          row->count - taken < count - filled ? row->count - taken : count - filled;
      memcpy(buffer + filled, row->values + taken, piece * sizeof(double));
      filled += piece;
      taken += piece;
    }
    for (size_t i = 0; indices && i < count; i++) {
      indices[i] = (int32_t)buffer[i];
    }
    write_stretch(dataset, start, count, indices ? (const void *)indices : buffer);
  }
}

static bool are_equal(const Column *first, const Column *second, size_t row_count) {
  bool is_equal = first->type == second->type;
  for (size_t row = 0; is_equal && row < row_count; row++) {
    const Array a = first->arrays[row], b = second->arrays[row];
    is_equal = a.count == b.count && (a.count == 0 || a.values == b.values ||
                                      memcmp(a.values, b.values, a.count * sizeof(double)) == 0);
  }
  return is_equal;
}

/* An earlier column with the same arrays, as the probe has with a coordinate; or NULL. */
static const Column *find_twin(const Table *table, const Column *column) {
  for (Column *const *other = table->columns.items; *other != column; other++) {
    if (are_equal(column, *other, table->row_count)) {
      return *other;
    }
  }
  return NULL;
}

static void write_arrays(Group *group, const Table *table, const Column *column) {
  const size_t row_count = group->row_count;
  uint64_t *const offsets = NEW(&group->arena, uint64_t, row_count + 1);
  for (size_t row = 0; row < row_count; row++) {
    offsets[row + 1] = offsets[row] + column->arrays[row].count;
  }
  const size_t total = offsets[row_count];
  const Column *const twin = total > BUFFER_NUMBERS ? find_twin(table, column) : NULL;
  if (twin) {
    H5Lcreate_soft(twin->name, group->group, column->name, H5P_DEFAULT, H5P_DEFAULT);
  } else {
    const hid_t type = column->type == COLUMN_INDICES ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE;
    const Dataset dataset = create_dataset(group, column->name, type, total);
    write_end_to_end(&group->arena, &dataset, column, total);
    H5Dclose(dataset.id);
  }
  write_dataset(group, text_format(&group->arena, "%s" OFFSETS_SUFFIX, column->name),
                H5T_NATIVE_INT64, row_count + 1, offsets);
}

static void write_table(const Creation *creation, hid_t file, const Table *table,
                        uint64_t checksum) {
  Group group = {.creation = creation,
                 .group = H5Gcreate2(file, table->name, H5P_DEFAULT, creation->group, H5P_DEFAULT),
                 .row_count = table->row_count,
                 .is_packed = results_table_is_large(table)};
  write_attribute(group.group, ROWS_ATTRIBUTE, table->row_count);
  write_attribute(group.group, CHECKSUM_ATTRIBUTE, checksum);
  for (size_t i = 0; i < table->columns.count; i++) {
    const Column *const column = table->columns.items[i];
    if (column->numbers) {
      write_dataset(&group, column->name, H5T_NATIVE_DOUBLE, table->row_count, column->numbers);
    } else if (column->texts) {
      write_texts(&group, column);
    } else {
      write_arrays(&group, table, column);
    }
    arena_free(&group.arena);
  }
  H5Gclose(group.group);
}

static Trouble write_file(const Results *results, const uint64_t *checksums, const char *path) {
  Trouble trouble = {0};
  const hid_t access = layout_start(&trouble);
  const hid_t root = ordered(H5P_FILE_CREATE);
  const Creation creation = {ordered(H5P_GROUP_CREATE), layout_timeless(H5P_DATASET_CREATE),
                             layout_timeless(H5P_DATASET_CREATE)};
  H5Pset_layout(creation.small_dataset, H5D_COMPACT);
  const hid_t file = H5Fcreate(path, H5F_ACC_EXCL, root, access);
  write_attribute(file, FORMAT_ATTRIBUTE, RESULTS_FORMAT_VERSION);
  for (size_t i = 0; i < results->tables.count && !trouble.has_failed; i++) {
    write_table(&creation, file, results->tables.items[i], checksums[i]);
  }
  H5Fflush(file, H5F_SCOPE_LOCAL); /* closing alone can hide a failed write */
  H5Fclose(file);
  H5Pclose(creation.large_dataset);
  H5Pclose(creation.small_dataset);
  H5Pclose(creation.group);
  H5Pclose(root);
  layout_finish(access);
  return trouble;
}

static Trouble sync_file(const char *path) {
  const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) {
    return (Trouble){true, errno};
  }
  const bool has_failed = fsync(descriptor) != 0;
  const Trouble trouble = {has_failed, errno};
  close(descriptor);
  return trouble;
}

bool results_file_write(const Results *results, const uint64_t *checksums, const char *path,
                        Error *error) {
  Trouble trouble = write_file(results, checksums, path);
  if (!trouble.has_failed) {
    trouble = sync_file(path);
  }
  if (trouble.has_failed) {
    return GIVE_UP(error, "cannot write %s: %s", basename(path), strerror(trouble.first_errno));
  }
  return true;
}
