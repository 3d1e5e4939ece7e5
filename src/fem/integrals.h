/* Integrals of the shape functions: masses, and the weights that turn loads into nodal forces. */
#pragma once

#include "fem/cells.h"
#include "fem/numbering.h"
#include "linalg/matrix.h"

typedef struct {
  Matrix matrix;  /* on the free nodes */
  double *shares; /* of the weight, by number: the rows' sums before any node was held */
  double total;   /* held nodes included */
} Mass;

/* `densities` are by element. A lumped mass gives each node of an element an equal share of it. */
Mass mass_assemble(Arena *arena, const Mesh *mesh, const Numbering *numbering,
                   const Pattern *pattern, const double *densities, bool is_lumped);

/* The integral of each node's shape function over the cells, by node. */
double *cell_shares(Arena *arena, const Mesh *mesh, const Cells *cells);

/* The same, lumped so that every node of a cell has a positive share of it. */
double *cell_lumped_shares(Arena *arena, const Mesh *mesh, const Cells *cells);
