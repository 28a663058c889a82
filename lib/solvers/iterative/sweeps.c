/* Gauss-Seidel sweeps from zero: x_i ← (b_i + Σ_j A_ij x_j) / d_i.
 *
 * With b ≥ 0, the k-th sweep adds Tᵏ⁻¹δ for a nonnegative T. If it raises no value by more than η
 * times itself, neither does any later sweep; so the next k add at most kη times each value, and
 * all after those only the square of that. This needs no symmetry and no eigenvalue. */
#include "solvers/iterative/iteration.h"

#include <float.h>
#include <string.h>

typedef struct sweeping {
    const sg_iteration *job;
    double share; /* η */
    bool settled;
} sweeping;

SG_INLINE void sweep(sweeping *state, uint32_t lanes)
{
    const sg_iteration *job = state->job;
    const sg_m_matrix *network = &job->stage->reduction.rest;
    const sg_sparse links = network->sides[job->request->transposed];
    double *values = job->work;
    bool settled = true;
    for (uint32_t node = 0; node < links.size; node++) {
        double *own = values + (size_t)node * lanes;
        double sums[SG_LANES];
        sg_gather(sg_sparse_row(&links, node), values, lanes, lanes, sums);
        sg_add_lanes(sums, 1, sg_iteration_row(job, node, lanes), lanes);
        sg_scale_lanes(sums, 1 / network->diagonal[node], sums, lanes);
        for (uint32_t lane = 0; settled && lane < lanes; lane++)
            settled = !(sums[lane] - own[lane] > state->share * sums[lane] + DBL_MIN);
        sg_scale_lanes(own, 1, sums, lanes);
    }
    state->settled = settled;
}
SG_KERNEL(sweep, sweeping *)

sg_outcome sg_sweep(sg_iteration *job)
{
    size_t size = job->stage->reduction.rest.sides[0].size;
    memset(job->work, 0, size * job->shape.width * sizeof *job->work);
    sweeping state = {.job = job};
    double relative = 0;
    while (!state.settled) {
        if (job->steps++ == job->step_limit) return SG_TOO_SLOW;
        if (!job->proceed(job->data, job->steps)) return SG_STOPPED;
        state.share = SG_MAX(sg_request_goal(job->request) / 2 / job->steps, DBL_EPSILON);
        relative = job->steps * (state.share + DBL_EPSILON) + SG_ROUNDING;
        if (relative > job->request->tolerance) return SG_STALLED;
        run_sweep(job->shape, &state);
    }
    for (uint32_t lane = 0; lane < job->count; lane++)
        job->solutions[lane].relative = relative;
    sg_iteration_finish(job, job->work);
    return SG_CONVERGED;
}
