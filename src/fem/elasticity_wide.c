/* The element loop, written once and compiled for each dimension, degree and material. */
#include "fem/elasticity_wide.h"

#include "fem/stress.h"
#include "linalg/prefetch.h"

typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef Wide NodeVectors[MOST_ELEMENT_NODES][3];

#define NODE_COUNT simplex_node_count(form.dimension, form.degree)
#define EACH_NODE(node) UNROLLED (size_t node = 0; node < NODE_COUNT; node++) /* NOLINT */

typedef struct {
  const Batches *batches;
  size_t begin, end;
  const double *displacement;
  double *output;
} Job;

#define EVEN_PAIR(lane) ((lane) / 2 * 2 + (lane) % 2 * LANES)
#define ODD_PAIR(lane) (EVEN_PAIR(lane) + 1)

INLINE void zero_held(Form form, const Job *job, size_t batch, NodeVectors vectors) {
  const Wide *const frees = (const Wide *)job->batches->frees[batch];
  if (__builtin_expect(frees != NULL, 0)) {
    EACH_NODE (node) {
      EACH_INDEX (i) {
        vectors[node][i] *= frees[node];
      }
    }
  }
}

INLINE void gather(Form form, const Job *job, size_t batch, NodeVectors u) {
  prefetch_ahead(job->batches->unknowns + batch * NODE_COUNT * LANES,
                 NODE_COUNT * LANES * sizeof(uint32_t), PREFETCH_DISTANCE / 2);
  EACH_NODE (node) {
    const uint32_t *const unknowns = job->batches->unknowns + (batch * NODE_COUNT + node) * LANES;
    /* Components come in pairs: x and y, and in three dimensions also y and z. */
    UNROLLED (size_t i = 0; i + 1 < form.dimension; i++) {
      const Wide evens = wide_load_pairs(job->displacement + i, unknowns);
      const Wide odds = wide_load_pairs(job->displacement + i, unknowns + 1);
      u[node][i] = SHUFFLE(WideBits, evens, odds, EACH_LANE(EVEN_PAIR));
      u[node][i + 1] = SHUFFLE(WideBits, evens, odds, EACH_LANE(ODD_PAIR));
    }
  }
  zero_held(form, job, batch, u);
}

/* Lays two wide values out as one pair for each lane: the even lanes, then the odd ones. */
INLINE void pair_up(Wide first, Wide second, Pair *pairs) {
  ((Wide *)pairs)[0] = SHUFFLE(WideBits, first, second, EACH_LANE(EVEN_PAIR));
  ((Wide *)pairs)[1] = SHUFFLE(WideBits, first, second, EACH_LANE(ODD_PAIR));
}

INLINE size_t pair_of_lane(size_t lane) {
  return lane / 2 + lane % 2 * (LANES / 2);
}

/* target[0 .. count) += that lane of `values`, of which `pairs` holds all but an odd last one. */
INLINE void add_lane(size_t count, const Wide *values, Pair pairs[][LANES], size_t lane,
                     double *target) {
  UNROLLED (size_t k = 0; k < count / 2; k++) {
    ((Pair *)target)[k] += pairs[k][pair_of_lane(lane)];
  }
  if (count % 2 == 1) {
    target[count - 1] += ((const double *)values)[(count - 1) * LANES + lane];
  }
}

INLINE void scatter(Form form, const Job *job, size_t batch, NodeVectors forces) {
  zero_held(form, job, batch, forces);
  const uint32_t *const unknowns = job->batches->unknowns + batch * NODE_COUNT * LANES;
  EACH_NODE (node) {
    _Alignas(Wide) Pair pairs[1][LANES];
    pair_up(forces[node][0], forces[node][1], pairs[0]);
    UNROLLED (size_t lane = 0; lane < LANES; lane++) {
      add_lane(form.dimension, forces[node], pairs, lane,
               job->output + unknowns[node * LANES + lane]);
    }
  }
}

/* One quadrature point of a batch. */
typedef struct {
  Wide weight;
  const Wide *inverse; /* of the Jacobian */
  const Shape *shape;
  Kinematics kinematics;
  Response response;
} Point;

INLINE size_t point_count(Form form, const Job *job) {
  return form.degree == 1 ? 1 : job->batches->rule.count;
}

/* dN/ds_k for a node but the first, whose own follows since the N add up to 1. At degree 1 most
   are zero, and are skipped at compile time. */
INLINE bool has_slope(Form form, size_t node, size_t k) {
  return form.degree > 1 ? node > 0 : node == k + 1;
}

INLINE double slope(Form form, const Point *point, size_t node, size_t k) {
  return form.degree > 1 ? point->shape->gradients[node][k] : 1;
}

INLINE void visit_point(Form form, const Job *job, size_t batch, size_t index, NodeVectors u,
                        Point *point) {
  const size_t size = 1 + form.dimension * form.dimension;
  const Wide *const geometry =
      (const Wide *)job->batches->geometry + (batch * point_count(form, job) + index) * size;
  prefetch_ahead(geometry, size * sizeof *geometry, PREFETCH_DISTANCE);
  point->weight = geometry[0];
  point->inverse = geometry + 1;
  point->shape = &job->batches->rule.shapes[index];
  Tensor h;
  EACH_INDEX (i) {
    EACH_INDEX (j) {
      h.at[i][j] = wide_all(-0.);
    }
    EACH_INDEX (k) {
      Wide along = wide_all(-0.); /* du_i / ds_k */
      EACH_NODE (node) {
        if (has_slope(form, node, k)) {
          along += (u[node][i] - u[0][i]) * slope(form, point, node, k);
        }
      }
      EACH_INDEX (j) {
        h.at[i][j] += along * point->inverse[k * form.dimension + j];
      }
    }
  }
  measure_strains(form, &h, &point->kinematics);
  point->response = form.law(point->kinematics.invariants, job->batches->moduli);
}

INLINE void add_point_forces(Form form, const Point *point, NodeVectors forces) {
  EACH_INDEX (i) {
    EACH_INDEX (k) {
      Wide traction = wide_all(-0.);
      EACH_INDEX (j) {
        traction += stress_at(form, &point->kinematics, &point->response, point->weight, i, j) *
                    point->inverse[k * form.dimension + j];
      }
      EACH_NODE (node) {
        if (has_slope(form, node, k)) {
          forces[node][i] += traction * slope(form, point, node, k);
        }
      }
    }
  }
}

INLINE double add_gradient_of(Form form, const Job job) {
  Wide energy = {0};
  NodeVectors u;
  gather(form, &job, job.begin, u);
  for (size_t batch = job.begin; batch < job.end; batch++) {
    NodeVectors forces;
    EACH_NODE (node) {
      EACH_INDEX (i) {
        forces[node][i] = wide_all(-0.);
      }
    }
    for (size_t index = 0; index < point_count(form, &job); index++) {
      Point point;
      visit_point(form, &job, batch, index, u, &point);
      energy += point.weight * point.response.energy;
      add_point_forces(form, &point, forces);
    }
    UNROLLED (size_t node = 1; node < NODE_COUNT; node++) {
      EACH_INDEX (i) {
        forces[0][i] -= forces[node][i];
      }
    }
    /* The next batch's loads go ahead of these stores, which they would otherwise wait for. */
    gather(form, &job, batch + (batch + 1 < job.end), u);
    if (job.output) {
      scatter(form, &job, batch, forces);
    }
  }
  return wide_sum(energy);
}

/* The blocks of node pairs (a, b <= a), one after another. */
typedef Tensor ElementMatrix[MOST_ELEMENT_NODES * (MOST_ELEMENT_NODES + 1) / 2];

/* K_ab += weight grad N_a . tangent . grad N_b */
INLINE void add_point_stiffness(Form form, const Point *point, bool is_first, Tensor *block) {
  Tensor tangent[3][3];
  measure_tangent(form, &point->kinematics, &point->response, tangent);
  NodeVectors gradients;
  for (size_t a = 0; a < NODE_COUNT; a++) {
    EACH_INDEX (j) {
      gradients[a][j] = wide_all(-0.);
      EACH_INDEX (k) {
        gradients[a][j] += point->shape->gradients[a][k] * point->inverse[k * form.dimension + j];
      }
    }
    Tensor row[3];
    EACH_INDEX (i) {
      EACH_INDEX (k) {
        EACH_INDEX (l) {
          row[i].at[k][l] = wide_all(-0.);
          EACH_INDEX (j) {
            row[i].at[k][l] += point->weight * gradients[a][j] * tangent[i][j].at[k][l];
          }
        }
      }
    }
    for (size_t b = 0; b <= a; b++, block++) {
      EACH_INDEX (i) {
        EACH_INDEX (k) {
          if (is_first) {
            block->at[i][k] = wide_all(-0.);
          }
          EACH_INDEX (l) {
            block->at[i][k] += row[i].at[k][l] * gradients[b][l];
          }
        }
      }
    }
  }
}

INLINE void scatter_block(Form form, const Tensor *block, bool is_transposed, const uint32_t *slots,
                          double *hessian) {
  const size_t count = form.dimension * form.dimension;
  Wide values[9];
  _Alignas(Wide) Pair pairs[4][LANES];
  EACH_INDEX (i) {
    EACH_INDEX (k) {
      values[i * form.dimension + k] = block->at[is_transposed ? k : i][is_transposed ? i : k];
    }
  }
  UNROLLED (size_t k = 0; k < count / 2; k++) {
    pair_up(values[2 * k], values[2 * k + 1], pairs[k]);
  }
  for (size_t lane = 0; lane < LANES; lane++) {
    if (slots[lane] != NO_SLOT) {
      add_lane(count, values, pairs, lane, hessian + slots[lane] * count);
    }
  }
}

INLINE void add_hessian_of(Form form, const Job job) {
  for (size_t batch = job.begin; batch < job.end; batch++) {
    NodeVectors u;
    ElementMatrix matrix;
    gather(form, &job, batch, u);
    size_t index = 0;
    do {
      Point point;
      visit_point(form, &job, batch, index, u, &point);
      add_point_stiffness(form, &point, index == 0, matrix);
    } while (++index < point_count(form, &job));
    const uint32_t *const slots = job.batches->slots + batch * NODE_COUNT * NODE_COUNT * LANES;
    for (size_t a = 0; a < NODE_COUNT; a++) {
      for (size_t b = 0; b < NODE_COUNT; b++) {
        const Tensor *const block = &matrix[a < b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b];
        scatter_block(form, block, a < b, slots + (a * NODE_COUNT + b) * LANES, job.output);
      }
    }
  }
}

#define EACH_ELEMENT(call, ...)                                                                    \
  (job.batches->dimension == 2                                                                     \
       ? (job.batches->degree == 1 ? call((Form){2, 1, __VA_ARGS__}, job)                          \
                                   : call((Form){2, 2, __VA_ARGS__}, job))                         \
       : (job.batches->degree == 1 ? call((Form){3, 1, __VA_ARGS__}, job)                          \
                                   : call((Form){3, 2, __VA_ARGS__}, job)))

#define DEFINE_GRADIENT(name, law, strains, help)                                                  \
  static double add_gradient_##name(const Job job) {                                               \
    return EACH_ELEMENT(add_gradient_of, law, strains);                                            \
  }
#define NAME_GRADIENT(name, law, strains, help) add_gradient_##name,
EACH_MATERIAL(DEFINE_GRADIENT)

static double add_gradient(const Batches *batches, size_t begin, size_t end,
                           const double *displacement, double *gradient) {
  static double (*const BY_MATERIAL[])(Job) = {EACH_MATERIAL(NAME_GRADIENT)};
  return BY_MATERIAL[batches->material]((Job){batches, begin, end, displacement, gradient});
}

/* Hessians are rare and their time goes on other things, so here the material stays a variable. */
#define DEFINE_LAW(name, law, strains, help)                                                       \
  static Response respond_##name(Invariants at, Moduli moduli) {                                   \
    return law(at, moduli);                                                                        \
  }
#define DESCRIBE_LAW(name, law, strains, help) {0, 0, respond_##name, strains},
EACH_MATERIAL(DEFINE_LAW)

static void add_hessian(const Batches *batches, size_t begin, size_t end,
                        const double *displacement, double *hessian) {
  static const Form LAWS[] = {EACH_MATERIAL(DESCRIBE_LAW)};
  Job job = {batches, begin, end, displacement, NULL};
  job.output = hessian;
  EACH_ELEMENT(add_hessian_of, LAWS[batches->material].law, LAWS[batches->material].strains);
}

const ElasticityKernels KERNELS(ELASTICITY_KERNELS) = {LANES, add_gradient, add_hessian};
