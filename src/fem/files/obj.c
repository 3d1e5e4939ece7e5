/* Wavefront's OBJ, for flat meshes. The faces and lines after `g NAME` or `o NAME` are a group. */
#include "base/text.h"
#include "fem/files/listing.h"

#include <string.h>

typedef struct {
  Listing *listing;
  HashIndex numbers; /* of the groups, by name */
  const char *name;
  int64_t number;
} Obj;

static void read_vertex(Listing *listing, const char *at) {
  Scanner *const file = listing->node_file;
  double point[3] = {0};
  for (size_t k = 0; k < 2 || (k == 2 && scan_has_word(file)); k++) {
    point[k] = scan_coordinate(file);
  }
  listing_add_node(listing, at, (int64_t)listing->nodes.count + 1, point);
}

/* Of `vertex/texture/normal`, the first. A negative number counts back from the latest vertex. */
static int64_t read_corner(Listing *listing) {
  Word word = scan_word(listing->cell_file);
  const char *const slash = memchr(word.start, '/', word.length);
  word.length = slash ? (size_t)(slash - word.start) : word.length;
  const int64_t number = word_integer(listing->cell_file, word, "a vertex's number");
  return number < 0 ? number + (int64_t)listing->nodes.count + 1 : number;
}

static void add_cell(const Obj *obj, const char *at, size_t dimension, const int64_t *nodes) {
  listing_add_cell(obj->listing, at, dimension, 1, nodes);
  if (obj->number > 0) {
    listing_join(obj->listing, obj->number);
    listing_group(obj->listing, dimension, obj->number)->name = obj->name;
  }
}

static void read_face(const Obj *obj, const char *at) {
  int64_t nodes[3];
  for (size_t i = 0; i < COUNT(nodes); i++) {
    nodes[i] = read_corner(obj->listing);
  }
  if (scan_has_word(obj->listing->cell_file)) {
    listing_refuse_cell(obj->listing, at, "a quadrangle or a larger polygon");
  }
  add_cell(obj, at, 2, nodes);
}

static void read_polyline(const Obj *obj, const char *at) {
  int64_t nodes[2] = {0, read_corner(obj->listing)};
  while (scan_has_word(obj->listing->cell_file)) {
    nodes[0] = nodes[1];
    nodes[1] = read_corner(obj->listing);
    add_cell(obj, at, 1, nodes);
  }
}

static void start_group(Obj *obj, Word name) {
  Arena *const arena = obj->listing->arena;
  obj->name = text_copy(arena, name.start, name.length);
  obj->number = 1 + (int64_t)hash_index_add(arena, &obj->numbers, hash_text((Hash){0}, obj->name),
                                            obj->numbers.count);
}

void obj_read(Listing *listing) {
  Scanner *const file = listing->node_file;
  Obj obj = {.listing = listing};
  while (scan_has_word(file)) {
    scan_begin_line(file);
    const Word keyword = scan_word(file);
    if (word_is(keyword, "v")) {
      read_vertex(listing, keyword.start);
    } else if (word_is(keyword, "f")) {
      read_face(&obj, keyword.start);
    } else if (word_is(keyword, "l")) {
      read_polyline(&obj, keyword.start);
    }
    const Word rest = scan_rest_of_line(file);
    if (word_is(keyword, "g") || word_is(keyword, "o")) {
      start_group(&obj, rest);
    }
  }
}
