#include "model/typed.h"

#include "base/input_limits.h"
#include "base/text.h"
#include "base/typography.h"
#include "model/motion_check.h"

#include <math.h>
#include <string.h>

enum { MOTION_GROUPS = 3 };

Draft draft_start(Arena *arena, const Settings *settings, Model *model, Error *error) {
  Typed *const typed = NEW(arena, Typed, 1);
  model->private = typed;
  return (Draft){arena, .settings = settings, .model = model, .typed = typed, .error = error};
}

/* The probe is the first three coordinates. One that is called x, y or z also takes that column if
   it is free; a variable takes it in any case, as a first-order system has no place in space. */
static void place_probe(Draft *draft) {
  const size_t count = draft->model->position_size;
  size_t *const probe = draft->typed->probe;
  draft->model->probe = probe;
  for (size_t axis = 0; axis < COUNT(draft->typed->probe); axis++) {
    probe[axis] = axis < count ? axis : SIZE_MAX;
    const bool is_free = axis >= count || draft->model->type->kind == MODEL_FIRST_ORDER;
    for (size_t i = 0; is_free && i < count; i++) {
      if (text_equal(draft->names[i], OBSERVABLE_NAMES[OBSERVE_X + axis])) {
        probe[axis] = i;
      }
    }
  }
}

bool draft_read_names(Draft *draft, const char *key) {
  const Value *const value = setting(draft->settings, key);
  const Scope *const scope = &draft->settings->scope;
  if (value->count > LIMIT_NAMES) {
    return REFUSE(draft->error, value->place, "this is past the limit of %d %s", LIMIT_NAMES, key);
  }
  HashIndex taken = {0};
  for (size_t i = 0; i < scope->constant_count; i++) {
    hash_index_add(&draft->scratch, &taken, hash_text((Hash){0}, scope->constants[i].name),
                   value->count);
  }
  draft->names = NEW(&draft->scratch, const char *, value->count + 1);
  for (size_t i = 0; i < value->count; i++) {
    const char *const name = draft->names[i] = typography_plain(draft->arena, value->words[i]);
    if (!expression_check_name(name, value->place, draft->error)) {
      return false;
    }
    const size_t first = hash_index_add(&draft->scratch, &taken, hash_text((Hash){0}, name), i);
    if (first != i) {
      const char *const owners = first == value->count ? "constants" : key;
      return REFUSE(draft->error, value->place, "`%s` already names a %.*s; choose another name",
                    name, (int)strlen(owners) - 1, owners);
    }
    LIST_PUSH(draft->arena, draft->model->quantities,
              (Quantity){name, QUANTITY_POSITION, i, .count = 1});
  }
  draft->names[value->count] = "t";
  draft->model->position_size = value->count;
  place_probe(draft);
  return true;
}

bool draft_read_each(Draft *draft, const char *key, const char *key_of_names, Matrix *diagonal) {
  const Value *const value = setting(draft->settings, key);
  const size_t size = draft->model->position_size;
  if (value->count != 1 && value->count != size) {
    return REFUSE(draft->error, value->place,
                  "%s has %zu values for %zu %s; give one for all, or one each", key, value->count,
                  size, key_of_names);
  }
  *diagonal = matrix_create_diagonal(draft->arena, size);
  for (size_t i = 0; i < size; i++) {
    diagonal->values[i] = value->numbers[i % value->count];
  }
  return true;
}

static bool parse(Draft *draft, const Value *value, const char *const *names, size_t name_count,
                  Expressions *expressions) {
  const bool is_list = value->key->type == KEY_WORDS;
  const size_t count = is_list ? value->count : value->text != NULL;
  Scope scope = draft->settings->scope;
  scope.variables = names;
  scope.variable_count = name_count;
  *expressions =
      (Expressions){count, NEW(&draft->scratch, const Expression *, count), value->place};
  return expression_parse_all(&draft->scratch, is_list ? value->words : &value->text, count, &scope,
                              value->place, expressions->items, draft->error);
}

bool draft_parse(Draft *draft, const char *key, const char *const *names, size_t name_count,
                 Expressions *expressions) {
  Model *const model = draft->model;
  if (!parse(draft, setting(draft->settings, key), names, name_count, expressions)) {
    return false;
  }
  double *state = NULL;
  for (size_t k = 0; k < expressions->count; k++) {
    const Expression *const expression = expressions->items[k];
    model->has_kinks |= expression_has_kinks(expression);
    if (expression_uses(expression, name_count - 1)) {
      if (!state) {
        model_initial_state(model, state = NEW(draft->arena, double, model_state_size(model)));
      }
      model->depends_on_time = true;
      LIST_PUSH(draft->arena, model->loads,
                (Load){expression_copy(draft->arena, expression), state, name_count - 1});
    }
  }
  return true;
}

bool draft_check_count(const Draft *draft, const char *key, const char *key_of_names) {
  const Value *const value = setting(draft->settings, key);
  const size_t size = draft->model->position_size;
  return value->count == 0 || value->count == size ||
         REFUSE(draft->error, value->place,
                "%s has %zu expression%s for %zu %s; give one each, with commas between", key,
                value->count, value->count == 1 ? "" : "s", size, key_of_names);
}

bool draft_differentiate(const Draft *draft, Graph *graph, NodeId node, Place place,
                         SlopeList *slopes) {
  return graph_differentiate(graph, node, slopes) ||
         REFUSE(draft->error, place,
                "this formula and its derivatives are past the limit of %d operations",
                LIMIT_FORMULA_OPERATIONS);
}

Tape draft_compile(Draft *draft, Graph *graph, const NodeList *groups, size_t group_count) {
  const Tape tape = tape_compile(draft->arena, graph, groups, group_count);
  if (tape.register_count > draft->model->scratch_size) {
    draft->model->scratch_size = tape.register_count;
  }
  return tape;
}

/* Writes the solution and its first `count - 1` derivatives. */
static void follow_exact(const Model *model, double time, size_t count, double *const *motion) {
  const Tape *const tape = &((const Typed *)model->private)->exact;
  Arena scratch = {0};
  double *const registers = NEW(&scratch, double, tape->register_count);
  tape_apply(tape, registers, time, registers,
             (TapeOutputs){motion[0], count > 1 ? motion[1] : NULL, count > 2 ? motion[2] : NULL});
  arena_free(&scratch);
}

void typed_exact(const Model *model, double time, double *position, double *velocity) {
  follow_exact(model, time, model->size > 0 ? 2 : 1, (double *[]){position, velocity});
}

static bool compile_exact(Draft *draft, Expressions solution) {
  Graph graph = graph_create(&draft->scratch, 1);
  NodeList groups[MOTION_GROUPS] = {0};
  for (size_t i = 0; i < solution.count; i++) {
    LIST_PUSH(&draft->scratch, groups[0], graph_add(&graph, solution.items[i], NULL));
  }
  SlopeList slopes = {0};
  for (size_t group = 1; group < MOTION_GROUPS; group++) {
    for (size_t i = 0; i < solution.count; i++) {
      if (!draft_differentiate(draft, &graph, groups[group - 1].items[i], solution.place,
                               &slopes)) {
        return false;
      }
      LIST_PUSH(&draft->scratch, groups[group],
                slopes.count ? slopes.items[0].node : graph_number(&graph, 0));
    }
  }
  draft->typed->exact = tape_compile(draft->arena, &graph, groups, MOTION_GROUPS);
  return true;
}

bool draft_read_exact(Draft *draft) {
  Model *const model = draft->model;
  const Value *const value = setting(draft->settings, "exact");
  Expressions solution;
  model->has_exact_solution = value->is_given;
  return !value->is_given ||
         (parse(draft, value, draft->names + model->position_size, 1, &solution) &&
          compile_exact(draft, solution) &&
          motion_check(model, follow_exact, draft->names, draft->settings->end_time, value->place,
                       draft->error));
}
