#include "study/presentation_plotted.h"

#include "base/columns.h"

#define SAMPLED .is_sampled = true
#define COLUMN .is_column = true
#define BOTH COLUMN, SAMPLED

static const Plotted STANDARD[] = {
    {"time", "Time", SAMPLED},
    {"energy", "Total energy", SAMPLED},
    {"kinetic_energy", "Kinetic energy", BOTH},
    {"potential_energy", "Potential energy", BOTH},
    {"external_work", "External work", BOTH},
    {"x", "x", BOTH},
    {"y", "y", BOTH},
    {"z", "z", BOTH},
    {"vx", "Velocity in x", BOTH},
    {"vy", "Velocity in y", BOTH},
    {"vz", "Velocity in z", BOTH},
    {"ax", "Acceleration in x", BOTH},
    {"ay", "Acceleration in y", BOTH},
    {"az", "Acceleration in z", BOTH},
    {"reaction_x", "Reaction in x", BOTH},
    {"reaction_y", "Reaction in y", BOTH},
    {"reaction_z", "Reaction in z", BOTH},
    {"contact_x", "Contact force in x", BOTH},
    {"contact_y", "Contact force in y", BOTH},
    {"contact_z", "Contact force in z", BOTH},
    {"clearance", "Clearance", BOTH},
    {"momentum_x", "Momentum in x", BOTH},
    {"momentum_y", "Momentum in y", BOTH},
    {"momentum_z", "Momentum in z", BOTH},
    {"angular_momentum_x", "Angular momentum about x", BOTH},
    {"angular_momentum_y", "Angular momentum about y", BOTH},
    {"angular_momentum_z", "Angular momentum about z", BOTH},
    {"error", "Error", BOTH, .is_error = true},
    {"energy_error", "Energy error", BOTH, .is_error = true},
    {"momentum_error", "Momentum error", BOTH, .is_error = true},
    {"angular_momentum_error", "Angular momentum error", BOTH, .is_error = true},
    {"orthogonality", "Distance from a rotation", BOTH, .is_error = true},
    {"constraint_error", "Constraint error", BOTH, .is_error = true},
    {"ladder_size", "Time step", COLUMN},
    {"dt", "Time step", COLUMN},
    {"steps", "Steps", COLUMN},
    {"force_evaluations", "Force evaluations", COLUMN},
    {"factorizations", "Factorizations", COLUMN},
    {"iterations", "Solver iterations", COLUMN},
    {"seconds", "CPU seconds", COLUMN},
    {"spectral_radius", .label = "Spectral radius"},
    {"damping_ratio", .label = "Numerical damping ratio"},
    {"period_error", .label = "Relative period error"},
};

static const Plotted *find(const char *name, bool (*matches)(const char *, const char *)) {
  for (size_t i = 0; i < COUNT(STANDARD); i++) {
    if (matches(name, STANDARD[i].name)) {
      return &STANDARD[i];
    }
  }
  return NULL;
}

const Plotted *plotted_named(const char *name) {
  return find(name, text_equal);
}

const Plotted *plotted_spelt(const char *typed) {
  return find(typed, text_names);
}

bool plotted_is_reserved(const char *name) {
  const Plotted *const standard = plotted_named(name);
  return (standard && !standard->is_sampled) || text_equal(name, "energy") ||
         columns_find("runs", name) || columns_find("orders", name);
}

void plotted_add_names(Arena *arena, TextList *names) {
  for (size_t i = 0; i < COUNT(STANDARD); i++) {
    LIST_PUSH(arena, *names, STANDARD[i].name);
  }
}
