#include "store/layout.h"

#include "store/results_file.h"

#include <errno.h>

static herr_t note_trouble(hid_t stack, void *context) {
  (void)stack;
  Trouble *const trouble = context;
  if (!trouble->has_failed) {
    *trouble = (Trouble){true, errno};
  }
  return 0;
}

hid_t layout_start(Trouble *trouble) {
  H5dont_atexit(); /* its handler crashes after a close that failed on a full disk */
  H5Eset_auto2(H5E_DEFAULT, note_trouble, trouble);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);

  /* From 1.8 on, the file's structure carries checksums. */
  H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
#if H5_VERSION_GE(1, 10, 7)
  /* A file never changes once it has its name, and cluster disks may have no locks. */
  H5Pset_file_locking(access, false, true);
#endif
  return access;
}

void layout_finish(hid_t access) {
  H5Pclose(access);
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

hid_t layout_timeless(hid_t class) {
  const hid_t properties = H5Pcreate(class);
  H5Pset_obj_track_times(properties, false);
  return properties;
}

Hash results_hash_column(Hash hash, const Column *column, size_t row_count) {
  hash = hash_text(hash, column->name);
  if (column->numbers) {
    return hash_bytes(hash, column->numbers, row_count * sizeof(double));
  }
  for (size_t row = 0; row < row_count; row++) {
    if (column->texts) {
      hash = hash_text(hash, column->texts[row]);
    } else if (column->arrays[row].count > 0) {
      const Array array = column->arrays[row];
      hash = hash_bytes(hash, array.values, array.count * sizeof(double));
      hash.low ^= row;
    }
  }
  return hash;
}

uint64_t layout_checksum(const Table *table) {
  Hash hash = {0};
  for (size_t i = 0; i < table->columns.count; i++) {
    hash = results_hash_column(hash, table->columns.items[i], table->row_count);
  }
  return hash.low;
}

bool results_table_is_large(const Table *table) {
  enum { LARGE_BYTES = 64 << 20 };
  size_t count = table->columns.count * table->row_count;
  for (size_t i = 0; i < table->columns.count; i++) {
    const Column *const column = table->columns.items[i];
    for (size_t row = 0; column->arrays && row < table->row_count; row++) {
      count += column->arrays[row].count;
    }
  }
  return count * sizeof(double) > LARGE_BYTES;
}
