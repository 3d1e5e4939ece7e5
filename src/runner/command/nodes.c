#include "runner/command/nodes.h"

#include <math.h>
#include <stdlib.h>

/* Nodes mostly have consecutive numbers. So those share an entry of the index, which then fits in
   the processor's cache however they are shuffled. */
enum { PAGE_SEATS = 16 };

/* NULL for a number on a new page, after the first frame. */
static Seat *find_seat(Nodes *nodes, double number) {
  const size_t place = number >= 0 && number < 0x1p53 ? (uint64_t)number % PAGE_SEATS : 0;
  const Hash key = hash_number((Hash){0}, number - (double)place + 0.0);
  const size_t end = nodes->seats.count;
  const size_t page = nodes->order ? hash_index_find(&nodes->index, key)
                                   : hash_index_add(nodes->arena, &nodes->index, key, end);
  for (size_t i = 0; page == end && i < PAGE_SEATS; i++) {
    LIST_PUSH(nodes->arena, nodes->seats, (Seat){0});
  }
  return page == HASH_ABSENT ? NULL : &nodes->seats.items[page + place];
}

bool nodes_add(Nodes *nodes, const Printed *cells) {
  const size_t width = nodes->width;
  Seat *const seat = find_seat(nodes, cells[nodes->index_column].value);
  if (!seat || (nodes->order && seat->row_plus_one == 0)) {
    nodes->has_stranger = true;
    nodes->filled++;
    return true;
  }
  if (seat->row_plus_one == 0) {
    for (size_t i = 0; i < width; i++) {
      LIST_PUSH(nodes->arena, nodes->rows, 0);
    }
    seat->row_plus_one = (uint32_t)nodes->filled + 1;
  } else if (seat->frame == nodes->frame) {
    return false;
  }
  seat->frame = nodes->frame;
  double *const row = &nodes->rows.items[(seat->row_plus_one - 1) * width];
  for (size_t i = 0; i < width; i++) {
    row[i] = cells[i].value;
  }
  nodes->filled++;
  return true;
}

static int by_number(const void *first, const void *second) {
  const NumberedRow *const a = first, *const b = second;
  return (a->number > b->number) - (a->number < b->number);
}

static NumberedRow *sort_rows(const Nodes *nodes) {
  NumberedRow *const order = NEW(nodes->arena, NumberedRow, nodes_count(nodes));
  size_t count = 0;
  for (size_t i = 0; i < nodes->seats.count; i++) {
    if (nodes->seats.items[i].row_plus_one > 0) {
      const size_t start = (nodes->seats.items[i].row_plus_one - 1) * nodes->width;
      order[count++] = (NumberedRow){nodes->rows.items[start + nodes->index_column], start};
    }
  }
  qsort(order, count, sizeof *order, by_number);
  return order;
}

bool nodes_end_frame(Nodes *nodes, double *frame) {
  const size_t count = nodes_count(nodes);
  if (nodes->filled != count || nodes->has_stranger) {
    return false;
  }
  nodes->order = nodes->order ? nodes->order : sort_rows(nodes);
  for (size_t i = 0; i < count; i++) {
    for (size_t k = 0; k < nodes->width; k++) {
      frame[k * count + i] = nodes->rows.items[nodes->order[i].start + k];
    }
  }
  nodes->filled = 0;
  nodes->frame++;
  return true;
}
