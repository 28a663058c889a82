/* For any positive x, λ lies between the least and the greatest of (Ax)_u / x_u (Collatz and
 * Wielandt). A few steps towards the leading eigenvector give a quick upper bound. For λ itself, a
 * symmetric matrix goes to Lanczos, and any other is balanced until the two bounds meet.
 *
 * Balancing replaces B by X⁻¹BX, so the ratios are its row sums and x, whose entries may span more
 * than a double can, is never stored. Steps take x = (B·1)^¾, which is damped and so converges on
 * periodic graphs too. If they are slow, the steps of newton.h join in. If those are too, or the
 * graph is a map, Noda's inverse iteration takes over: x = (σI − B)⁻¹·1, with σ at the upper
 * bound. That crawls while x is many orders out, so every other step tries a bolder σ between the
 * bounds. */
#include "spectral/radius.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "solvers/product.h"
#include "spectral/components.h"
#include "spectral/newton.h"
#include "spectral/perron.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
    BOUND_STEPS = 5,
    LANCZOS_STEPS = 2000,
    PATIENT_STEPS = 1 << 17, /* where no factorisation may follow */
    POWER_STEPS = 800,
    FIRST_NEWTON_STEP = 160, /* from which one power step in every few gives way to one */
    STEPS_PER_NEWTON_STEP = 16,
    INVERSE_STEPS = 1000,
    STALLS = 6,
    ROWS_AT_A_TIME = 1024
};

/* The greatest (Ax)_u / x_u. An entry of x is 0 only if its node leads to no cycle, and then it has
 * no part in λ. */
static double greatest_ratio(uint32_t size, const double *product, const double *vector)
{
    double greatest = 0;
#pragma omp simd reduction(max : greatest)
    for (uint32_t node = 0; node < size; node++) {
        double ratio = product[node] / (vector[node] > 0 ? vector[node] : INFINITY);
        greatest = SG_MAX(greatest, ratio);
    }
    return greatest;
}

/* The first x is the row sums to the power ⅝, which on most networks needs no second step. */
static simgraph_status quick_bound(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                   double enough, double *bound)
{
    uint32_t size = matrix->size;
    double *vector = SG_NEW(ctx, arena, double, size);
    double *product = SG_NEW(ctx, arena, double, size);
    if (arena->status) return arena->status;
    double greatest = 0;
    for (uint32_t node = 0; node < size; node++) {
        product[node] = sg_vector_sum(sg_sparse_row(matrix, node));
        greatest = SG_MAX(greatest, product[node]);
    }
    *bound = greatest;
    if (greatest <= enough || isinf(greatest)) return SIMGRAPH_OK;
    double shrink = 1 / greatest;
    for (uint32_t node = 0; node < size; node++) {
        float root = sqrtf((float)(product[node] * shrink) + FLT_MIN);
        vector[node] = root * sqrtf(sqrtf(root));
    }
    for (int step = 1;; step++) {
        simgraph_status status = sg_multiply(
            ctx,
            &(sg_lane_product){.matrix = matrix, .width = 1, .input = vector, .output = product});
        if (status) return status;
        *bound = greatest_ratio(size, product, vector);
        if (*bound <= enough || step == BOUND_STEPS) return SIMGRAPH_OK;
        shrink = 1 / *bound;
        for (uint32_t node = 0; node < size; node++)
            vector[node] = sqrt(vector[node] * product[node] * shrink);
    }
}

typedef struct balancer {
    sg_balancing blocks;
    double *values; /* B's own, to write to */
    double *vector; /* x */
    sg_method method;
    double lower;
    double upper;
    double boldness; /* how far from the upper bound to the lower a bold σ goes */
} balancer;

static void rescale_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const balancer *self = data;
    const sg_sparse *matrix = &self->blocks.matrix;
    for (uint64_t row = begin; row < end; row++) {
        if (self->blocks.beaten[row]) continue;
        double shrink = 1 / self->vector[row];
        double sum = 0;
        for (uint64_t entry = matrix->offsets[row]; entry < matrix->offsets[row + 1]; entry++) {
            self->values[entry] *= self->vector[matrix->indices[entry]] * shrink;
            sum += self->values[entry];
        }
        self->blocks.sums[row] = sum;
    }
}

/* B ← X⁻¹BX, and the bounds that follow. λ is the greatest of the blocks' radii. */
static simgraph_status rescale(simgraph_context *ctx, balancer *self)
{
    double entries = (double)sg_sparse_entries(&self->blocks.matrix);
    simgraph_status status = sg_parallel_for(ctx, (sg_loop){.count = self->blocks.matrix.size,
                                                            .grain = ROWS_AT_A_TIME,
                                                            .workers = sg_workers(ctx, entries),
                                                            .body = rescale_rows,
                                                            .data = self});
    if (status) return status;
    double to_beat = self->lower * (1 - SG_RADIUS_ERROR);
    self->lower = self->upper = 0;
    for (uint32_t block = 0; block < self->blocks.block_count; block++) {
        uint32_t first = self->blocks.starts[block];
        uint32_t end = self->blocks.starts[block + 1];
        if (self->blocks.beaten[first]) continue;
        double least = INFINITY;
        double greatest = 0;
        for (uint32_t row = first; row < end; row++) {
            least = SG_MIN(least, self->blocks.sums[row]);
            greatest = SG_MAX(greatest, self->blocks.sums[row]);
        }
        if (greatest < to_beat) memset(self->blocks.beaten + first, true, end - first);
        self->lower = SG_MAX(self->lower, least);
        self->upper = SG_MAX(self->upper, greatest);
    }
    return SIMGRAPH_OK;
}

static void choose_power_step(const balancer *self)
{
    for (uint32_t row = 0; row < self->blocks.matrix.size; row++) {
        if (self->blocks.beaten[row]) continue;
        double root = sqrt(SG_MAX(self->blocks.sums[row] / self->upper, 1e-100));
        self->vector[row] = root * sqrt(root);
    }
}

/* x = (σI − B)⁻¹·1. Below the upper bound, σ may be below λ too, and then this fails. */
static simgraph_status solve_shifted(simgraph_context *ctx, const balancer *self, double shift)
{
    uint32_t size = self->blocks.matrix.size;
    sg_arena scratch = {0};
    double *diagonal = SG_NEW(ctx, &scratch, double, size);
    double *excess = SG_NEW(ctx, &scratch, double, size);
    simgraph_status status = scratch.status;
    if (!status) {
        for (uint32_t row = 0; row < size; row++) {
            diagonal[row] = self->vector[row] = shift;
            excess[row] = shift - self->blocks.sums[row];
        }
        sg_system system = {.links = self->blocks.matrix,
                            .diagonal = diagonal,
                            .excess = shift > self->upper ? excess : NULL};
        status = sg_solve_once(ctx, &system, self->method, SG_RADIUS_ERROR, self->vector);
    }
    sg_arena_free(&scratch);
    return status;
}

static simgraph_status choose_inverse_step(simgraph_context *ctx, balancer *self, bool bold)
{
    if (bold) {
        double shift = self->upper - self->boldness * (self->upper - self->lower);
        simgraph_status status = solve_shifted(ctx, self, shift);
        self->boldness = status ? self->boldness / 4 : fmin(2 * self->boldness, 0.5);
        if (status != SIMGRAPH_ERROR_ACCURACY) return status;
    }
    return solve_shifted(ctx, self, self->upper * (1 + SG_RADIUS_ERROR / 100));
}

static simgraph_status balance(simgraph_context *ctx, balancer *self, double enough,
                               int power_steps)
{
    int stalls = 0;
    for (int step = 0; step < power_steps + INVERSE_STEPS; step++) {
        double previous = self->upper;
        simgraph_status status = rescale(ctx, self);
        if (status) return status;
        /* The lower bound can wait for remote nodes long after inverse steps have settled λ. */
        double allowed = self->upper * SG_RADIUS_ERROR / 10;
        stalls = step > power_steps && previous - self->upper <= allowed ? stalls + 1 : 0;
        if (self->upper <= enough || self->upper - self->lower <= allowed || stalls == STALLS)
            return SIMGRAPH_OK;

        double progress = log1p(-self->lower / self->upper) / log(SG_RADIUS_ERROR / 10);
        status = sg_untimed_checkpoint(ctx, "finding the spectral radius", progress);
        if (!status && step >= power_steps) status = choose_inverse_step(ctx, self, step % 2);
        if (status == SIMGRAPH_ERROR_ACCURACY && self->method == SG_METHOD_ITERATIVE &&
            power_steps < PATIENT_STEPS) { /* an inverse step would have needed a factor */
            power_steps = PATIENT_STEPS;
            status = SIMGRAPH_OK;
        }
        if (status) return status;
        if (step >= power_steps) continue;
        if (step >= FIRST_NEWTON_STEP && step % STEPS_PER_NEWTON_STEP == 0)
            status = sg_newton_step(ctx, &self->blocks, self->vector);
        else
            choose_power_step(self);
        if (status) return status;
    }
    return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                   "the spectral radius lies between %.12g and %.12g, and would not settle; give "
                   "a safely small alpha",
                   self->lower, self->upper);
}

static simgraph_status radius_by_balancing(simgraph_context *ctx, sg_arena *arena,
                                           const sg_sparse *matrix, sg_method method, double enough,
                                           int power_steps, double *radius)
{
    balancer self = {.method = method == SG_METHOD_ITERATIVE ? method : SG_METHOD_DIRECT,
                     .boldness = 0.5};
    simgraph_status status = sg_strong_blocks(ctx, arena, matrix, &self.blocks.matrix,
                                              &self.blocks.starts, &self.blocks.block_count);
    if (status) return status;
    uint64_t entries = sg_sparse_entries(&self.blocks.matrix);
    self.values = SG_NEW(ctx, arena, double, entries);
    self.vector = SG_NEW(ctx, arena, double, self.blocks.matrix.size);
    self.blocks.sums = SG_NEW(ctx, arena, double, self.blocks.matrix.size);
    self.blocks.beaten = SG_NEW_ZEROED(ctx, arena, bool, self.blocks.matrix.size);
    if (arena->status) return arena->status;

    for (uint64_t entry = 0; entry < entries; entry++)
        self.values[entry] = sg_sparse_value(&self.blocks.matrix, entry);
    for (uint32_t row = 0; row < self.blocks.matrix.size; row++)
        self.vector[row] = 1;
    self.blocks.matrix.values = self.values;
    status = balance(ctx, &self, enough, power_steps);
    *radius = self.upper;
    return status;
}

/* Whether the graph is thin even with every arc's reverse, so that inverse steps are cheap. */
static bool is_map(const sg_sparse *matrix)
{
    if (!sg_is_thin(matrix)) return false;
    uint64_t entries = sg_sparse_entries(matrix);
    for (uint32_t node = 0; node < matrix->size; node++) {
        sg_vector row = sg_sparse_row(matrix, node);
        for (uint32_t i = 0; i < row.count; i++)
            entries += !sg_vector_has(sg_sparse_row(matrix, row.indices[i]), node);
    }
    return entries < (uint64_t)SG_THIN_ENTRIES * matrix->size;
}

static simgraph_status find_radius(simgraph_context *ctx, sg_arena *arena, const sg_sparse *matrix,
                                   bool symmetric, sg_method method, double enough, double *radius)
{
    simgraph_status status = SIMGRAPH_OK;
    if (enough > 0) {
        status = quick_bound(ctx, arena, matrix, enough, radius);
        if (status || *radius <= enough) return status;
    }
    if (!symmetric) {
        bool soon = method != SG_METHOD_ITERATIVE && is_map(matrix);
        return radius_by_balancing(ctx, arena, matrix, method, enough,
                                   soon ? FIRST_NEWTON_STEP : POWER_STEPS, radius);
    }
    status = sg_perron_root(ctx, matrix,
                            method == SG_METHOD_ITERATIVE ? PATIENT_STEPS : LANCZOS_STEPS, radius);
    if (status != SIMGRAPH_ERROR_ACCURACY) return status;
    return radius_by_balancing(ctx, arena, matrix, method, enough, 0, radius);
}

simgraph_status sg_spectral_radius(simgraph_context *ctx, const sg_sparse *matrix, bool symmetric,
                                   sg_method method, double enough, double *radius)
{
    *radius = 0;
    if (sg_sparse_entries(matrix) == 0) return SIMGRAPH_OK;
    sg_arena scratch = {0};
    simgraph_status status = find_radius(ctx, &scratch, matrix, symmetric, method, enough, radius);
    sg_arena_free(&scratch);
    return status;
}
