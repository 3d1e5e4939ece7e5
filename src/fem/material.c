#include "fem/material.h"

#include "base/arena.h"
#include "fem/material_laws.h"

#define DESCRIBE(name, law, strains, help) {#name, help, (strains) == SMALL_STRAINS},

static const Material MATERIALS[] = {EACH_MATERIAL(DESCRIBE)};

const Material *material_at(size_t position) {
  return position < COUNT(MATERIALS) ? &MATERIALS[position] : NULL;
}
