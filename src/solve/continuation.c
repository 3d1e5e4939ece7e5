#include "solve/continuation.h"

#include "linalg/vector.h"
#include "model/residual.h"

enum { MOST_STRIDES = 100, FEW_STRIDES = 30, MOST_CREEPS = 1000 };

/* The drag at the start, and that below which there is none. */
static const double FIRST_DRAG = 1e3, LEAST_DRAG = 1e-2;

struct Continuation {
  const Model *model;
  StageEquations *equations;
  Newton *newton;
  Work *work;
  size_t count, size;
  bool is_small;
  double *last;     /* the last solution on the way */
  Stage *shortened; /* and one more, where the constraints must hold */
  double *positions;
};

Continuation *continuation_create(Arena *arena, const Model *model, size_t count,
                                  StageEquations *equations, Newton *newton, Work *work) {
  Continuation *const self = NEW(arena, Continuation, 1);
  *self = (Continuation){model,
                         equations,
                         newton,
                         work,
                         .count = count,
                         .size = count * residual_size(model),
                         .is_small = !stage_equations_problem(equations).is_large,
                         .last = NEW(arena, double, count *residual_size(model)),
                         .shortened = NEW(arena, Stage, count + 1),
                         .positions = NEW(arena, double, (count + 1) * model_unknowns(model))};
  return self;
}

static bool is_first_order(const Continuation *self) {
  return self->model->features & FEATURE_FIRST_ORDER;
}

static void pose(const Continuation *self, const Stage *stages, Passage passage) {
  if (!stage_equations_pose(self->equations, stages, passage.last_position)) {
    newton_forget(self->newton);
  }
}

/* That share of the way from the last stage solved. */
static void shorten(Continuation *self, Passage passage, const Stage *stage, double share,
                    size_t slot) {
  const size_t moved = model_unknowns(self->model);
  double *const position = self->positions + slot * moved;
  vector_combine(moved, 2, (const double[]){1 - share, share},
                 (const double *[]){passage.last_position, stage->position}, position);
  Stage *const shortened = &self->shortened[slot];
  *shortened = *stage;
  shortened->time = passage.last_time + share * (stage->time - passage.last_time);
  shortened->position = position;
  shortened->position_weight *= is_first_order(self) ? share : share * share;
  shortened->velocity_weight *= share;
  if (stage->constrained) {
    shorten(self, passage, stage->constrained, share, self->count);
    shortened->constrained = &self->shortened[self->count];
  }
}

static bool solve_directly(const Continuation *self, bool is_end, double *x) {
  return newton_solve_plainly(self->newton, is_end ? ATTEMPT_DIRECT : ATTEMPT_WAYSIDE, x);
}

bool continuation_follow(Continuation *continuation, Passage passage, double *x) {
  Continuation *const self = continuation;
  const uint64_t most = self->is_small ? MOST_STRIDES : FEW_STRIDES;
  vector_clear(self->size, self->last);
  double reached = 0, stride = 0.25;
  for (size_t k = 0; k < most && reached < 1 && stride > reached / 1000; k++) {
    const double share = fmin(1, reached + stride);
    for (size_t i = 0; i < self->count; i++) {
      shorten(self, passage, &passage.stages[i], share, i);
    }
    pose(self, self->shortened, passage);
    vector_copy(self->size, self->last, x);
    /* A large model's approximate factor may be all that holds up the first. */
    bool is_solved = !self->is_small && newton_solve_nearby(self->newton, x);
    /* A stride that overshoots may have left the solution, but on stiff springs all do. */
    is_solved = is_solved || (solve_directly(self, share == 1, x) &&
                              (!is_first_order(self) || newton_went_straight(self->newton)));
    stride = (share - reached) * (is_solved ? 1.5 : 0.5);
    if (is_solved) {
      vector_copy(self->size, x, self->last);
      reached = share;
    }
  }
  pose(self, passage.stages, passage);
  vector_copy(self->size, self->last, x);
  self->work->solved_share = reached;
  return reached == 1;
}

/* Pseudo-transient continuation (Kelley and Keyes, SIAM J. Numer. Anal. 35, 1998). Each stride is
   one of backward Euler, under a drag that ties it to the last. */
bool continuation_relax(Continuation *continuation, Passage passage, double *x) {
  Continuation *const self = continuation;
  pose(self, passage.stages, passage);
  vector_copy(self->size, x, self->last);
  double drag = FIRST_DRAG;
  bool is_solved = false;
  for (size_t k = 0; k < MOST_CREEPS && !is_solved; k++) {
    const bool is_end = drag < LEAST_DRAG;
    stage_equations_drag(self->equations, is_end ? 0 : drag, self->last);
    vector_copy(self->size, self->last, x);
    const bool has_moved = solve_directly(self, is_end, x);
    if (has_moved) {
      vector_copy(self->size, x, self->last);
    }
    is_solved = has_moved && is_end;
    drag *= has_moved ? 0.5 : 3; /* with 4, the strides can repeat for ever */
  }
  stage_equations_drag(self->equations, 0, NULL);
  return is_solved;
}
