/* Small square matrices, row by row, such as a Runge-Kutta table. */
#pragma once

#include <stddef.h>

/* Gives |det|^(1 / size), or 0 for a matrix that is singular to 7 digits. The two may be one array.
 */
double dense_invert(size_t size, const double *matrix, double *inverse);

void dense_square(size_t size, const double *matrix, double *square);

/* Gives the number of complex pairs of eigenvalues; 0 if it fails. The pairs come first: for each,
   the real and imaginary part of one, and as columns of the basis Re v and -Im v of its
   eigenvector. */
size_t dense_diagonalise(size_t size, const double *matrix, double *eigenvalues, double *basis);
