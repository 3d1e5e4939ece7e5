#include "fem/files/listing.h"

#include "base/input_limits.h"

#include <inttypes.h>
#include <math.h>

void listing_add_node(Listing *listing, const char *at, int64_t number, const double point[3]) {
  Scanner *const file = listing->node_file;
  scan_check_count(file, (int64_t)listing->nodes.count + 1, "nodes", LIMIT_MESH_NODES);
  LIST_PUSH(listing->arena, listing->nodes,
            (ListedNode){number, (uint32_t)(at - file->start), (uint32_t)listing->nodes.count});
  for (size_t k = 0; k < 3; k++) {
    if (!isfinite(point[k])) {
      scan_refuse(file, at, "node %" PRId64 " has a coordinate that is not finite", number);
    }
    LIST_PUSH(listing->arena, listing->points, point[k]);
  }
}

void listing_add_cell(Listing *listing, const char *at, size_t dimension, size_t degree,
                      const int64_t *nodes) {
  Scanner *const file = listing->cell_file;
  scan_check_count(file, (int64_t)listing->cells.count + 1, "elements", LIMIT_MESH_ELEMENTS);
  LIST_PUSH(listing->arena, listing->cells,
            (Cell){(uint32_t)(at - file->start), (uint32_t)listing->cell_nodes.count,
                   (uint8_t)dimension, (uint8_t)degree});
  for (size_t i = 0; i < simplex_node_count(dimension, degree); i++) {
    LIST_PUSH(listing->arena, listing->cell_nodes, nodes[i]);
  }
}

ListedGroup *listing_group(Listing *listing, size_t dimension, int64_t number) {
  if (listing->groups.count == 0 || listing->groups.items[listing->latest_group].number != number ||
      listing->groups.items[listing->latest_group].dimension != dimension) {
    const Hash key = hash_bytes((Hash){dimension, 0}, &number, sizeof number);
    listing->latest_group =
        hash_index_add(listing->arena, &listing->group_index, key, listing->groups.count);
  }
  if (listing->latest_group == listing->groups.count) {
    LIST_PUSH(listing->arena, listing->groups, (ListedGroup){"", number, dimension, {0}});
  }
  return &listing->groups.items[listing->latest_group];
}

void listing_join(Listing *listing, int64_t number) {
  if (number == 0) {
    return;
  }
  const size_t cell = listing->cells.count - 1;
  ListedGroup *const group = listing_group(listing, listing->cells.items[cell].dimension, number);
  LIST_PUSH(listing->arena, group->cells, (uint32_t)cell);
  scan_check_count(listing->cell_file, (int64_t)++listing->member_count, "members of groups",
                   2 * LIMIT_MESH_ELEMENTS);
}

void listing_refuse_cell(Listing *listing, const char *at, const char *kind) {
  scan_refuse(listing->cell_file, at,
              "unsupported element: %s; use triangles or tetrahedra of degree 1 or 2", kind);
}
