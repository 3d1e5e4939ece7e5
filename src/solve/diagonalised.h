/* The inverse of the Jacobian of coupled stages of M a + C v + grad V = 0, where all have the same
   stiffness. In the eigenvectors of the Runge-Kutta matrix it falls apart into matrices of a single
   stage's size (Butcher, BIT 16, 1976). */
#pragma once

#include "solve/preconditioner.h"

typedef struct Diagonalised Diagonalised;

/* NULL unless the matrix has complex eigenvalues, at most one real one, and a basis of eigenvectors,
   and unless the model's band is narrow. */
Diagonalised *diagonalised_create(Arena *arena, const Model *model, size_t count,
                                  const double *matrix, Work *work);

/* The real eigenvalue; 0 if there is none. */
double diagonalised_real_eigenvalue(const Diagonalised *diagonalised);

/* Factors for the complex eigenvalues and the stage's weights. False if it cannot. */
bool diagonalised_build(Diagonalised *diagonalised, const Stage *stage, const Matrix *stiffness,
                        bool is_precise);

/* The preconditioner is that of the real eigenvalue. */
void diagonalised_apply(Diagonalised *diagonalised, Preconditioner *preconditioner,
                        const double *residuals, double *corrections);
