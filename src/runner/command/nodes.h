/* Gathers rows that come in any order into frames, with the nodes in the order of their numbers.
   The first frame says which nodes there are. */
#pragma once

#include "base/hash.h"
#include "base/printed.h"

typedef struct {
  uint32_t row_plus_one; /* 0 where there is no node */
  uint32_t frame;        /* in which the row was last written */
} Seat;

typedef struct {
  double number;
  size_t start; /* in `rows` */
} NumberedRow;

/* Starts with its first three members. */
typedef struct {
  Arena *arena;
  size_t width, index_column;
  HashIndex index; /* from a node's number to its page */
  LIST(Seat) seats;
  LIST(double) rows;  /* of the open frame */
  NumberedRow *order; /* of the rows; NULL until the first frame has ended */
  uint32_t frame;
  size_t filled; /* rows of the open frame */
  bool has_stranger;
} Nodes;

/* False, and takes nothing, if the open frame has that node already. */
bool nodes_add(Nodes *nodes, const Printed *cells);

/* Ends the open frame, and writes each column's values in turn. False if its nodes are not those of
   the first. */
bool nodes_end_frame(Nodes *nodes, double *frame);

static inline size_t nodes_count(const Nodes *nodes) {
  return nodes->rows.count / nodes->width;
}
