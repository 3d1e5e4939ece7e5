#include "store/layout.h"

#include "store/results_file.h"

#include <errno.h>
#include <string.h>

static herr_t note_trouble(hid_t stack, void *context) {
  (void)stack;
  Trouble *const trouble = context;
  if (!trouble->has_failed) {
    *trouble = (Trouble){true, errno};
  }
  return 0;
}

void results_file_prepare(void) {
  H5dont_atexit(); /* its handler crashes after a close that failed on a full disk */
  H5open();
}

hid_t layout_start(Trouble *trouble) {
  results_file_prepare();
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

static void join_each(Hash *hashes, size_t count, Hash digest, size_t row) {
  for (size_t i = 0; i < count; i++) {
    hashes[i] = hash_join(hashes[i], digest);
    hashes[i].low ^= row;
  }
}

/* Rows often share their text or their sample times with the row above. */
void results_hash_column(Hash *hashes, size_t count, const Column *column, size_t row_count) {
  join_each(hashes, count, hash_digest(column->name, strlen(column->name)), 0);
  if (column->numbers) {
    join_each(hashes, count, hash_digest(column->numbers, row_count * sizeof(double)), 0);
    return;
  }
  const void *digested = NULL;
  size_t digested_size = 0;
  Hash digest = {0};
  for (size_t row = 0; row < row_count; row++) {
    const char *const text = column->texts ? column->texts[row] : NULL;
    const void *const bytes = text ? (const void *)text : column->arrays[row].values;
    const size_t size = text ? strlen(text) : column->arrays[row].count * sizeof(double);
    if (text || size > 0) {
      digest = bytes == digested && size == digested_size ? digest : hash_digest(bytes, size);
      digested = bytes;
      digested_size = size;
      join_each(hashes, count, digest, text ? 0 : row);
    }
  }
}

uint64_t results_table_checksum(const Table *table) {
  Hash hash = {0};
  for (size_t i = 0; i < table->columns.count; i++) {
    results_hash_column(&hash, 1, table->columns.items[i], table->row_count);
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
