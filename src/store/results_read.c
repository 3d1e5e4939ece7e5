#include "base/slab.h"
#include "base/text.h"
#include "store/layout.h"
#include "store/packing.h"
#include "store/results_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Deflate shrinks nothing by more. */
enum { MOST_SHRINKAGE = 1032 };

typedef struct {
  Arena *arena;
  Slab cells;
  Trouble trouble;
  hid_t access, file;
  hsize_t file_size; /* bounds every count in the file before memory is taken for it */
} Reader;

/* One dataset's values: doubles, or texts of `width` bytes. */
typedef struct {
  H5T_class_t class;
  size_t count, width;
  void *values;
} Dataset;

static void require(Reader *reader, bool condition) {
  reader->trouble.has_failed |= !condition;
}

static uint64_t read_attribute(Reader *reader, hid_t object, const char *name) {
  const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
  const hid_t space = H5Aget_space(attribute);
  uint64_t value = 0;
  require(reader, H5Sget_simple_extent_npoints(space) == 1 &&
                      H5Aread(attribute, H5T_NATIVE_UINT64, &value) >= 0);
  H5Sclose(space);
  H5Aclose(attribute);
  return value;
}

static Dataset read_dataset(Reader *reader, hid_t group, const char *name) {
  const hid_t dataset = H5Dopen2(group, name, H5P_DEFAULT);
  const hid_t space = H5Dget_space(dataset);
  const hid_t type = H5Dget_type(dataset);
  Dataset result = {.class = H5Tget_class(type),
                    .count = (size_t)H5Sget_simple_extent_npoints(space),
                    .width = H5Tget_size(type)};
  require(reader,
          result.width > 0 && result.count <= MOST_SHRINKAGE * reader->file_size / result.width);
  if (!reader->trouble.has_failed) {
    const bool is_text = result.class == H5T_STRING;
    result.values =
        slab_allocate(&reader->cells, result.count * (is_text ? result.width : sizeof(double)));
    require(reader, packed_read(dataset, result.count, result.values) ||
                        (H5Tis_variable_str(type) == 0 &&
                         H5Dread(dataset, is_text ? type : H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL,
                                 H5P_DEFAULT, result.values) >= 0));
  }
  H5Tclose(type);
  H5Sclose(space);
  H5Dclose(dataset);
  return reader->trouble.has_failed ? (Dataset){0} : result;
}

static const char *text_at(Reader *reader, const Dataset *texts, size_t row) {
  const char *const start = (const char *)texts->values + row * texts->width;
  return *start ? text_copy(reader->arena, start, strnlen(start, texts->width)) : "";
}

static void fill_arrays(Reader *reader, Column *column, size_t row_count, const Dataset *data,
                        const Dataset *offsets) {
  require(reader, data->class != H5T_STRING && offsets->class == H5T_INTEGER &&
                      offsets->count == row_count + 1);
  const double *const starts = offsets->values;
  for (size_t row = 0; row < row_count && !reader->trouble.has_failed; row++) {
    require(reader, starts[row] >= 0 && starts[row] <= starts[row + 1] &&
                        starts[row + 1] <= (double)data->count);
    if (!reader->trouble.has_failed) {
      column->arrays[row] = (Array){(const double *)data->values + (size_t)starts[row],
                                    (size_t)(starts[row + 1] - starts[row])};
    }
  }
}

static void read_column(Reader *reader, hid_t group, Table *table, const char *name) {
  Arena *const arena = reader->arena;
  const Dataset data = read_dataset(reader, group, name);
  const char *const offsets_name = text_format(arena, "%s" OFFSETS_SUFFIX, name);
  if (H5Lexists(group, offsets_name, H5P_DEFAULT) > 0) {
    const Dataset offsets = read_dataset(reader, group, offsets_name);
    const ColumnType type = data.class == H5T_INTEGER ? COLUMN_INDICES : COLUMN_ARRAYS;
    fill_arrays(reader, table_column(arena, table, name, type), table->row_count, &data, &offsets);
  } else if (data.count != table->row_count || !data.values) {
    require(reader, false);
  } else if (data.class == H5T_STRING) {
    const Column *const column = table_column(arena, table, name, COLUMN_TEXTS);
    for (size_t row = 0; row < table->row_count; row++) {
      column->texts[row] = text_at(reader, &data, row);
    }
  } else {
    memcpy(table_column(arena, table, name, COLUMN_NUMBERS)->numbers, data.values,
           data.count * sizeof(double));
  }
}

/* In the order of their writing. */
static TextList member_names(Reader *reader, hid_t group) {
  H5G_info_t info = {0};
  H5Gget_info(group, &info);
  TextList names = {0};
  for (hsize_t i = 0; i < info.nlinks && !reader->trouble.has_failed; i++) {
    const ssize_t length =
        H5Lget_name_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, NULL, 0, H5P_DEFAULT);
    const size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *const name = NEW(reader->arena, char, size);
    H5Lget_name_by_idx(group, ".", H5_INDEX_CRT_ORDER, H5_ITER_INC, i, name, size, H5P_DEFAULT);
    LIST_PUSH(reader->arena, names, name);
  }
  return names;
}

static Table *read_table(Reader *reader, const char *name) {
  const hid_t group = H5Gopen2(reader->file, name, H5P_DEFAULT);
  Table *const table =
      table_create(reader->arena, name, read_attribute(reader, group, ROWS_ATTRIBUTE));
  require(reader, table->row_count <= reader->file_size);
  const TextList columns = member_names(reader, group);
  for (size_t i = 0; i < columns.count && !reader->trouble.has_failed; i++) {
    if (!strstr(columns.items[i], OFFSETS_SUFFIX)) {
      read_column(reader, group, table, columns.items[i]);
    }
  }
  require(reader,
          read_attribute(reader, group, CHECKSUM_ATTRIBUTE) == results_table_checksum(table));
  H5Gclose(group);
  return table;
}

/* Gives the file's format version, or 0. */
static uint64_t open_file(Reader *reader, const char *path) {
  reader->access = layout_start(&reader->trouble);
  reader->file = H5Fopen(path, H5F_ACC_RDONLY, reader->access);
  H5Fget_filesize(reader->file, &reader->file_size);
  return read_attribute(reader, reader->file, FORMAT_ATTRIBUTE);
}

static void close_file(const Reader *reader) {
  H5Fclose(reader->file);
  layout_finish(reader->access);
}

static bool check_version(uint64_t version, const char *path, Error *error) {
  if (version > RESULTS_FORMAT_VERSION) {
    return REFUSE(error, ((Place){path, 0}),
                  "its format version %llu is newer than %d, the last that this sweep knows; "
                  "use a newer sweep",
                  (unsigned long long)version, RESULTS_FORMAT_VERSION);
  }
  return true;
}

bool results_file_read(Arena *arena, const char *path, Results *results, Error *error) {
  const Place place = {path, 0};
  if (access(path, R_OK) != 0) {
    return REFUSE(error, place, "cannot read it: %s", strerror(errno));
  }
  Reader reader = {.arena = arena, .cells = {.arena = arena}};
  const uint64_t version = open_file(&reader, path);
  if (version == RESULTS_FORMAT_VERSION) {
    const TextList names = member_names(&reader, reader.file);
    for (size_t i = 0; i < names.count && !reader.trouble.has_failed; i++) {
      /* What people have added to the file is passed over. */
      if (H5Aexists_by_name(reader.file, names.items[i], ROWS_ATTRIBUTE, H5P_DEFAULT) > 0) {
        LIST_PUSH(arena, results->tables, read_table(&reader, names.items[i]));
      }
    }
  }
  close_file(&reader);
  if (!check_version(version, path, error)) {
    return false;
  }
  if (version == 0) {
    return REFUSE(error, place, "not a results file of sweep, or one that is cut short or damaged");
  }
  if (reader.trouble.has_failed || !results_find(results, "study") ||
      !results_find(results, "runs")) {
    return REFUSE(error, place, "damaged, or changed since sweep wrote it; run its study again");
  }
  return true;
}

static uint64_t stored_checksum(Reader *reader, const char *table_name) {
  const hid_t group = H5Gopen2(reader->file, table_name, H5P_DEFAULT);
  const uint64_t checksum = read_attribute(reader, group, CHECKSUM_ATTRIBUTE);
  H5Gclose(group);
  return checksum;
}

const Table *results_file_read_table(Arena *arena, const char *path, const char *name,
                                     uint64_t checksum) {
  Reader reader = {.arena = arena, .cells = {.arena = arena}};
  open_file(&reader, path);
  const Table *const table =
      stored_checksum(&reader, name) == checksum ? read_table(&reader, name) : NULL;
  close_file(&reader);
  return reader.trouble.has_failed ? NULL : table;
}

uint64_t results_file_checksum(const char *path, const char *table_name) {
  Reader reader = {0};
  open_file(&reader, path);
  const uint64_t checksum = stored_checksum(&reader, table_name);
  close_file(&reader);
  return checksum;
}

bool results_file_holds(const char *path, const Results *results, const uint64_t *checksums) {
  Reader reader = {0};
  open_file(&reader, path);
  H5G_info_t root = {0};
  H5Gget_info(reader.file, &root);
  require(&reader, root.nlinks == results->tables.count);
  for (size_t i = 0; i < results->tables.count && !reader.trouble.has_failed; i++) {
    require(&reader, stored_checksum(&reader, results->tables.items[i]->name) == checksums[i]);
  }
  close_file(&reader);
  return !reader.trouble.has_failed;
}

bool results_file_read_study_path(Arena *arena, const char *path, const char **study_path,
                                  Error *error) {
  Reader reader = {.arena = arena, .cells = {.arena = arena}};
  const uint64_t version = open_file(&reader, path);
  const Dataset paths = read_dataset(&reader, reader.file, "study/path");
  const bool has_path = paths.class == H5T_STRING && paths.count == 1;
  *study_path = has_path ? text_at(&reader, &paths, 0) : "";
  close_file(&reader);
  return check_version(version, path, error);
}
