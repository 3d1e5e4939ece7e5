/* The cantilever of configs/beam_order.ini, written plainly, for the programs that sweep is timed
   against. Nodes are numbered column by column, so the held unknowns come first. */
#pragma once

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef YOUNG
#define YOUNG 500
#define POISSON 0.4
#endif

static const double MU = YOUNG / (2 * (1 + POISSON));
static const double LAMBDA = YOUNG * POISSON / ((1 + POISSON) * (1 - 2 * POISSON));
static const double PENALTY = 1e7;
static const double GRAVITY = -9.8;

static int unknown_count, held_count, triangle_count;
static int (*corners)[3];
static double *masses, *areas, (*shapes)[3][2];

static inline double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double *new_vector(size_t size) {
  return calloc(size, sizeof(double));
}

static inline void measure_triangle(int triangle, int columns, int rows) {
  double p[3][2];
  for (int a = 0; a < 3; a++) {
    const div_t place = div(corners[triangle][a], rows);
    p[a][0] = 2. * place.quot / (columns - 1);
    p[a][1] = .3 * place.rem / (rows - 1);
  }
  const double twice =
      (p[1][0] - p[0][0]) * (p[2][1] - p[0][1]) - (p[2][0] - p[0][0]) * (p[1][1] - p[0][1]);
  areas[triangle] = twice / 2;
  for (int a = 0; a < 3; a++) {
    shapes[triangle][a][0] = (p[(a + 1) % 3][1] - p[(a + 2) % 3][1]) / twice;
    shapes[triangle][a][1] = (p[(a + 2) % 3][0] - p[(a + 1) % 3][0]) / twice;
    masses[2 * corners[triangle][a]] += twice / 6;
    masses[2 * corners[triangle][a] + 1] += twice / 6;
  }
}

static inline void cantilever_create(int columns, int rows) {
  unknown_count = 2 * columns * rows;
  held_count = 2 * rows;
  triangle_count = 2 * (columns - 1) * (rows - 1);
  masses = new_vector(unknown_count);
  areas = new_vector(triangle_count);
  corners = calloc(triangle_count, sizeof *corners);
  shapes = calloc(triangle_count, sizeof *shapes);
  for (int triangle = 0; triangle < triangle_count; triangle++) {
    const int node = triangle / 2 + triangle / 2 / (rows - 1);
    const int halves[2][3] = {{node, node + rows, node + rows + 1},
                              {node, node + rows + 1, node + 1}};
    memcpy(corners[triangle], halves[triangle % 2], sizeof *corners);
    measure_triangle(triangle, columns, rows);
  }
}

/* Writes F and gives its determinant. */
static inline double deformation(int triangle, const double *u, double f[2][2]) {
  for (int i = 0; i < 2; i++) {
    for (int j = 0; j < 2; j++) {
      f[i][j] = i == j;
      for (int a = 0; a < 3; a++) {
        f[i][j] += u[2 * corners[triangle][a] + i] * shapes[triangle][a][j];
      }
    }
  }
  return f[0][0] * f[1][1] - f[0][1] * f[1][0];
}

/* Gives the potential at the displacement u, and writes its gradient. */
static inline double cantilever_gradient(const double *u, double *gradient) {
  double energy = 0;
  for (int i = 0; i < unknown_count; i++) {
    const double weight = i % 2 ? -GRAVITY * masses[i] : 0;
    const double spring = i < held_count ? PENALTY * u[i] : 0;
    gradient[i] = weight + spring;
    energy += (weight + spring / 2) * u[i];
  }
  for (int e = 0; e < triangle_count; e++) {
    double f[2][2];
    const double swelling = deformation(e, u, f) - 1;
    const double s = LAMBDA * swelling - MU;
    const double stress[2][2] = {{MU * f[0][0] + s * f[1][1], MU * f[0][1] - s * f[1][0]},
                                 {MU * f[1][0] - s * f[0][1], MU * f[1][1] + s * f[0][0]}};
    const double squares =
        f[0][0] * f[0][0] + f[0][1] * f[0][1] + f[1][0] * f[1][0] + f[1][1] * f[1][1];
    energy +=
        areas[e] * (MU / 2 * (squares - 2) - MU * swelling + LAMBDA / 2 * swelling * swelling);
    for (int a = 0; a < 3; a++) {
      for (int i = 0; i < 2; i++) {
        gradient[2 * corners[e][a] + i] +=
            areas[e] * (stress[i][0] * shapes[e][a][0] + stress[i][1] * shapes[e][a][1]);
      }
    }
  }
  return energy;
}

static inline void triangle_hessian(int triangle, const double *u, double hessian[6][6]) {
  double f[2][2];
  const double s = LAMBDA * (deformation(triangle, u, f) - 1) - MU;
  double(*const b)[2] = shapes[triangle];
  double swelling_slopes[6];
  for (int a = 0; a < 3; a++) {
    swelling_slopes[2 * a] = f[1][1] * b[a][0] - f[1][0] * b[a][1];
    swelling_slopes[2 * a + 1] = f[0][0] * b[a][1] - f[0][1] * b[a][0];
  }
  for (int p = 0; p < 6; p++) {
    for (int q = 0; q < 6; q++) {
      const double *const x = b[p / 2];
      const double *const y = b[q / 2];
      const double rest = p % 2 == q % 2 ? MU * (x[0] * y[0] + x[1] * y[1])
                                         : (p % 2 ? -s : s) * (x[0] * y[1] - x[1] * y[0]);
      hessian[p][q] = areas[triangle] * (LAMBDA * swelling_slopes[p] * swelling_slopes[q] + rest);
    }
  }
}

static inline int unknown_of(int triangle, int place) {
  return 2 * corners[triangle][place / 2] + place % 2;
}

/* Every peer prints its seconds and its answer. */
static inline void print_result(double start, double x, double y) {
  printf("%.6f %.12f %.12f\n", seconds() - start, x, y);
}
