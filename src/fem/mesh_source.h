/* From the keys of a solid to its mesh. */
#pragma once

#include "base/key.h"
#include "fem/mesh.h"

/* Makes the box or reads the file that `mesh` and `size` name, then applies `refine`, `degree` and
   `scale`. A mesh past the limits is refused before it is built. */
bool mesh_from_settings(Arena *arena, const Settings *settings, Mesh *mesh, Error *error);

/* Refuses a box past the limits. A file's size is known only once it is read. */
bool mesh_check_box(const Settings *settings, Error *error);
