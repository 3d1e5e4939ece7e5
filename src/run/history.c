#include "run/history.h"

void history_add(Arena *arena, History *history, const Run *run, const Record *record) {
  if (hash_index_append(arena, &history->index, run_hash(run))) {
    LIST_PUSH(arena, history->records, record);
  }
}

const Record *history_find(const History *history, const Run *run) {
  const size_t position = hash_index_find(&history->index, run_hash(run));
  return position == HASH_ABSENT ? NULL : history->records.items[position];
}
