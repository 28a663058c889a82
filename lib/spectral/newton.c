/* With x = exp(y), the logarithms of the row sums s change by (P − I) y to the first order, where P
 * is B with its rows scaled to sum 1. So the step solves
 *
 *     (I − P) y = log s, up to a constant on each block,
 *
 * roughly, by Saad and Schultz's GMRES. That deals with a dominant cycle of k arcs in some k
 * products for each digit, where damped power steps need k². */
#include "spectral/newton.h"

#include "dense/vector.h"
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
    double *scales; /* 1/s */
    /* The Hessenberg matrix by columns, and the first residual, both turned by Givens rotations. */
    double (*triangle)[MOST_PRODUCTS + 1];
    double residual[MOST_PRODUCTS + 1];
    double cosines[MOST_PRODUCTS];
    double sines[MOST_PRODUCTS];
} krylov;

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
    simgraph_status status =
        sg_multiply(ctx, &(sg_lane_product){&self->balancing->matrix, self->scales, -1, 1,
                                            next - self->size, next});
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

/* The basis was built with P − I, so its best combination is −y. */
static void combine_basis(krylov *self, double *vector)
{
    memset(vector, 0, self->size * sizeof *vector);
    for (size_t i = self->count; i-- > 0;) {
        double weight = self->residual[i] / self->triangle[i][i];
        sg_add_multiple(self->residual, -weight, self->triangle[i], i);
        sg_add_multiple(vector, -weight, self->basis + i * self->size, self->size);
    }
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
                   .triangle = sg_allocate(ctx, &scratch, products, sizeof *self.triangle, false)};
    simgraph_status status = scratch.status;
    if (!status) {
        for (size_t row = 0; row < size; row++) {
            self.scales[row] = 1 / balancing->sums[row];
            self.basis[row] = log(balancing->sums[row]);
        }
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
