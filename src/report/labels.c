#include "report/labels.h"

#include "report/formula.h"
#include "report/numeral.h"

#include <math.h>

static const char *const USUAL_NAMES[][2] = {
    {"forward_euler", "Forward Euler"},
    {"heun", "Heun"},
    {"explicit_midpoint", "Explicit midpoint"},
    {"rk4", "RK4"},
    {"dopri5", "DOPRI5"},
    {"symplectic_euler", "Symplectic Euler"},
    {"verlet", "Verlet"},
    {"leapfrog", "Leapfrog"},
    {"ruth3", "Ruth 3"},
    {"blanes_moan4", "Blanes–Moan 4"},
    {"yoshida4", "Yoshida 4"},
    {"yoshida6", "Yoshida 6"},
    {"yoshida8", "Yoshida 8"},
    {"kahan_li8", "Kahan–Li 8"},
    {"blanes_casas8", "Blanes–Casas 8"},
    {"backward_euler", "Backward Euler"},
    {"bdf2", "BDF2"},
    {"bdf3", "BDF3"},
    {"bdf4", "BDF4"},
    {"implicit_midpoint", "Implicit midpoint"},
    {"trbdf2", "TR-BDF2"},
    {"bathe", "Bathe"},
    {"sdirk2", "SDIRK2"},
    {"sdirk3", "SDIRK3"},
    {"sdirk4", "SDIRK4"},
    {"newmark", "Newmark"},
    {"hht", "HHT-α"},
    {"generalized_alpha", "Generalized-α"},
    {"gauss4", "Gauss 4"},
    {"gauss6", "Gauss 6"},
    {"radau5", "Radau IIA 5"},
    {"linearly_implicit_euler", "Linearly implicit Euler"},
    {"avf", "AVF"},
    {"lgvi", "LGVI"},
    {"projected_radau5", "Projected Radau IIA 5"},
    {"rodas5p", "Rodas5P"},
    {"taylor", "Taylor"},
    {"rattle", "RATTLE"},
    {"static", "Static"},
    {"gsl_rkf45", "RKF45 (GSL)"},
    {"gsl_rk8pd", "RK8PD (GSL)"},
    {"gsl_msbdf", "BDF (GSL)"},
    {"gsl_bsimp", "Bader–Deuflhard (GSL)"},
};

Wording labels_verbatim(const Wording *wording) {
  return (Wording){.coefficients = wording->coefficients, .is_verbatim = true};
}

const char *label_of_text(Arena *arena, const Wording *wording, const char *text) {
  return text && wording->has_math ? formula_mark(arena, text) : text;
}

/* The exact spelling comes first, as `E` and `e` may both be names. */
const char *label_or(Arena *arena, const Wording *wording, const char *name, const char *usual) {
  const NamedText *found = NULL;
  for (size_t i = 0; i < wording->labels.count; i++) {
    const NamedText *const line = &wording->labels.items[i];
    if (text_equal(line->name, name) ||
        (!found && name[0] && name[1] && text_names(line->name, name))) {
      found = line;
    }
  }
  return found ? label_of_text(arena, wording, found->text) : usual;
}

const char *label_of_scheme(Arena *arena, const Wording *wording, const char *scheme) {
  const char *usual = scheme;
  for (size_t i = 0; i < COUNT(USUAL_NAMES) && !wording->is_verbatim; i++) {
    usual = text_equal(USUAL_NAMES[i][0], scheme) ? USUAL_NAMES[i][1] : usual;
  }
  return label_or(arena, wording, scheme, usual);
}

/* `x` to `az` of a model whose coordinates the user has named otherwise; else NULL. */
static const char *label_of_probe(Arena *arena, const Wording *wording, const char *name) {
  static const char *const PROBE[] = {"x", "y", "z", "vx", "vy", "vz", "ax", "ay", "az"};
  static const char *const PREFIXES[] = {"", "Velocity of ", "Acceleration of "};
  for (size_t i = 0; i < COUNT(PROBE); i++) {
    const char *const own =
        i % 3 < wording->coordinates.count ? wording->coordinates.items[i % 3] : NULL;
    if (own && text_equal(name, PROBE[i]) && !text_equal(own, PROBE[i % 3]) &&
        !text_is_among(name, wording->coordinates.items, wording->coordinates.count)) {
      return text_format(arena, "%s%s", PREFIXES[i / 3],
                         i < 3 ? label_or(arena, wording, own, own) : own);
    }
  }
  return NULL;
}

const char *label_of_quantity(Arena *arena, const Wording *wording, const Results *results,
                              const Plotted *quantity) {
  /* Where the probe is no plain position. */
  static const struct {
    const char *model, *quantity, *label;
  } OF_MODELS[] = {
      {"solid", "x", "Displacement in x"},
      {"solid", "y", "Displacement in y"},
      {"solid", "z", "Displacement in z"},
      {"pendulum", "x", "Angle"},
      {"pendulum", "vx", "Angular velocity"},
      {"pendulum", "ax", "Angular acceleration"},
      {"rigid_body", "vx", "Angular velocity about axis 1"},
      {"rigid_body", "vy", "Angular velocity about axis 2"},
      {"rigid_body", "vz", "Angular velocity about axis 3"},
      {"rigid_body", "ax", "Angular acceleration about axis 1"},
      {"rigid_body", "ay", "Angular acceleration about axis 2"},
      {"rigid_body", "az", "Angular acceleration about axis 3"},
  };
  const Table *const setup = results_find(results, "setup");
  const char *usual = label_of_probe(arena, wording, quantity->name);
  usual = usual ? usual : quantity->label ? quantity->label : quantity->name;
  for (size_t i = 0; setup && i < COUNT(OF_MODELS); i++) {
    if (text_equal(OF_MODELS[i].model, table_text(setup, "model", 0)) &&
        plotted_is(quantity, OF_MODELS[i].quantity)) {
      usual = OF_MODELS[i].label;
    }
  }
  return label_or(arena, wording, quantity->name, usual);
}

const char *label_of_cell(Arena *arena, const Wording *wording, const Column *column, size_t row) {
  if (column->texts ? !column->texts[row][0] : isnan(column->numbers[row])) {
    return NULL;
  }
  if (column->texts && text_equal(column->name, "scheme")) {
    return label_of_scheme(arena, wording, column->texts[row]);
  }
  const bool is_step = text_equal(column->name, "dt");
  return text_format(arena, "%s = %s",
                     label_or(arena, wording, column->name, is_step ? "Δt" : column->name),
                     column->texts ? column->texts[row]
                                   : numeral_text(arena, column->numbers[row], is_step ? 4 : 8));
}

const Column *label_column(Arena *arena, const Wording *wording, const Table *table,
                           const char *key) {
  const Column *const column = table_find(table, key);
  for (size_t i = 0; column && column->numbers && i < wording->coefficients.count; i++) {
    const TextList users = wording->coefficients.items[i].schemes;
    if (text_equal(wording->coefficients.items[i].key, key)) {
      Column *const used = arena_copy(arena, column, 1, sizeof *column);
      used->numbers = NEW(arena, double, table->row_count);
      for (size_t row = 0; row < table->row_count; row++) {
        const bool is_user =
            text_is_among(table_text(table, "scheme", row), users.items, users.count);
        used->numbers[row] = is_user ? column->numbers[row] : NAN;
      }
      return used;
    }
  }
  return column && !column->arrays ? column : NULL;
}
