/* Solving with the steps of an elimination.
 *
 *     forward:  b_i += (A_ik / d_k) b_k            for each neighbour i that k left
 *     back:     x_k = b_k / d_k + Σ_j (A_kj / d_k) x_j */
#include "solvers/elimination.h"

simgraph_status sg_fail_pivot(simgraph_context *ctx)
{
    return sg_fail(ctx, SIMGRAPH_ERROR_ACCURACY,
                   "the equations are singular or out of range in double precision; bring the "
                   "weights nearer to 1, or use a smaller alpha");
}

void sg_elimination_reserve(simgraph_context *ctx, sg_arena *arena, sg_elimination *steps,
                            uint32_t sides, uint32_t count, uint64_t entries)
{
    steps->nodes = sg_resize(ctx, arena, steps->nodes, count, sizeof(uint32_t));
    steps->inverse_pivots = sg_resize(ctx, arena, steps->inverse_pivots, count, sizeof(double));
    steps->offsets = sg_resize(ctx, arena, steps->offsets, (uint64_t)count + 1, sizeof(uint64_t));
    steps->indices = sg_resize(ctx, arena, steps->indices, entries, sizeof(uint32_t));
    for (uint32_t side = 0; side < sides; side++)
        steps->shares[side] = sg_resize(ctx, arena, steps->shares[side], entries, sizeof(double));
    steps->shares[1] = steps->shares[sides - 1];
    if (!arena->status) steps->offsets[0] = 0;
}

SG_INLINE void forward(sg_substitution *job, uint32_t lanes)
{
    const sg_elimination steps = *job->steps;
    double *block = job->block;
    double energies[SG_LANES] = {0};
    for (uint32_t step = 0; step < steps.count; step++) {
        double own[SG_LANES];
        sg_scale_lanes(own, 1, block + (size_t)steps.nodes[step] * lanes, lanes);
        sg_add_products(energies, steps.inverse_pivots[step], own, own, lanes);
        sg_vector neighbors = sg_elimination_step(&steps, 1 - job->side, step);
        for (uint32_t i = 0; i < neighbors.count; i++)
            sg_add_lanes(block + (size_t)neighbors.indices[i] * lanes, neighbors.values[i], own,
                         lanes);
    }
    sg_add_lanes(job->energies, 1, energies, lanes);
}
SG_KERNEL(forward, sg_substitution *)

SG_INLINE void back(const sg_substitution *job, uint32_t lanes)
{
    const sg_elimination steps = *job->steps;
    double *block = job->block;
    uint32_t side = job->side;
    for (uint32_t step = steps.count; step-- > 0;) {
        double *own = block + (size_t)steps.nodes[step] * lanes;
        double sums[SG_LANES];
        sg_gather(sg_elimination_step(&steps, side, step), block, lanes, lanes, sums);
        sg_add_lanes(sums, steps.inverse_pivots[step], own, lanes);
        sg_scale_lanes(own, 1, sums, lanes);
    }
}
SG_KERNEL(back, const sg_substitution *)

void sg_substitute_forward(sg_shape shape, sg_substitution *job)
{
    run_forward(shape, job);
}

void sg_substitute_back(sg_shape shape, const sg_substitution *job)
{
    run_back(shape, job);
}
