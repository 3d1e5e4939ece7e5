/* The inverse of the Jacobian of coupled stages of M a + C v + grad V = 0, where all have the same
   stiffness. In the eigenvectors of the Runge-Kutta matrix it falls apart into matrices of a single
   stage's size (Butcher, BIT 16, 1976). */
#pragma once

#include "solve/preconditioner.h"

typedef struct Diagonalised Diagonalised;

/* NULL unless the matrix has complex eigenvalues, at most one real one, and a basis of
   eigenvectors, and unless the model's band is narrow. The preconditioner serves the real
   eigenvalue. */
Diagonalised *diagonalised_create(Arena *arena, const Model *model, size_t count,
                                  const double *matrix, Preconditioner *preconditioner, Work *work);

/* The real eigenvalue; 0 if there is none. */
double diagonalised_real_eigenvalue(const Diagonalised *diagonalised);

/* Factors for the complex eigenvalues, with the stage's weights and the stiffness of the
   preconditioner's last build. False if it cannot. */
bool diagonalised_build(Diagonalised *diagonalised, const Stage *stage);

void diagonalised_apply(Diagonalised *diagonalised, const double *residuals, double *corrections);
