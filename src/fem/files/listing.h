/* A mesh as its file lists it. Each format's reader fills a listing, and one step cleans it. */
#pragma once

#include "base/hash.h"
#include "fem/files/scanner.h"
#include "fem/mesh.h"

typedef struct {
  int64_t number;
  uint32_t offset; /* in the file, for messages */
  uint32_t position;
} ListedNode;

/* A point, a line, a triangle or a tetrahedron. */
typedef struct {
  uint32_t offset;
  uint32_t first_node; /* in `cell_nodes` */
  uint8_t dimension, degree;
} Cell;

typedef struct {
  const char *name;
  int64_t number;
  size_t dimension;
  LIST(uint32_t) cells;
} ListedGroup;

/* Starts as {0} but for its arena. */
typedef struct {
  Arena *arena;
  Scanner *node_file, *cell_file; /* which take the messages */
  LIST(ListedNode) nodes;
  LIST(double) points; /* three coordinates for each node */
  LIST(Cell) cells;
  LIST(int64_t) cell_nodes; /* the file's numbers, in the order of mesh.h */
  LIST(ListedGroup) groups;
  HashIndex group_index;
  size_t latest_group, member_count;
} Listing;

/* `at` is where the node or the cell stands in its file. */
void listing_add_node(Listing *listing, const char *at, int64_t number, const double point[3]);
void listing_add_cell(Listing *listing, const char *at, size_t dimension, size_t degree,
                      const int64_t *nodes);

/* The group of that dimension and number, which is made if it is new. The next call may move it. */
ListedGroup *listing_group(Listing *listing, size_t dimension, int64_t number);

/* Puts the latest cell into the group of its dimension with that number. 0 is no group. */
void listing_join(Listing *listing, int64_t number);

/* Refuses a cell that is not a simplex of degree 1 or 2. */
void listing_refuse_cell(Listing *listing, const char *at, const char *kind);

/* The cells of the highest dimension become the elements: each once, positively oriented, and
   with their nodes numbered without gaps. The mesh belongs to `arena`. */
bool listing_clean(Arena *arena, Listing *listing, Mesh *mesh);

/* The readers. A file's faults go to its scanner. */
void gmsh_read(Listing *listing);
void medit_read(Listing *listing);
void obj_read(Listing *listing);
void tetgen_read(Listing *listing);

/* Adds the marked faces of a .face or an .edge file to what tetgen_read listed. */
void tetgen_read_faces(Listing *listing, Scanner *file);
