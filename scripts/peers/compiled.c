/* Verlet steps of a problem that is written out in C, for the compiler to do its best with.

     compiled henon|chain|henons|pendulums STEPS END_TIME

   Prints the CPU seconds, and then the first coordinate of each run. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 1000 };

static double x[COUNT + 2], y[COUNT], u[COUNT + 2], v[COUNT];

/* The kicks of two steps that meet are one, and the last changes no position. */
static double kick_of(long step, double h) {
  return step == 0 ? h / 2 : h;
}

static inline void kick_henon_heiles(double kick, double q1, double q2, double *p1, double *p2) {
  *p1 -= kick * (q1 + 2 * q1 * q2);
  *p2 -= kick * (q2 + q1 * q1 - q2 * q2);
}

static double one_run(long steps, double h) {
  double q1 = 0, q2 = 0.1, p1 = sqrt(0.24 + 0.002 / 3), p2 = 0;
  for (long step = 0; step < steps; step++) {
    kick_henon_heiles(kick_of(step, h), q1, q2, &p1, &p2);
    q1 += h * p1;
    q2 += h * p2;
  }
  return q1;
}

static void many_runs(long steps, double h) {
  for (long step = 0; step < steps; step++) {
    for (int i = 0; i < COUNT; i++) {
      kick_henon_heiles(kick_of(step, h), x[i], y[i], &u[i], &v[i]);
    }
    for (int i = 0; i < COUNT; i++) {
      x[i] += h * u[i];
      y[i] += h * v[i];
    }
  }
}

static void pendulums(long steps, double h) {
  for (long step = 0; step < steps; step++) {
    for (int i = 0; i < COUNT; i++) {
      u[i] -= kick_of(step, h) * 9.81 * sin(x[i]);
      x[i] += h * u[i];
    }
  }
}

/* Springs of the energy d^2/2 + d^4/4, between two walls. */
static void chain(long steps, double h) {
  static double tensions[COUNT + 1];
  for (long step = 0; step < steps; step++) {
    for (int i = 0; i <= COUNT; i++) {
      const double stretch = x[i + 1] - x[i];
      tensions[i] = stretch + stretch * stretch * stretch;
    }
    for (int i = 1; i <= COUNT; i++) {
      u[i] += kick_of(step, h) * (tensions[i] - tensions[i - 1]);
      x[i] += h * u[i];
    }
  }
}

int main(int count, char **arguments) {
  if (count != 4) {
    return 2;
  }
  const long steps = strtol(arguments[2], NULL, 10);
  const double h = strtod(arguments[3], NULL) / (double)steps;
  const clock_t start = clock();
  int first = 0, runs = 1;
  if (strcmp(arguments[1], "chain") == 0) {
    for (int i = first = 1; i <= COUNT; i++) {
      x[i] = 2 * sin(acos(-1) * i / (COUNT + 1));
    }
    chain(steps, h);
  } else if (strcmp(arguments[1], "henon") == 0) {
    x[0] = one_run(steps, h);
  } else if (strcmp(arguments[1], "pendulums") == 0) {
    runs = COUNT;
    for (int i = 0; i < COUNT; i++) {
      x[i] = 0.05 + 2.95 * i / (COUNT - 1);
    }
    pendulums(steps, h);
  } else {
    runs = COUNT;
    for (int i = 0; i < COUNT; i++) {
      y[i] = 0.2 * i / (COUNT - 1);
      u[i] = 0.3;
    }
    many_runs(steps, h);
  }
  printf("%.6f", (double)(clock() - start) / CLOCKS_PER_SEC);
  for (int i = 0; i < runs; i++) {
    printf(" %.17g", x[first + i]);
  }
  return 0;
}
