/* One condition for each rooted tree: sum of b_i Phi_i(tree) = 1 / density(tree). A splitting is a
   symplectic Nystrom scheme, whose trees have a drift on every edge. Hairer, Norsett and Wanner,
   Solving Ordinary Differential Equations I, sections II.2 and II.14. */
#include "scheme/conditions.h"

#include "base/text.h"

#include <math.h>

static const double EXACT = 1e-13, ROW_SUM_EXACT = 1e-12;

/* No rounding of the coefficients excuses missing a condition by more than this share. */
static const double MOST_ROUNDING = 0.05;

typedef struct {
  double value, doubt;
} Number;

/* A branch is a tree with an edge below its root, or the leaf c. A tree is a smaller one with one
   more branch at its root, and takes its branches in the order of their list. */
typedef struct Node {
  unsigned order;
  double density;          /* of a tree: the product of its branches' */
  const Number *weights;   /* Phi_i */
  const struct Node *tree; /* the smaller tree, or the one on the branch; else NULL */
  size_t branch;           /* a tree's last */
} Node;

typedef LIST(const Node *) NodeList;

typedef struct {
  Arena *arena;
  size_t stages;
  Number *a, *b, *c;
  unsigned edge_order; /* that an edge adds: 1 for a splitting */
  bool has_leaf;       /* whether c is anything but the sums of the rows of a */
  NodeList trees[CONDITIONS_HIGHEST_ORDER + 1], branches;
} Forest;

bool conditions_is_round(double number) {
  return fabs(remainder(number, 1. / 64)) <= EXACT;
}

static Number number(double value, const double *doubts, size_t index) {
  return (Number){value, EXACT * fabs(value) + (doubts ? doubts[index] : 0)};
}

static Number plus(Number x, Number y) {
  return (Number){x.value + y.value, x.doubt + y.doubt};
}

static Number times(Number x, Number y) {
  return (Number){x.value * y.value, x.doubt * fabs(y.value) + y.doubt * (fabs(x.value) + x.doubt)};
}

static Number inner_product(size_t count, const Number *x, const Number *y) {
  Number sum = {0, 0};
  for (size_t i = 0; i < count; i++) {
    sum = plus(sum, times(x[i], y[i]));
  }
  return sum;
}

static bool equals(Number x, double wanted) {
  return fabs(x.value - wanted) <= fmin(x.doubt, MOST_ROUNDING * wanted);
}

static void plant(Forest *forest, NodeList *list, Node node) {
  LIST_PUSH(forest->arena, *list, arena_copy(forest->arena, &node, 1, sizeof node));
}

static void grow_branch(Forest *forest, const Node *tree) {
  Number *const weights = NEW(forest->arena, Number, forest->stages);
  for (size_t i = 0; i < forest->stages; i++) {
    weights[i] = inner_product(forest->stages, forest->a + i * forest->stages, tree->weights);

    /* A row that sums to a round number is meant to, whatever its entries are. */
    if (tree->order == 1 && conditions_is_round(weights[i].value)) {
      weights[i].doubt = fmin(weights[i].doubt, ROW_SUM_EXACT);
    }
  }
  const unsigned order = tree->order + forest->edge_order;
  const double density = tree->density * tree->order * (forest->edge_order ? order : 1);
  plant(forest, &forest->branches, (Node){order, density, weights, tree, 0});
}

static void grow_trees(Forest *forest, unsigned order) {
  for (size_t k = 0; k < forest->branches.count; k++) {
    const Node *const branch = forest->branches.items[k];
    const NodeList *const smaller = &forest->trees[order - branch->order];
    for (size_t t = 0; t < smaller->count && smaller->items[t]->branch <= k; t++) {
      const Node *const tree = smaller->items[t];
      Number *const weights = NEW(forest->arena, Number, forest->stages);
      for (size_t i = 0; i < forest->stages; i++) {
        weights[i] = times(tree->weights[i], branch->weights[i]);
      }
      plant(forest, &forest->trees[order],
            (Node){order, tree->density * branch->density, weights, tree, k});
    }
  }
}

/* Phi of the tree at index `root`, as the books write it. `last` is the last index used. */
static const char *spell(const Forest *forest, const Node *tree, char root, char *last) {
  if (!tree->tree) {
    return "";
  }
  const Node *const branch = forest->branches.items[tree->branch];
  if (branch->tree && (branch->order > 1 || forest->has_leaf)) {
    const char *const rest = spell(forest, tree->tree, root, last);
    const char index = ++*last;
    return text_format(forest->arena, "%s a_%c%c%s", rest, root, index,
                       spell(forest, branch->tree, index, last));
  }
  if (tree->order == 2) {
    return text_format(forest->arena, " c_%c", root);
  }
  return text_format(forest->arena, " c_%c^%u", root, tree->order - 1); /* leaves come first */
}

static const char *find_failure(const Forest *forest, const NodeList *trees) {
  for (size_t t = 0; t < trees->count; t++) {
    const Node *const tree = trees->items[t];
    const Number sum = inner_product(forest->stages, forest->b, tree->weights);
    const double density = tree->order * tree->density;
    if (!equals(sum, 1 / density)) {
      char last = 'i';
      const char *const wanted = density == 1 ? "1" : text_format(forest->arena, "1/%.0f", density);
      return text_format(forest->arena, "sum b_i%s = %s, which is %.13g here",
                         spell(forest, tree, 'i', &last), wanted, sum.value);
    }
  }
  return NULL;
}

static OrderCheck check_forest(Forest *forest) {
  Number *const ones = NEW(forest->arena, Number, forest->stages);
  for (size_t i = 0; i < forest->stages; i++) {
    ones[i].value = 1;
  }
  plant(forest, &forest->trees[1], (Node){.order = 1, .density = 1, .weights = ones});
  if (forest->has_leaf) {
    plant(forest, &forest->branches, (Node){.order = 1, .density = 1, .weights = forest->c});
  }
  for (unsigned order = 1; order <= CONDITIONS_HIGHEST_ORDER; order++) {
    if (order > 1) {
      const NodeList *const ripe = &forest->trees[order - 1 - forest->edge_order];
      for (size_t t = 0; t < ripe->count; t++) {
        grow_branch(forest, ripe->items[t]);
      }
      grow_trees(forest, order);
    }
    const char *const failure = find_failure(forest, &forest->trees[order]);
    if (failure) {
      return (OrderCheck){order - 1, failure};
    }
  }
  return (OrderCheck){CONDITIONS_HIGHEST_ORDER, NULL};
}

static Forest create_forest(Arena *arena, size_t stages) {
  const size_t entries = stages * stages;
  return (Forest){.arena = arena,
                  .stages = stages,
                  .a = NEW(arena, Number, entries),
                  .b = NEW(arena, Number, stages),
                  .c = NEW(arena, Number, stages)};
}

OrderCheck conditions_of_tableau(Arena *arena, const Tableau *tableau, const Tableau *doubt) {
  const Tableau doubts = doubt ? *doubt : (Tableau){0};
  const size_t stages = tableau->stages;
  Forest forest = create_forest(arena, stages);
  for (size_t i = 0; i < stages; i++) {
    forest.b[i] = number(tableau->b[i], doubts.b, i);
    forest.c[i] = number(tableau_node(tableau, i), doubts.c, i);
    Number gap = {-forest.c[i].value, forest.c[i].doubt};
    for (size_t k = i * stages; k < (i + 1) * stages; k++) {
      forest.a[k] = number(tableau->a[k], doubts.a, k);
      gap = plus(gap, forest.a[k]);
    }
    forest.has_leaf |= fabs(gap.value) > gap.doubt;
  }
  OrderCheck check = check_forest(&forest);
  if (check.failure && forest.has_leaf) {
    check.failure = text_format(arena,
                                "%s (c is not the sums of the rows of a, which matters "
                                "where forces depend on time)",
                                check.failure);
  }
  return check;
}

OrderCheck conditions_of_splitting(Arena *arena, const Splitting *splitting,
                                   const Splitting *doubt) {
  const Splitting doubts = doubt ? *doubt : (Splitting){0};
  const size_t stages = splitting->count;
  Forest forest = create_forest(arena, stages);
  forest.edge_order = 1;
  forest.has_leaf = true;
  Number drifted = {0, 0};
  for (size_t i = 0; i < stages; i++) {
    forest.b[i] = number(splitting_kick(splitting, i), doubts.kicks, i);
    forest.c[i] = drifted;
    for (size_t j = 0; j < i; j++) {
      const Number since = {drifted.value - forest.c[j].value, drifted.doubt - forest.c[j].doubt};
      forest.a[i * stages + j] = times(forest.b[j], since);
    }
    drifted = plus(drifted, number(splitting->drifts[i], doubts.drifts, i));
  }
  if (!equals(drifted, 1)) {
    return (OrderCheck){
        0, text_format(arena, "sum of the drifts = 1, which is %.13g here", drifted.value)};
  }
  OrderCheck check = check_forest(&forest);
  if (check.failure) {
    check.failure = text_format(arena,
                                "%s (b_i is kick i, c_i the sum of the drifts before it, "
                                "a_ij = b_j (c_i - c_j) for j < i)",
                                check.failure);
  }
  return check;
}
