/* Lanczos's three-term recurrence, which needs three vectors however long it runs. The basis loses
 * orthogonality only as a pair converges (Paige), and that is where it stops. An eigenvector takes
 * a second run, which adds the basis up as it goes by.
 *
 * The start is constant. That cannot miss the leading eigenvector, which is nonnegative, and it
 * keeps nodes that the graph's symmetries exchange equal. */
#include "spectral/perron.h"

#include "base/bits.h"
#include "base/progress.h"
#include "dense/vector.h"
#include "solvers/product.h"
#include "solvers/solver.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Residuals, relative to the eigenvalue. The root's error is near the square of its residual. */
#define ROOT_RESIDUAL 1e-9
#define VECTOR_RESIDUAL 1e-15
/* Entries below this share of the largest are too near the noise, and are derived from the rest. */
#define RELIABLE_SHARE 1e-3

typedef struct recurrence {
    simgraph_context *ctx;
    const sg_sparse *matrix;
    double unit; /* the matrix is taken times this, which keeps squares in range */
    uint32_t most_steps;
    double *previous;
    double *current;
    double *next;
    uint32_t steps; /* the order of the tridiagonal matrix */
    double *diagonal;
    double *couplings;
    double root; /* its leading eigenpair */
    double *weights;
    double *pivots;
} recurrence;

static simgraph_status recurrence_new(simgraph_context *ctx, sg_arena *arena,
                                      const sg_sparse *matrix, uint32_t most_steps,
                                      recurrence *self)
{
    double heaviest = matrix->values ? 0 : 1;
    for (uint64_t entry = 0; matrix->values && entry < sg_sparse_entries(matrix); entry++)
        heaviest = SG_MAX(heaviest, matrix->values[entry]);
    *self = (recurrence){.ctx = ctx,
                         .matrix = matrix,
                         .unit = 1 / heaviest,
                         .most_steps = most_steps,
                         .previous = SG_NEW(ctx, arena, double, matrix->size),
                         .current = SG_NEW(ctx, arena, double, matrix->size),
                         .next = SG_NEW(ctx, arena, double, matrix->size),
                         .diagonal = SG_NEW(ctx, arena, double, most_steps),
                         .couplings = SG_NEW(ctx, arena, double, most_steps),
                         .weights = SG_NEW(ctx, arena, double, most_steps),
                         .pivots = SG_NEW(ctx, arena, double, most_steps)};
    return arena->status;
}

/* Starts from a vector, or from ones if it is NULL. */
static void begin(recurrence *self, const double *start)
{
    for (uint32_t i = 0; i < self->matrix->size; i++) {
        self->previous[i] = 0;
        self->current[i] = start ? start[i] : 1;
    }
    sg_normalize(self->current, self->matrix->size);
    self->steps = 0;
}

static simgraph_status advance(recurrence *self)
{
    uint32_t size = self->matrix->size;
    double *restrict next = self->next;
    simgraph_status status = sg_multiply(
        self->ctx, &(sg_lane_product){
                       .matrix = self->matrix, .width = 1, .input = self->current, .output = next});
    if (status) return status;
    double unit = self->unit;
    double back = self->steps ? self->couplings[self->steps - 1] : 0;
    double along = unit * sg_dot(self->current, next, size);
    for (size_t i = 0; i < size; i++)
        next[i] = unit * next[i] - along * self->current[i] - back * self->previous[i];
    if (self->steps == 0) {
        /* From a good start nearly everything cancels, which leaves the rest far from orthogonal.
         */
        double rest = sg_dot(self->current, next, size);
        for (size_t i = 0; i < size; i++)
            next[i] -= rest * self->current[i];
        along += rest;
    }
    self->diagonal[self->steps] = along;
    self->couplings[self->steps++] = sg_normalize(next, size);
    self->next = self->previous;
    self->previous = self->current;
    self->current = next;
    return SIMGRAPH_OK;
}

/* Finds the pivots of shift × I − T, where T is the tridiagonal matrix. It returns whether all are
 * positive, which they are just when the shift exceeds every eigenvalue. */
static bool factor_shifted(const recurrence *self, double shift)
{
    for (uint32_t i = 0; i < self->steps; i++) {
        double fill = i ? self->couplings[i - 1] * self->couplings[i - 1] / self->pivots[i - 1] : 0;
        self->pivots[i] = shift - self->diagonal[i] - fill;
        if (!(self->pivots[i] > 0)) return false;
    }
    return true;
}

/* T's largest eigenvalue, by bisection between its first entry and Gershgorin's bound. */
static double bisect_root(const recurrence *self)
{
    double low = self->diagonal[0];
    double high = low;
    for (uint32_t i = 0; i < self->steps; i++)
        high =
            fmax(high, self->diagonal[i] + self->couplings[i] + (i ? self->couplings[i - 1] : 0));
    for (;;) {
        double middle = (low + high) / 2;
        if (!(low < middle && middle < high)) return low;
        *(factor_shifted(self, middle) ? &high : &low) = middle;
    }
}

/* Finds T's leading pair, the vector by inverse iteration, and returns the residual of its Ritz
 * pair. T's couplings are not negative, so neither is the vector, and nothing cancels. */
static double find_ritz_pair(recurrence *self)
{
    enum { ROUNDS = 3 };
    uint32_t last = self->steps - 1;
    double *weights = self->weights;
    self->root = bisect_root(self);
    if (!factor_shifted(self, self->root * (1 + 8 * DBL_EPSILON))) return INFINITY;
    for (uint32_t i = 0; i <= last; i++)
        weights[i] = i == 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (uint32_t i = 0; i < last; i++)
            weights[i + 1] += weights[i] * self->couplings[i] / self->pivots[i];
        weights[last] /= self->pivots[last];
        for (uint32_t i = last; i-- > 0;)
            weights[i] = (weights[i] + self->couplings[i] * weights[i + 1]) / self->pivots[i];
        sg_normalize(weights, self->steps);
    }
    return self->couplings[last] * weights[last] / self->root;
}

static simgraph_status run(recurrence *self, const double *start, double allowed)
{
    begin(self, start);
    for (uint32_t next_check = 1; self->steps < self->most_steps;) {
        simgraph_status status = advance(self);
        if (status) return status;
        bool exhausted = self->couplings[self->steps - 1] < 1e-6 * self->root;
        if (self->steps < next_check && !exhausted) continue;
        next_check = self->steps + 1 + self->steps / 32;
        double residual = find_ritz_pair(self);
        if (residual <= allowed) return SIMGRAPH_OK;
        status = sg_untimed_checkpoint(self->ctx, "finding the leading eigenvalue",
                                       fmax(log(residual) / log(allowed), 0));
        if (status) return status;
    }
    return sg_fail(self->ctx, SIMGRAPH_ERROR_ACCURACY,
                   "the leading eigenvector is too close to the next to tell them apart; katz "
                   "with a decay near 1 is a stable stand-in");
}

simgraph_status sg_perron_root(simgraph_context *ctx, const sg_sparse *matrix, uint32_t most_steps,
                               double *root)
{
    sg_arena scratch = {0};
    recurrence self;
    simgraph_status status = recurrence_new(ctx, &scratch, matrix, most_steps, &self);
    if (!status) status = run(&self, NULL, ROOT_RESIDUAL);
    *root = self.root / self.unit;
    sg_arena_free(&scratch);
    return status;
}

/* Replaces a vector by the Ritz vector that it leads to. */
static simgraph_status improve(recurrence *self, double *vector, double allowed)
{
    simgraph_status status = run(self, vector, allowed);
    if (status) return status;
    uint32_t size = self->matrix->size;
    uint32_t order = self->steps;
    begin(self, vector);
    memset(vector, 0, size * sizeof *vector);
    for (uint32_t step = 0; step < order && !status; step++) {
        sg_add_multiple(vector, self->weights[step], self->current, size);
        if (step + 1 < order) status = advance(self);
    }
    sg_normalize(vector, size);
    return status;
}

/* With the reliable entries R fixed, the others solve (λI − A_TT) e_T = A_TR e_R. Its matrix is an
 * M-matrix and its right-hand side is nonnegative, so nothing cancels. */
static simgraph_status derive_small_entries(recurrence *self, sg_arena *arena, double *vector)
{
    const sg_sparse *matrix = self->matrix;
    double least = 0;
    for (uint32_t node = 0; node < matrix->size; node++)
        least = SG_MAX(least, RELIABLE_SHARE * vector[node]);
    uint64_t *keep =
        SG_NEW_ZEROED(self->ctx, arena, uint64_t, sg_bit_words(sg_sparse_entries(matrix)));
    if (!keep) return arena->status;

    double *diagonal = self->previous;
    double *solution = self->next;
    bool all_reliable = true;
    for (uint32_t node = 0; node < matrix->size; node++) {
        diagonal[node] = self->root / self->unit;
        solution[node] = 0;
        if (vector[node] >= least) continue;
        all_reliable = false;
        for (uint64_t entry = matrix->offsets[node]; entry < matrix->offsets[node + 1]; entry++) {
            double other = vector[matrix->indices[entry]];
            if (other < least)
                sg_bit_set(keep, entry);
            else
                solution[node] += sg_sparse_value(matrix, entry) * other;
        }
    }
    if (all_reliable) return SIMGRAPH_OK;

    sg_system system = {.symmetric = true, .diagonal = diagonal};
    simgraph_status status = sg_sparse_select(self->ctx, arena, matrix, keep, &system.links);
    if (!status) status = sg_solve_once(self->ctx, &system, SG_METHOD_AUTO, 1e-12, solution);
    for (uint32_t node = 0; node < matrix->size && !status; node++)
        if (vector[node] < least) vector[node] = solution[node];
    return status;
}

simgraph_status sg_perron_vector(simgraph_context *ctx, const sg_sparse *matrix, double *vector)
{
    for (uint32_t node = 0; node < matrix->size; node++)
        vector[node] = sqrt(1.0 / matrix->size);
    if (matrix->size <= 2) return SIMGRAPH_OK;
    sg_arena scratch = {0};
    recurrence self;
    uint32_t most_steps = 2 * SG_MIN(matrix->size, 1U << 18) + 200;
    simgraph_status status = recurrence_new(ctx, &scratch, matrix, most_steps, &self);
    /* One run could not reach rounding level, since copies of the eigenvalue appear on the way. */
    if (!status) status = improve(&self, vector, ROOT_RESIDUAL);
    if (!status) status = improve(&self, vector, VECTOR_RESIDUAL);
    if (!status) status = derive_small_entries(&self, &scratch, vector);
    sg_arena_free(&scratch);
    return status;
}
