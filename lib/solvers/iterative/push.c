/* Over-relaxation in the manner of Gauss and Southwell: x_i gains ω r_i/d_i, and pushes that along
 * its links into its neighbours' residuals. For a positive definite M, this converges in any order.
 *
 * Each round lists the nodes whose r_i²/d_i is worth the links that a push must visit, and then
 * lowers the threshold. Nodes far from the right-hand side are pushed seldom or never. */
#include "solvers/iterative/contracting.h"

#include <float.h>
#include <string.h>

enum {
    RUN = 32,       /* nodes that a scan may pass over at once */
    NODE_COST = 8,  /* of a push, in links */
    EAGERNESS = 300 /* the next round also takes nodes that pay this much less than the mean */
};

typedef struct pushing {
    const sg_iteration *job;
    double *solutions;
    double *residuals;
    uint32_t *listed;
    uint32_t listed_count;
    uint32_t *anchors;
    double squares[SG_LANES]; /* Σ r_i²/d_i at the last scan */
    double worth[SG_LANES];   /* the links that one unit of r_i²/d_i pays for */
    double cost;              /* of pushing those listed */
} pushing;

SG_INLINE void start(pushing *state, uint32_t lanes)
{
    const sg_iteration job = *state->job;
    double largest[SG_LANES] = {0};
    for (uint32_t node = 0; node < job.stage->reduction.rest.sides[0].size; node++) {
        const double *side = sg_iteration_row(&job, node, lanes);
        double any = 0;
        for (uint32_t lane = 0; lane < lanes; lane++)
            any += fabs(side[lane]);
        for (uint32_t lane = 0; any > 0 && lane < lanes; lane++) {
            state->residuals[(size_t)node * lanes + lane] = side[lane];
            state->squares[lane] +=
                side[lane] / job.stage->reduction.rest.diagonal[node] * side[lane];
            if (fabs(side[lane]) <= largest[lane]) continue;
            largest[lane] = fabs(side[lane]);
            state->anchors[lane] = node;
        }
    }
}
SG_KERNEL(start, pushing *)

/* Finds what each node of a run is worth, and returns the total. */
SG_INLINE double appraise(pushing *state, size_t first, size_t count, uint32_t lanes, double *worth)
{
    const double *diagonal = state->job->stage->reduction.rest.diagonal + first;
    const double *residuals = state->residuals + first * lanes;
    double total = 0;
    if (lanes == 1) {
#pragma omp simd reduction(+ : total)
        for (size_t i = 0; i < count; i++) {
            double square = residuals[i] / diagonal[i] * residuals[i];
            worth[i] = square * state->worth[0];
            total += square;
        }
        state->squares[0] += total;
        return total * state->worth[0];
    }
    sg_quad squares[2] = {{0}};
    const sg_quad *rates = (const sg_quad *)state->worth;
    for (size_t i = 0; i < count; i++) {
        const sg_quad *own = (const sg_quad *)(residuals + i * lanes);
        double inverse = 1 / diagonal[i];
        sg_quad low = own[0] * inverse * own[0];
        sg_quad high = own[1] * inverse * own[1];
        sg_quad both = low * rates[0] + high * rates[1];
        squares[0] += low;
        squares[1] += high;
        total += worth[i] = (both[0] + both[2]) + (both[1] + both[3]);
    }
    sg_add_lanes(state->squares, 1, (const double *)squares, lanes);
    return total;
}

SG_INLINE void scan(pushing *state, uint32_t lanes)
{
    const sg_sparse links = state->job->stage->reduction.rest.sides[0];
    uint32_t *listed = state->listed;
    uint32_t count = 0;
    memset(state->squares, 0, sizeof state->squares);
    for (uint32_t first = 0; first < links.size; first += RUN) {
        double worth[RUN];
        uint32_t length = SG_MIN(links.size - first, RUN);
        double total = length == RUN ? appraise(state, first, RUN, lanes, worth)
                                     : appraise(state, first, length, lanes, worth);
        for (uint32_t i = 0; total > NODE_COST && i < length; i++) {
            listed[count] = first + i;
            count += worth[i] > sg_sparse_degree(&links, first + i) + NODE_COST;
        }
    }
    state->listed_count = count;
    uint64_t cost = 1;
    for (uint32_t position = 0; position < count; position++)
        cost += sg_sparse_degree(&links, listed[position]) + NODE_COST;
    state->cost = (double)cost;
}
SG_KERNEL(scan, pushing *)

SG_INLINE void push(pushing *state, uint32_t lanes)
{
    const sg_m_matrix network = state->job->stage->reduction.rest;
    double contraction = state->job->stage->contraction;
    /* Near Young's optimum, but wary, since the contraction may be a loose bound. */
    double relaxation = SG_MIN(1 + 0.35 * contraction * contraction, 1.11);
    double *residuals = state->residuals;
    for (uint32_t position = 0; position < state->listed_count; position++) {
        size_t node = state->listed[position];
        sg_vector row = sg_sparse_row(network.sides, (uint32_t)node);
        double gains[SG_LANES];
        sg_scale_lanes(gains, relaxation / network.diagonal[node], residuals + node * lanes, lanes);
        sg_scale_lanes(residuals + node * lanes, 1 - relaxation, residuals + node * lanes, lanes);
        sg_add_lanes(state->solutions + node * lanes, 1, gains, lanes);
        if (row.values)
            for (uint32_t i = 0; i < row.count; i++)
                sg_add_lanes(residuals + (size_t)row.indices[i] * lanes, row.values[i], gains,
                             lanes);
        else
            for (uint32_t i = 0; i < row.count; i++)
                sg_add_lanes(residuals + (size_t)row.indices[i] * lanes, 1, gains, lanes);
    }
}
SG_KERNEL(push, pushing *)

static double residual_error(const sg_iteration *job, double squares)
{
    return job->reach * sqrt(squares / (1 - job->stage->contraction));
}

sg_outcome sg_descent_judge(const sg_descent *descent, uint32_t lane, double squares)
{
    sg_iteration *job = descent->job;
    uint32_t anchor = descent->anchors[lane];
    double largest = fabs(descent->solutions[(size_t)anchor * job->shape.width + lane]);
    if (job->request->scales)
        largest *= job->request->scales[sg_reduction_name(&job->stage->reduction, anchor)];
    double rounding = descent->rounding[lane];
    double error = job->solutions[lane].error = residual_error(job, squares) + rounding;
    if (error <= sg_request_goal(job->request) * largest) return SG_CONVERGED;
    if (error > 2 * rounding) return SG_TOO_SLOW;
    return error <= job->request->tolerance * largest ? SG_CONVERGED : SG_STALLED;
}

/* Judges every lane, and lowers the threshold of those that must go on. */
static sg_outcome review(const sg_descent *descent, pushing *state)
{
    sg_outcome overall = SG_CONVERGED;
    for (uint32_t lane = 0; lane < descent->job->count; lane++) {
        sg_outcome outcome = sg_descent_judge(descent, lane, state->squares[lane]);
        overall = SG_MAX(overall, outcome);
        if (outcome == SG_TOO_SLOW)
            state->worth[lane] =
                SG_MAX(2 * state->worth[lane], EAGERNESS * state->cost / state->squares[lane]);
    }
    return overall;
}

sg_outcome sg_descent_push(sg_descent *descent, sg_iteration *job, double budget)
{
    size_t size = job->stage->reduction.rest.sides[0].size;
    size_t length = size * job->shape.width;
    *descent = (sg_descent){.job = job, .solutions = job->work, .residuals = job->work + length};
    if (length == 0) return SG_CONVERGED;
    pushing state = {.job = job,
                     .solutions = descent->solutions,
                     .residuals = descent->residuals,
                     .listed = (uint32_t *)(void *)(job->work + 2 * length),
                     .anchors = descent->anchors,
                     .cost = (double)size}; /* a scan's, which a small round would not repay */
    memset(job->work, 0, 2 * length * sizeof *job->work);
    run_start(job->shape, &state);
    for (uint32_t lane = 0; lane < job->count; lane++)
        descent->rounding[lane] = 4 * DBL_EPSILON * residual_error(job, state.squares[lane]) /
                                  (1 - job->stage->contraction);

    sg_outcome outcome = review(descent, &state);
    while (outcome == SG_TOO_SLOW && job->steps < job->step_limit) {
        if (!job->proceed(job->data, ++job->steps)) return SG_STOPPED;
        run_scan(job->shape, &state);
        outcome = review(descent, &state);
        if (outcome != SG_TOO_SLOW || state.cost > budget) break;
        run_push(job->shape, &state);
    }
    return outcome;
}

sg_outcome sg_push(sg_iteration *job)
{
    sg_descent descent;
    sg_outcome outcome = sg_descent_push(&descent, job, INFINITY);
    if (outcome == SG_CONVERGED) sg_iteration_finish(job, descent.solutions);
    return outcome;
}
