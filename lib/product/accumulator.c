/* A step pushes each value along its row into the accumulator. While the step is small it lists the
 * nodes that it touches; once it is large, one scan of the sums is cheaper than the list. */
#include "product/accumulator.h"

sg_accumulator sg_accumulator_new(simgraph_context *ctx, sg_arena *arena, uint32_t size)
{
    return (sg_accumulator){.sums = SG_NEW_ZEROED(ctx, arena, double, (uint64_t)size + SG_PADDING),
                            .nodes = SG_NEW(ctx, arena, uint32_t, (uint64_t)size + SG_PADDING)};
}

sg_frontier sg_frontier_new(simgraph_context *ctx, sg_arena *arena, uint32_t size)
{
    return (sg_frontier){.nodes = SG_NEW(ctx, arena, uint32_t, (uint64_t)size + SG_PADDING),
                         .values = SG_NEW(ctx, arena, double, (uint64_t)size + SG_PADDING)};
}

/* Moves sums into a frontier: those of the listed nodes, or else of all below `count`. */
SG_INLINE void collect(sg_accumulator *self, size_t count, bool listed, bool zeros, sg_frontier *x)
{
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t node = listed ? self->nodes[i] : (uint32_t)i;
        double sum = self->sums[node];
        self->sums[node] = 0;
        x->nodes[kept] = node;
        x->values[kept] = zeros ? sum + 0.0 : sum; /* -0 becomes 0 */
        kept += zeros || sum != 0;
    }
    x->count = kept;
    self->count = 0;
}

void sg_accumulator_take(sg_accumulator *self, sg_frontier *x)
{
    collect(self, self->count, true, true, x);
}

void sg_frontier_set(sg_frontier *x, sg_vector start, double factor)
{
    x->count = start.count;
    for (uint32_t i = 0; i < start.count; i++) {
        x->nodes[i] = start.indices[i];
        x->values[i] = factor * sg_vector_value(start, i);
    }
}

void sg_frontier_scale(sg_frontier *x, const double *scales)
{
    for (uint32_t i = 0; scales && i < x->count; i++)
        x->values[i] *= scales[x->nodes[i]];
}

uint64_t sg_frontier_work(const sg_frontier *x, const sg_sparse *matrix)
{
    uint64_t work = 0;
    for (uint32_t i = 0; i < x->count; i++)
        work += sg_sparse_degree(matrix, x->nodes[i]);
    return work;
}

SG_INLINE void step(sg_frontier *x, sg_accumulator *sums, const sg_sparse *matrix, double gain,
                    double keep, bool listing)
{
    sg_accumulator own = *sums;
    if (keep != 0)
        sg_accumulate(&own, SG_TERM_PLAIN, 1, keep, (sg_vector){x->count, x->nodes, x->values},
                      listing);
    for (uint32_t i = 0; i < x->count; i++)
        sg_accumulate(&own, SG_TERM_PLAIN, 1, gain * x->values[i],
                      sg_sparse_row(matrix, x->nodes[i]), listing);
    collect(&own, listing ? own.count : matrix->size, listing, false, x);
}

uint64_t sg_frontier_step(sg_frontier *x, sg_accumulator *sums, const sg_sparse *matrix,
                          double gain, double keep)
{
    uint64_t work = sg_frontier_work(x, matrix);
    if (work + x->count < matrix->size / 2)
        step(x, sums, matrix, gain, keep, true);
    else
        step(x, sums, matrix, gain, keep, false);
    return work;
}
