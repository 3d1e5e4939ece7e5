/* MEDIT's text format. A cell's reference is the number of its group. */
#include "base/input_limits.h"
#include "base/text.h"
#include "fem/files/listing.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct {
  const char *keyword;
  size_t dimension, degree;
} SHAPES[] = {{"Edges", 1, 1},   {"Triangles", 2, 1},   {"Tetrahedra", 3, 1},
              {"EdgesP2", 1, 2}, {"TrianglesP2", 2, 2}, {"TetrahedraP2", 3, 2}};

/* How the keywords of all other cells start. */
static const char *const UNSUPPORTED[] = {
    "Quadrilaterals", "Hexahedra", "Prisms", "Pentahedra", "Pyramids", "TrianglesP", "TetrahedraP"};

static size_t read_count(Scanner *file, const char *things, size_t limit) {
  return scan_check_count(file, scan_integer(file, "a count"), things, limit);
}

static int64_t read_reference(Scanner *file) {
  const int64_t reference = scan_integer(file, "a reference number");
  scan_end_line(file);
  return reference;
}

static void read_vertices(Listing *listing, size_t dimension) {
  Scanner *const file = listing->node_file;
  for (size_t left = read_count(file, "nodes", LIMIT_MESH_NODES); left > 0 && file->is_fine;
       left--) {
    scan_begin_line(file);
    const char *const at = file->at;
    double point[3] = {0};
    for (size_t k = 0; k < dimension; k++) {
      point[k] = scan_coordinate(file);
    }
    read_reference(file);
    listing_add_node(listing, at, (int64_t)listing->nodes.count + 1, point);
  }
}

static void read_cells(Listing *listing, size_t dimension, size_t degree) {
  Scanner *const file = listing->cell_file;
  for (size_t left = read_count(file, "elements", LIMIT_MESH_ELEMENTS); left > 0 && file->is_fine;
       left--) {
    scan_begin_line(file);
    const char *const at = file->at;
    int64_t nodes[MOST_ELEMENT_NODES];
    for (size_t i = 0; i < simplex_node_count(dimension, degree); i++) {
      nodes[i] = scan_integer(file, "a node's number");
    }
    listing_add_cell(listing, at, dimension, degree, nodes);
    listing_join(listing, read_reference(file));
  }
}

static void read_section(Listing *listing, Word keyword) {
  Scanner *const file = listing->cell_file;
  for (size_t i = 0; i < COUNT(SHAPES); i++) {
    if (word_is(keyword, SHAPES[i].keyword)) {
      read_cells(listing, SHAPES[i].dimension, SHAPES[i].degree);
      return;
    }
  }
  for (size_t i = 0; i < COUNT(UNSUPPORTED); i++) {
    if (strncasecmp(keyword.start, UNSUPPORTED[i], strlen(UNSUPPORTED[i])) == 0 &&
        scan_integer(file, "a count") > 0) {
      listing_refuse_cell(listing, keyword.start,
                          text_copy(listing->arena, keyword.start, keyword.length));
    }
  }
  while (scan_has_word(file) && !isalpha((unsigned char)*file->at)) {
    scan_word(file);
  }
}

void medit_read(Listing *listing) {
  Scanner *const file = listing->node_file;
  const Word first = scan_word(file);
  if (!word_is(first, "MeshVersionFormatted")) {
    scan_refuse_word(file, first, "MeshVersionFormatted, which starts a MEDIT file");
  }
  scan_integer(file, "the format's version");
  size_t dimension = 3;
  for (Word keyword; (keyword = scan_word(file)).length > 0 && !word_is(keyword, "End");) {
    if (word_is(keyword, "Dimension")) {
      dimension = read_count(file, "dimensions", 3);
    } else if (word_is(keyword, "Vertices")) {
      read_vertices(listing, dimension);
    } else if (isalpha((unsigned char)keyword.start[0]) &&
               keyword.start + keyword.length < file->end) {
      read_section(listing, keyword);
    } else {
      scan_refuse_word(file, keyword, "a keyword (after as many entries as the last one's count)");
    }
  }
}
