#include "store/journal_entry.h"

#include <string.h>
#include <unistd.h>

static const uint64_t REPEATED = UINT64_C(1) << 62, BORROWED = UINT64_C(1) << 63;

Hash journal_entry_checksum(const JournalEntry *entry) {
  return hash_bytes((Hash){0}, (const char *)entry + sizeof entry->head.checksum,
                    entry->head.size - sizeof entry->head.checksum);
}

static Hash address_of(Array array) {
  return hash_bytes((Hash){0}, &array, sizeof array);
}

Loans journal_entry_loans(Arena *arena, const Table *lender) {
  Loans loans = {0};
  for (size_t i = 0; i < lender->columns.count; i++) {
    const Column *const column = lender->columns.items[i];
    for (size_t row = 0; column->type == COLUMN_ARRAYS && row < lender->row_count; row++) {
      if (column->arrays[row].count > 1) {
        hash_index_add(arena, &loans, address_of(column->arrays[row]), i * lender->row_count + row);
      }
    }
  }
  return loans;
}

/* The record's arrays, and then its quantities' samples. */
static Array array_at(const Record *record, size_t i) {
  return i < ARRAY_COUNT ? record->arrays[i] : record->quantities.items[i - ARRAY_COUNT].samples;
}

/* What stands in the entry for that array: its count, or where else it is. */
static uint64_t code_of(const Record *record, size_t i, const Loans *loans) {
  const Array array = array_at(record, i);
  if (array.count <= 1) {
    return array.count;
  }
  for (size_t k = 0; k < i && k < ARRAY_COUNT; k++) {
    if (record->arrays[k].values == array.values && record->arrays[k].count == array.count) {
      return REPEATED + k;
    }
  }
  const size_t cell = loans->count > 0 ? hash_index_find(loans, address_of(array)) : HASH_ABSENT;
  return cell == HASH_ABSENT ? array.count : BORROWED + cell;
}

JournalHead journal_entry_measure(JournalHead head, const Record *record, const Loans *loans) {
  size_t own_count = 0, borrowed_count = 0, text_size = strlen(record->message) + 1;
  for (size_t i = 0; i < ARRAY_COUNT + record->quantities.count; i++) {
    const uint64_t code = code_of(record, i, loans);
    own_count += code < REPEATED ? code : 0;
    borrowed_count += code >= BORROWED ? array_at(record, i).count : 0;
  }
  for (size_t i = 0; i < record->quantities.count; i++) {
    text_size += strlen(record->quantities.items[i].name) + 1;
  }
  head.size = sizeof(JournalEntry) + record->quantities.count * sizeof(Quantity) +
              (own_count + text_size / sizeof(double) + 1) * sizeof(double);
  head.borrowed_size = borrowed_count * sizeof(double);
  return head;
}

static uint64_t put_array(void **at, const Record *record, size_t i, const Loans *loans) {
  const uint64_t code = code_of(record, i, loans);
  if (code > 0 && code < REPEATED) {
    *at = mempcpy(*at, array_at(record, i).values, code * sizeof(double));
  }
  return code;
}

JournalEntry *journal_entry_pack(Slab *slab, JournalHead head, const Record *record,
                                 const Loans *loans) {
  head = journal_entry_measure(head, record, loans);
  JournalEntry *const entry = slab_allocate(slab, head.size);
  entry->head = head;
  entry->outcome = record->outcome;
  entry->quantity_count = record->quantities.count;
  Quantity *const quantities = (Quantity *)(entry + 1);
  void *at = quantities + entry->quantity_count;
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    entry->counts[i] = put_array(&at, record, i, loans);
  }
  for (size_t i = 0; i < entry->quantity_count; i++) {
    quantities[i] = record->quantities.items[i];
    quantities[i].name = NULL;
    quantities[i].samples = (Array){NULL, put_array(&at, record, ARRAY_COUNT + i, loans)};
  }
  at = stpcpy(at, record->message) + 1;
  for (size_t i = 0; i < entry->quantity_count; i++) {
    at = stpcpy(at, record->quantities.items[i].name) + 1;
  }
  entry->head.checksum = journal_entry_checksum(entry);
  return entry;
}

/* Takes so many items of that size from the bytes that are left, if more remain. */
static bool take(uint64_t *bytes_left, uint64_t count, size_t size) {
  const bool fits = count <= (*bytes_left - 1) / size;
  *bytes_left -= fits ? count * size : 0;
  return fits;
}

bool journal_entry_is_sound(const JournalEntry *entry) {
  const Quantity *const quantities = (const Quantity *)(entry + 1);
  uint64_t left = entry->head.size - sizeof *entry;
  bool fits = take(&left, entry->quantity_count, sizeof(Quantity));
  for (size_t i = 0; fits && i < ARRAY_COUNT + entry->quantity_count; i++) {
    const uint64_t count =
        i < ARRAY_COUNT ? entry->counts[i] : quantities[i - ARRAY_COUNT].samples.count;
    fits = count >= REPEATED || take(&left, count, sizeof(double));
  }
  uint64_t text_count = 0;
  for (; fits && left > 0; left--) {
    text_count += ((const char *)entry)[entry->head.size - left] == '\0';
  }
  return text_count > entry->quantity_count && (unsigned)entry->outcome.status <= STATUS_FAILED &&
         hash_equal(entry->head.checksum, journal_entry_checksum(entry));
}

static bool read_at(int file, uint64_t offset, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
    if (count <= 0) {
      return false;
    }
    done += (size_t)count;
  }
  return true;
}

bool journal_head_read(int file, uint64_t offset, uint64_t file_size, JournalHead *head) {
  return offset < file_size && read_at(file, offset, head, sizeof *head) &&
         head->size > sizeof(JournalEntry) && head->size <= file_size - offset;
}

const JournalEntry *journal_entry_read(Slab *slab, int file, uint64_t offset,
                                       const JournalHead *head) {
  JournalEntry *const entry = slab_allocate(slab, head->size);
  const bool is_read = read_at(file, offset, entry, head->size) && entry->head.size == head->size &&
                       hash_equal(entry->head.key, head->key);
  return is_read && journal_entry_is_sound(entry) ? entry : NULL;
}

/* The arrays that the record has so far are in place. */
static bool take_array(uint64_t code, const double **numbers, const Record *record,
                       const Table *lender, Array *array) {
  if (code < REPEATED) {
    *array = (Array){code > 0 ? *numbers : NULL, code};
    *numbers += code;
    return true;
  }
  if (code < REPEATED + ARRAY_COUNT) {
    *array = record->arrays[code - REPEATED];
    return true;
  }
  const size_t cell = code - BORROWED;
  const Array *const cells = lender && cell < lender->columns.count * lender->row_count
                                 ? lender->columns.items[cell / lender->row_count]->arrays
                                 : NULL;
  *array = cells ? cells[cell % lender->row_count] : (Array){0};
  return cells;
}

const Record *journal_entry_unpack(Arena *arena, const JournalEntry *entry, const Table *lender) {
  const size_t count = entry->quantity_count;
  Quantity *const quantities = arena_copy(arena, entry + 1, count, sizeof(Quantity));
  Record *const record = NEW(arena, Record, 1);
  *record = (Record){.outcome = entry->outcome, .quantities = {quantities, count, count}};
  const double *numbers = (const double *)((const Quantity *)(entry + 1) + count);
  bool is_whole = true;
  for (size_t i = 0; i < ARRAY_COUNT; i++) {
    is_whole &= take_array(entry->counts[i], &numbers, record, lender, &record->arrays[i]);
  }
  for (size_t i = 0; i < count; i++) {
    is_whole &=
        take_array(quantities[i].samples.count, &numbers, record, lender, &quantities[i].samples);
  }
  const char *text = record->message = (const char *)numbers;
  for (size_t i = 0; i < count; i++) {
    quantities[i].name = text += strlen(text) + 1;
  }
  return is_whole ? record : NULL;
}
