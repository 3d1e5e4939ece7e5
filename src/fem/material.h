#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *name;
  const char *help;
  bool is_small_strain; /* its strains are linearised, so a rotation strains it */
} Material;

/* The rows of material_laws.h; NULL past the last. */
const Material *material_at(size_t position);

typedef struct {
  double mu, lambda;
} Moduli;
