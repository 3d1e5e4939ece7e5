/* Integrals of the shape functions: masses, and the weights that turn loads into nodal forces. */
#pragma once

#include "fem/numbering.h"
#include "fem/region.h"
#include "linalg/matrix.h"

typedef struct {
  Matrix matrix;  /* on the free nodes */
  double *shares; /* of the weight, by number: the rows' sums before any node was held */
  double total;   /* held nodes included */
} Mass;

/* A lumped mass gives each node of an element an equal share of it. */
Mass mass_assemble(Arena *arena, const Mesh *mesh, const Numbering *numbering,
                   const Pattern *pattern, double density, bool is_lumped);

/* The integral of each free node's shape function over the faces, by number. */
double *face_shares(Arena *arena, const Mesh *mesh, const Numbering *numbering, const Faces *faces);
