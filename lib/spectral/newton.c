/* With x = exp(y), the logarithms of the row sums s change by (P − I) y to the first order, where P
 * is B with its rows scaled to sum 1. So the step solves
 *
 *     (I − P) y = log s, up to a constant on each block,
 *
 * roughly, by Saad and Schultz's GMRES. Power steps are slow where the weight lies on long cycles,
 * and so would that be. So it is preconditioned by a Gauss-Seidel sweep that takes each node after
 * the end of its heaviest arc, and so carries a change the whole way round such a cycle. */
#include "spectral/newton.h"

#include "base/bits.h"
#include "dense/vector.h"
#include "solvers/lanes.h"
#include "solvers/product.h"

#include <math.h>
#include <string.h>

enum { MOST_PRODUCTS = 64, FEWEST_PRODUCTS = 4 };

#define ENOUGH 1e-3    /* of the first residual */
#define LONGEST_STEP 8 /* in any entry of y, beyond which the first order says little */

typedef struct krylov {
    const sg_balancing *balancing;
    size_t size;
    size_t count; /* products so far */
    double *basis;
    double *scales;  /* 1/s */
    uint32_t *order; /* of the sweep */
    double *swept;
    /* The Hessenberg matrix by columns, and the first residual, both turned by Givens rotations. */
    double (*triangle)[MOST_PRODUCTS + 1];
    double residual[MOST_PRODUCTS + 1];
    double cosines[MOST_PRODUCTS];
    double sines[MOST_PRODUCTS];
} krylov;

/* Every row of a strong block has an arc. */
static uint32_t heaviest_successor(const sg_sparse *matrix, uint32_t node)
{
    sg_vector row = sg_sparse_row(matrix, node);
    uint32_t best = 0;
    for (uint32_t i = 1; i < row.count; i++)
        if (sg_vector_value(row, i) > sg_vector_value(row, best)) best = i;
    return row.indices[best];
}

/* Follows the heaviest arcs from each node until they meet an earlier path or close a cycle, and
 * lists that path backwards. It waits meanwhile at the unused end of the list. */
static void order_sweep(const sg_sparse *matrix, uint64_t *seen, uint32_t *order)
{
    uint32_t listed = 0;
    for (uint32_t start = 0; start < matrix->size; start++) {
        uint32_t first = matrix->size;
        for (uint32_t node = start; !sg_bit(seen, node); node = heaviest_successor(matrix, node)) {
            sg_bit_set(seen, node);
            order[--first] = node;
        }
        while (first < matrix->size)
            order[listed++] = order[first++];
    }
}

/* One sweep on (I − P) y = side, from y = 0. */
static void sweep(const krylov *self, const double *side, double *y)
{
    memset(y, 0, self->size * sizeof *y);
    for (size_t i = 0; i < self->size; i++) {
        uint32_t node = self->order[i];
        double sum;
        sg_gather(sg_sparse_row(&self->balancing->matrix, node), y, 1, 1, &sum);
        y[node] = side[node] + self->scales[node] * sum;
    }
}

static void center_blocks(const sg_balancing *balancing, double *vector)
{
    for (uint32_t block = 0; block < balancing->block_count; block++) {
        uint32_t first = balancing->starts[block];
        uint32_t count = balancing->starts[block + 1] - first;
        double mean = sg_vector_sum((sg_vector){count, NULL, vector + first}) / count;
        for (uint32_t row = first; row < first + count; row++)
            vector[row] = balancing->beaten[first] ? 0 : vector[row] - mean;
    }
}

static void rotate(double *pair, double cosine, double sine)
{
    double first = cosine * pair[0] + sine * pair[1];
    pair[1] = cosine * pair[1] - sine * pair[0];
    pair[0] = first;
}

static simgraph_status extend_basis(simgraph_context *ctx, krylov *self)
{
    size_t last = self->count++;
    double *next = self->basis + self->count * self->size;
    sweep(self, next - self->size, self->swept);
    simgraph_status status = sg_multiply(
        ctx, &(sg_lane_product){&self->balancing->matrix, self->scales, -1, 1, self->swept, next});
    if (status) return status;
    center_blocks(self->balancing, next);
    double *column = self->triangle[last];
    for (size_t i = 0; i <= last; i++) {
        column[i] = sg_dot(self->basis + i * self->size, next, self->size);
        sg_add_multiple(next, -column[i], self->basis + i * self->size, self->size);
    }
    column[last + 1] = sg_normalize(next, self->size);
    for (size_t i = 0; i < last; i++)
        rotate(column + i, self->cosines[i], self->sines[i]);
    double length = hypot(column[last], column[last + 1]);
    self->cosines[last] = column[last] / length;
    self->sines[last] = column[last + 1] / length;
    column[last] = length;
    rotate(self->residual + last, self->cosines[last], self->sines[last]);
    return SIMGRAPH_OK;
}

/* The basis was built with P − I, so its best combination, once swept, is −y. */
static void combine_basis(krylov *self, double *vector)
{
    memset(self->swept, 0, self->size * sizeof *self->swept);
    for (size_t i = self->count; i-- > 0;) {
        double weight = self->residual[i] / self->triangle[i][i];
        sg_add_multiple(self->residual, -weight, self->triangle[i], i);
        sg_add_multiple(self->swept, -weight, self->basis + i * self->size, self->size);
    }
    sweep(self, self->swept, vector);
    center_blocks(self->balancing, vector);
    double longest = LONGEST_STEP;
    for (size_t row = 0; row < self->size; row++)
        longest = SG_MAX(longest, fabs(vector[row]));
    for (size_t row = 0; row < self->size; row++)
        vector[row] = isfinite(vector[row]) ? exp(vector[row] / longest * LONGEST_STEP) : 1;
}

simgraph_status sg_newton_step(simgraph_context *ctx, const sg_balancing *balancing, double *vector)
{
    size_t size = balancing->matrix.size;
    size_t affordable = sg_memory_available(ctx) / 2 / sizeof(double) / size;
    size_t products = SG_MIN(SG_MAX(affordable, FEWEST_PRODUCTS), SG_MIN(MOST_PRODUCTS, size));
    sg_arena scratch = {0};
    krylov self = {.balancing = balancing,
                   .size = size,
                   .basis = SG_NEW(ctx, &scratch, double, (products + 1) * size),
                   .scales = SG_NEW(ctx, &scratch, double, size),
                   .order = SG_NEW(ctx, &scratch, uint32_t, size),
                   .swept = SG_NEW(ctx, &scratch, double, size),
                   .triangle = sg_allocate(ctx, &scratch, products, sizeof *self.triangle, false)};
    uint64_t *seen = SG_NEW_ZEROED(ctx, &scratch, uint64_t, sg_bit_words(size));
    simgraph_status status = scratch.status;
    if (!status) {
        order_sweep(&balancing->matrix, seen, self.order);
        for (size_t row = 0; row < size; row++) {
            self.scales[row] = 1 / balancing->sums[row];
            self.basis[row] = log(balancing->sums[row]);
        }
        /* Near the end, the first pass's rounding is no small part of what it leaves. */
        center_blocks(balancing, self.basis);
        center_blocks(balancing, self.basis);
        self.residual[0] = sg_normalize(self.basis, size);
    }
    double enough = ENOUGH * self.residual[0];
    while (!status && self.count < products && fabs(self.residual[self.count]) > enough)
        status = extend_basis(ctx, &self);
    if (!status) combine_basis(&self, vector);
    sg_arena_free(&scratch);
    return status;
}
