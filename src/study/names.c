#include "study/names.h"

#include "base/typography.h"

#include <string.h>

/* What books and other programs call things. By spelling alone, `implicit_euler` would be nearest
   to `symplectic_euler`. These are offered and never taken, so that a name has one meaning. */
static const struct {
  const char *ours, *others[6];
} SYNONYMS[] = {
    {"forward_euler", {"euler", "explicit_euler"}},
    {"backward_euler", {"implicit_euler", "bdf1"}},
    {"symplectic_euler", {"semi_implicit_euler", "euler_cromer"}},
    {"verlet", {"velocity_verlet", "stormer_verlet", "central_difference"}},
    {"newmark", {"trapezoidal", "crank_nicolson", "average_acceleration"}},
    {"dopri5", {"rk45", "ode45", "dormand_prince"}},
    {"scheme", {"method", "integrator"}},
    {"dt", {"h", "step", "time_step", "timestep", "step_size"}},
    {"end_time", {"t", "t_end", "duration", "final_time", "time"}},
    {"tolerance", {"tol", "rtol"}},
    {"young", {"e", "youngs_modulus", "young_modulus"}},
    {"poisson", {"nu", "poisson_ratio", "poissons_ratio"}},
    {"density", {"rho"}},
    {"gravity", {"g"}},
    {"euclidean", {"l2"}},
    {"max", {"inf", "infinity", "linf"}},
};

/* The number of names if it is none of them. */
static size_t position_of(const char *typed, const TextList *names) {
  return text_find_name(typed, names->items, names->count);
}

static const char *likeliest(const char *typed, const TextList *names) {
  for (size_t i = 0; i < COUNT(SYNONYMS); i++) {
    for (const char *const *other = SYNONYMS[i].others; *other; other++) {
      if (text_names(typed, *other) && position_of(SYNONYMS[i].ours, names) < names->count) {
        return SYNONYMS[i].ours;
      }
    }
  }
  return text_nearest(typed, names->items, names->count);
}

/* As in `rk4 verlet` and `rk4; verlet`. */
static bool lacks_commas(Arena *arena, const char *typed, const TextList *names) {
  const char *const space = strrchr(typed, ' ');
  return space && position_of(space + 1, names) < names->count &&
         position_of(text_copy(arena, typed, strcspn(typed, " ;")), names) < names->count;
}

static void refuse(Arena *arena, const char *what, const char *typed, const TextList *names,
                   Place place, Error *error) {
  const char *const plain = typography_plain(arena, typed);
  const char *const meant = likeliest(plain, names);
  const char *const advice =
      lacks_commas(arena, plain, names) ? "separate the items of a list with commas"
      : meant                           ? text_format(arena, "did you mean `%s`?", meant)
                                        : text_format(arena, "use one of: %.900s",
                                                      text_join(arena, names->items, names->count, ", "));
  (void)REFUSE(error, place, "unknown %s `%.60s`; %s", what, typed, advice);
}

bool name_find(const char *what, const char *typed, const TextList *names, Place place,
               size_t *position, Error *error) {
  Arena scratch = {0};
  *position = position_of(typography_plain(&scratch, typed), names);
  if (*position == names->count) {
    refuse(&scratch, what, typed, names, place, error);
  }
  arena_free(&scratch);
  return *position < names->count;
}
