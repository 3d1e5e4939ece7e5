/* Differentiation is by reverse accumulation, as in Griewank and Walther, Evaluating Derivatives
   (2008), chapter 3: all the derivatives of a node cost a small multiple of the node itself. */
#include "expression/graph.h"

#include "base/input_limits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

typedef struct NodeMarks {
  uint32_t visit;
  NodeId adjoint; /* the derivative by this node of the one being differentiated */
} NodeMarks;

/* A value on its way through an expression. A long sum is added up in parts, which do not wait for
   each other; `total` is that of the parts before the one that is still open. */
typedef struct Operand {
  NodeId part, total;
  uint32_t term_count;
} Operand;

enum { LARGEST_WHOLE_POWER = 64, SUM_PART = 32 };

static Node node_at(const Graph *graph, NodeId id) {
  return graph->nodes.items[id];
}

static NodeId append(Graph *graph, Node node) {
  LIST_PUSH(graph->arena, graph->nodes, node);
  LIST_PUSH(graph->arena, graph->marks, (NodeMarks){0});
  graph->work++;
  return (NodeId)graph->nodes.count - 1;
}

/* A node fits a key whole. An index goes by the lowest bits, so the rest are mixed into those. */
static Hash key_of(Node node) {
  uint64_t content = (uint64_t)node.operands[0] << 32 | node.operands[1];
  if (node.operation == OP_NUMBER) {
    memcpy(&content, &node.number, sizeof content);
  }
  return (Hash){__builtin_bswap64(((content ^ content >> 29) + node.operation) *
                                  UINT64_C(0x9e3779b97f4a7c15)),
                content};
}

static NodeId intern(Graph *graph, Node node) {
  const size_t id = hash_index_add(graph->arena, &graph->index, key_of(node), graph->nodes.count);
  return id < graph->nodes.count ? (NodeId)id : append(graph, node);
}

Graph graph_create(Arena *arena, size_t variable_count) {
  Graph graph = {arena, variable_count,
                 .slopes = arena_allocate(arena, OPERATION_COUNT, sizeof *graph.slopes)};
  for (size_t i = 0; i < variable_count; i++) {
    append(&graph, (Node){.operation = OP_VARIABLE});
  }
  return graph;
}

NodeId graph_number(Graph *graph, double number) {
  return intern(graph, (Node){OP_NUMBER, .number = number + 0.0});
}

/* NaN, which equals nothing, unless the node is a number. */
static double number_of(const Graph *graph, NodeId id) {
  const Node node = node_at(graph, id);
  return node.operation == OP_NUMBER ? node.number : (double)NAN;
}

/* A node as factor * rest. The factor is 1 unless it is a product with a number. */
typedef struct {
  double factor;
  NodeId rest;
} Multiple;

static Multiple as_multiple(const Graph *graph, NodeId id) {
  const Node node = node_at(graph, id);
  return node.operation == OP_MULTIPLY && isfinite(number_of(graph, node.operands[0]))
             ? (Multiple){number_of(graph, node.operands[0]), node.operands[1]}
             : (Multiple){1, id};
}

static NodeId combine(Graph *graph, Operation operation, NodeId a, NodeId b) {
  return intern(graph, (Node){operation, .operands = {a, b}});
}

static NodeId scale(Graph *graph, double factor, NodeId id) {
  const Multiple multiple = as_multiple(graph, id);
  const double product = factor * multiple.factor;
  if (product == 0 || node_at(graph, id).operation == OP_NUMBER) {
    return graph_number(graph, product == 0 ? 0 : product * number_of(graph, id));
  }
  return product == 1 ? multiple.rest
                      : combine(graph, OP_MULTIPLY, graph_number(graph, product), multiple.rest);
}

/* Numbers move to the front of a product, where they merge. */
static NodeId multiply(Graph *graph, NodeId a, NodeId b) {
  if (!isnan(number_of(graph, a))) {
    return scale(graph, number_of(graph, a), b);
  }
  if (!isnan(number_of(graph, b))) {
    return scale(graph, number_of(graph, b), a);
  }
  const Multiple x = as_multiple(graph, a);
  const Multiple y = as_multiple(graph, b);
  const NodeId product = x.rest == y.rest  ? combine(graph, OP_SQUARE, x.rest, x.rest)
                         : x.rest < y.rest ? combine(graph, OP_MULTIPLY, x.rest, y.rest)
                                           : combine(graph, OP_MULTIPLY, y.rest, x.rest);
  return scale(graph, x.factor * y.factor, product);
}

/* a + sign b */
static NodeId add(Graph *graph, NodeId a, double sign, NodeId b) {
  if (number_of(graph, b) == 0) {
    return a;
  }
  if (number_of(graph, a) == 0) {
    return scale(graph, sign, b);
  }
  const Multiple x = as_multiple(graph, a);
  const Multiple y = as_multiple(graph, b);
  if (x.rest == y.rest) {
    return scale(graph, x.factor + sign * y.factor, x.rest);
  }
  /* c x + c y is c (x + y), which saves a product. */
  if (fabs(x.factor) == fabs(y.factor)) {
    const Operation operation = x.factor == sign * y.factor ? OP_ADD : OP_SUBTRACT;
    return scale(graph, x.factor, combine(graph, operation, x.rest, y.rest));
  }
  return combine(graph, sign * y.factor > 0 ? OP_ADD : OP_SUBTRACT, a,
                 y.factor < 0 ? scale(graph, -1, b) : b);
}

static NodeId raise_to(Graph *graph, NodeId a, NodeId b) {
  const double power = number_of(graph, b);
  if (power == 0 || power == 1) {
    return power == 0 ? graph_number(graph, 1) : a;
  }
  if (power == 0.5 || power == 2 || power == 3) {
    return combine(graph, power == 2 ? OP_SQUARE : power == 3 ? OP_CUBE : OP_SQRT, a, a);
  }
  if (power == 4) {
    const NodeId square = combine(graph, OP_SQUARE, a, a);
    return combine(graph, OP_SQUARE, square, square);
  }
  const bool is_whole = power == round(power) && fabs(power) <= LARGEST_WHOLE_POWER;
  return combine(graph, is_whole ? OP_WHOLE_POWER : OP_POWER, a, b);
}

NodeId graph_apply(Graph *graph, Operation operation, NodeId a, NodeId b) {
  if (node_at(graph, a).operation == OP_NUMBER && node_at(graph, b).operation == OP_NUMBER) {
    return graph_number(graph,
                        operation_apply(operation, number_of(graph, a), number_of(graph, b)));
  }
  switch (operation) {
  case OP_ADD:
  case OP_SUBTRACT:
    return add(graph, a, operation == OP_ADD ? 1 : -1, b);
  case OP_MULTIPLY:
    return multiply(graph, a, b);
  case OP_DIVIDE:
    return isnormal(1 / number_of(graph, b)) ? scale(graph, 1 / number_of(graph, b), a)
                                             : combine(graph, operation, a, b);
  case OP_POWER:
    return raise_to(graph, a, b);
  default:
    return combine(graph, operation, a, b);
  }
}

static NodeId value_of(Graph *graph, Operand operand) {
  return operand.term_count > SUM_PART ? graph_apply(graph, OP_ADD, operand.total, operand.part)
                                       : operand.part;
}

static Operand extend_sum(Graph *graph, Operand sum, Operation operation, NodeId term) {
  if (sum.term_count % SUM_PART == 0) {
    sum.total = value_of(graph, sum);
    sum.part = graph_number(graph, 0);
  }
  return (Operand){graph_apply(graph, operation, sum.part, term), sum.total, sum.term_count + 1};
}

/* Takes the term's operands off the stack. */
static Operand take_term(Graph *graph, Term term, const NodeId *variables) {
  const size_t operand_count = operation_operand_count(term.operation);
  if (operand_count == 0) {
    const NodeId leaf = term.operation == OP_NUMBER ? graph_number(graph, term.number)
                        : variables                 ? variables[term.variable]
                                                    : term.variable;
    return (Operand){leaf, .term_count = 1};
  }
  const NodeId last = value_of(graph, graph->stack.items[graph->stack.count - 1]);
  graph->stack.count -= operand_count;
  const Operand first = graph->stack.items[graph->stack.count];
  return term.operation == OP_ADD || term.operation == OP_SUBTRACT
             ? extend_sum(graph, first, term.operation, last)
             : (Operand){graph_apply(graph, term.operation, value_of(graph, first), last),
                         .term_count = 1};
}

NodeId graph_add(Graph *graph, const Expression *expression, const NodeId *variables) {
  graph->stack.count = 0;
  for (size_t i = 0; i < expression->terms.count; i++) {
    const Operand result = take_term(graph, expression->terms.items[i], variables);
    LIST_PUSH(graph->arena, graph->stack, result);
    if (graph->work > LIMIT_FORMULA_OPERATIONS) {
      return result.part;
    }
  }
  return value_of(graph, graph->stack.items[0]);
}

void graph_start_visit(Graph *graph) {
  graph->visit++;
}

static int compare_ids(const void *first, const void *second) {
  return (*(const NodeId *)first > *(const NodeId *)second) -
         (*(const NodeId *)first < *(const NodeId *)second);
}

static void reach_one(Graph *graph, NodeId id, NodeList *reached) {
  if (graph->marks.items[id].visit != graph->visit) {
    graph->marks.items[id].visit = graph->visit;
    LIST_PUSH(graph->arena, *reached, id);
  }
}

void graph_reach(Graph *graph, NodeId node, NodeList *reached) {
  const size_t start = reached->count;
  reach_one(graph, node, reached);
  for (size_t i = start; i < reached->count; i++) {
    const Node next = node_at(graph, reached->items[i]);
    for (size_t k = 0; k < operation_operand_count(next.operation); k++) {
      reach_one(graph, next.operands[k], reached);
    }
  }
  if (reached->count > start) {
    qsort(reached->items + start, reached->count - start, sizeof(NodeId), compare_ids);
  }
}

/* A root of what a kink cuts off at 0, as in Hertz's max(-x, 0)^1.5. Its slope is infinite there,
   and the kink's own slope of 0 would make that NaN. */
static bool is_root_of_kink(const Graph *graph, Node node) {
  const double power = node.operation == OP_SQRT    ? 0.5
                       : node.operation == OP_POWER ? number_of(graph, node.operands[1])
                                                    : (double)NAN;
  const Node base = node_at(graph, as_multiple(graph, node.operands[0]).rest);
  return power > 0 && power < 1 && OPERATIONS[base.operation].kink == KINK_AT_EQUALITY;
}

static NodeId one_for_zero(Graph *graph, NodeId id) {
  const NodeId is_zero = graph_apply(graph, OP_EQUAL, id, graph_number(graph, 0));
  return graph_apply(graph, OP_ADD, id, is_zero);
}

/* The derivative of a node by one of its operands. */
static NodeId local_slope(Graph *graph, NodeId id, size_t operand) {
  static const char *const NAMES[] = {"a", "b", "f"};
  const Node node = node_at(graph, id);
  const Expression **const slope = &graph->slopes[node.operation][operand];
  if (!*slope) {
    Error error;
    const bool is_parsed = expression_parse(
        graph->arena, OPERATIONS[node.operation].slopes[operand],
        &(Scope){.variables = NAMES, .variable_count = COUNT(NAMES)}, (Place){0}, slope, &error);
    assert(is_parsed);
    (void)is_parsed;
  }
  if (is_root_of_kink(graph, node)) {
    return graph_add(graph, *slope,
                     (NodeId[]){one_for_zero(graph, node.operands[0]), node.operands[1],
                                one_for_zero(graph, id)});
  }
  return graph_add(graph, *slope, (NodeId[]){node.operands[0], node.operands[1], id});
}

/* adjoint(operand) += adjoint(node) d node / d operand */
static void pass_back(Graph *graph, NodeId id) {
  const Node node = node_at(graph, id);
  const NodeId adjoint = graph->marks.items[id].adjoint;
  for (size_t k = 0; k < 2 && number_of(graph, adjoint) != 0; k++) {
    const NodeId operand = node.operands[k];
    if (OPERATIONS[node.operation].slopes[k] && node_at(graph, operand).operation != OP_NUMBER) {
      const NodeId share = graph_apply(graph, OP_MULTIPLY, adjoint, local_slope(graph, id, k));
      const NodeId sum = graph_apply(graph, OP_ADD, graph->marks.items[operand].adjoint, share);
      graph->marks.items[operand].adjoint = sum;
    }
  }
}

bool graph_differentiate(Graph *graph, NodeId node, SlopeList *slopes) {
  const NodeId zero = graph_number(graph, 0);
  const NodeId one = graph_number(graph, 1);
  NodeList *const parts = &graph->reached;
  parts->count = slopes->count = 0;
  graph_start_visit(graph);
  graph_reach(graph, node, parts);
  graph->work += parts->count;
  for (size_t i = 0; i < parts->count; i++) {
    graph->marks.items[parts->items[i]].adjoint = parts->items[i] == node ? one : zero;
  }
  for (size_t i = parts->count; i-- > 0 && graph->work <= LIMIT_FORMULA_OPERATIONS;) {
    pass_back(graph, parts->items[i]);
  }
  for (size_t i = 0; i < parts->count && parts->items[i] < graph->variable_count; i++) {
    const NodeId slope = graph->marks.items[parts->items[i]].adjoint;
    if (slope != zero) {
      LIST_PUSH(graph->arena, *slopes, (Slope){parts->items[i], slope});
    }
  }
  return graph->work <= LIMIT_FORMULA_OPERATIONS;
}
