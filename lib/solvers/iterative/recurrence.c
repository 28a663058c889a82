/* The steps of conjugate gradients, under two preconditioners.
 *
 * Gauss-Seidel: with M = D − L − U, it iterates on (D − L)⁻¹ M (D − U)⁻¹. By Eisenstat's identity
 * that times p is t + (D − L)⁻¹(p − Dt), where t = (D − U)⁻¹p, so a step reads each link once.
 * The preconditioner also corrects along the constant vector, which a grounded Laplacian nearly
 * annihilates. That halves the steps.
 *
 * Approximate factor: a step multiplies by M and substitutes. */
#include "solvers/iterative/recurrence.h"

#include <float.h>
#include <string.h>

/* Part of a row, from a position on. */
SG_INLINE sg_vector slice(sg_vector row, uint32_t first, uint32_t count)
{
    return (sg_vector){count, row.indices + first, row.values ? row.values + first : NULL};
}

/* A sweep skips half of each row, which hides from the processor that it reads a stream. */
SG_INLINE void read_ahead(const sg_sparse *links, uint32_t node, int direction)
{
    enum { ROWS_AHEAD = 24 };
    uint32_t row = node + (uint32_t)(direction * ROWS_AHEAD);
    if (row >= links->size) return;
    uint64_t entry = links->offsets[row + (direction < 0)];
    __builtin_prefetch(links->indices + entry);
    if (links->values) __builtin_prefetch(links->values + entry);
}

/* α for each lane, from pᵀMp. */
static void find_strides(sg_recurrence *state, const double *curvatures, double *strides)
{
    for (uint32_t lane = 0; lane < state->job->shape.width; lane++) {
        bool moves = state->running[lane] && curvatures[lane] > 0;
        strides[lane] = moves ? state->progress[lane] / curvatures[lane] : 0;
        state->energies[lane] += strides[lane] * state->progress[lane];
    }
}

static void note_progress(sg_recurrence *state, const double *progress)
{
    for (uint32_t lane = 0; lane < state->job->shape.width; lane++) {
        bool moves = state->running[lane] && state->progress[lane] > 0;
        state->momentum[lane] = moves ? progress[lane] / state->progress[lane] : 0;
        state->progress[lane] = progress[lane];
    }
}

/* Adds the constant vector's part to rᵀK⁻¹r, given the residuals' totals. */
SG_INLINE void note_shifts(sg_recurrence *state, const double *totals, double *progress,
                           uint32_t lanes)
{
    sg_scale_lanes(state->shifts, state->job->stage->level_resistance, totals, lanes);
    sg_add_products(progress, 1, state->shifts, totals, lanes);
}

SG_INLINE void start_seidel(sg_recurrence *state, uint32_t lanes)
{
    const sg_stage *stage = state->job->stage;
    const sg_m_matrix network = stage->reduction.rest;
    double *residuals = state->residuals;
    double totals[SG_LANES] = {0};
    double progress[SG_LANES] = {0};
    for (uint32_t node = 0; node < network.sides[0].size; node++) {
        sg_vector lower = slice(sg_sparse_row(network.sides, node), 0, stage->lower_counts[node]);
        double *own = residuals + (size_t)node * lanes;
        double sums[SG_LANES];
        sg_gather(lower, residuals, lanes, lanes, sums);
        sg_add_lanes(sums, 1, sg_iteration_row(state->job, node, lanes), lanes);
        sg_scale_lanes(own, 1 / network.diagonal[node], sums, lanes);
        sg_add_products(progress, 1, sums, own, lanes);
        sg_add_lanes(totals, stage->levels[node], own, lanes);
    }
    note_shifts(state, totals, progress, lanes);
    sg_scale_lanes(state->progress, 1, progress, lanes);
}
SG_KERNEL(start_seidel, sg_recurrence *)

/* p = K⁻¹r + βp and t = (D − U)⁻¹p; tᵀMt comes from the same sums. */
SG_INLINE void sweep_up(const sg_recurrence state, uint32_t lanes, double *result)
{
    const sg_m_matrix network = state.job->stage->reduction.rest;
    const uint32_t *lower_counts = state.job->stage->lower_counts;
    const double *levels = state.job->stage->levels;
    double curvatures[SG_LANES] = {0};
    for (uint32_t node = network.sides[0].size; node-- > 0;) {
        size_t at = (size_t)node * lanes;
        read_ahead(network.sides, node, -1);
        sg_vector row = sg_sparse_row(network.sides, node);
        double sums[SG_LANES];
        double direction[SG_LANES];
        double image[SG_LANES];
        sg_gather(slice(row, lower_counts[node], row.count - lower_counts[node]), state.spare,
                  lanes, lanes, sums);
        sg_scale_lanes(direction, network.diagonal[node], state.residuals + at, lanes);
        sg_add_lanes(direction, levels[node], state.shifts, lanes);
        sg_add_products(direction, 1, state.momentum, state.directions + at, lanes);
        sg_scale_lanes(state.directions + at, 1, direction, lanes);
        sg_scale_lanes(image, 1, direction, lanes);
        sg_add_lanes(image, 1, sums, lanes);
        sg_scale_lanes(image, 1 / network.diagonal[node], image, lanes);
        sg_scale_lanes(state.spare + at, 1, image, lanes);
        sg_add_lanes(direction, -1, sums, lanes);
        sg_add_products(curvatures, 1, image, direction, lanes);
    }
    sg_scale_lanes(result, 1, curvatures, lanes);
}

/* w = (D − L)⁻¹(p − Dt) takes the place of t, while x += αt and r −= α(t + w). */
SG_INLINE void sweep_down(sg_recurrence *given, uint32_t lanes, const double *steps, double *result)
{
    const sg_recurrence state = *given;
    double totals[SG_LANES] = {0};
    const sg_m_matrix network = state.job->stage->reduction.rest;
    const uint32_t *lower_counts = state.job->stage->lower_counts;
    const double *levels = state.job->stage->levels;
    double strides[SG_LANES];
    double progress[SG_LANES] = {0};
    sg_scale_lanes(strides, 1, steps, lanes);
    for (uint32_t node = 0; node < network.sides[0].size; node++) {
        size_t at = (size_t)node * lanes;
        read_ahead(network.sides, node, 1);
        double sums[SG_LANES];
        double image[SG_LANES];
        double residual[SG_LANES];
        sg_gather(slice(sg_sparse_row(network.sides, node), 0, lower_counts[node]), state.spare,
                  lanes, lanes, sums);
        sg_add_lanes(sums, 1, state.directions + at, lanes);
        sg_scale_lanes(sums, 1 / network.diagonal[node], sums, lanes);
        sg_scale_lanes(image, 1, state.spare + at, lanes);
        sg_scale_lanes(residual, 1, state.residuals + at, lanes);
        sg_add_products(state.solutions + at, 1, strides, image, lanes);
        sg_add_products(residual, -1, strides, sums, lanes);
        sg_add_products(progress, network.diagonal[node], residual, residual, lanes);
        sg_add_lanes(totals, levels[node], residual, lanes);
        sg_scale_lanes(state.residuals + at, 1, residual, lanes);
        sg_add_lanes(sums, -1, image, lanes);
        sg_scale_lanes(state.spare + at, 1, sums, lanes);
    }
    note_shifts(given, totals, progress, lanes);
    sg_scale_lanes(result, 1, progress, lanes);
}

SG_INLINE void step_seidel(sg_recurrence *state, uint32_t lanes)
{
    double sums[SG_LANES] = {0};
    double strides[SG_LANES] = {0};
    sweep_up(*state, lanes, sums);
    find_strides(state, sums, strides);
    sweep_down(state, lanes, strides, sums);
    note_progress(state, sums);
}
SG_KERNEL(step_seidel, sg_recurrence *)

/* A row of M times a block. With an excess it is e_i x_i + Σ_j A_ij (x_i − x_j), in which strong
 * links do not drown the flow through a weak one. */
SG_INLINE void multiply_row(const sg_m_matrix *network, uint32_t node, const double *block,
                            uint32_t lanes, double *result)
{
    sg_vector row = sg_sparse_row(network->sides, node);
    double own[SG_LANES];
    double sums[SG_LANES];
    sg_scale_lanes(own, 1, block + (size_t)node * lanes, lanes);
    if (!network->excess) {
        sg_gather(row, block, lanes, lanes, sums);
        sg_add_lanes(sums, -network->diagonal[node], own, lanes);
    } else {
        sg_scale_lanes(sums, -network->excess[node], own, lanes);
        for (uint32_t i = 0; i < row.count; i++) {
            double gap[SG_LANES];
            sg_scale_lanes(gap, 1, block + (size_t)row.indices[i] * lanes, lanes);
            sg_add_lanes(gap, -1, own, lanes);
            sg_add_lanes(sums, sg_vector_value(row, i), gap, lanes);
        }
    }
    sg_scale_lanes(result, -1, sums, lanes);
}

/* From a copy of the residuals in the spare block, p = K⁻¹r + βp. */
SG_INLINE void precondition(sg_recurrence *state, uint32_t lanes)
{
    const sg_iteration *job = state->job;
    sg_substitution solve = {.steps = &job->stage->approximation, .block = state->spare};
    sg_substitute_forward(job->shape, &solve);
    sg_substitute_back(job->shape, &solve);
    note_progress(state, solve.energies);
    const sg_recurrence now = *state;
    for (size_t at = 0; at < (size_t)solve.steps->count * lanes; at += lanes) {
        double direction[SG_LANES];
        sg_scale_lanes(direction, 1, now.spare + at, lanes);
        sg_add_products(direction, 1, now.momentum, now.directions + at, lanes);
        sg_scale_lanes(now.directions + at, 1, direction, lanes);
    }
}

SG_INLINE void start_approximate(sg_recurrence *state, uint32_t lanes)
{
    for (uint32_t node = 0; node < state->job->stage->approximation.count; node++) {
        const double *side = sg_iteration_row(state->job, node, lanes);
        sg_scale_lanes(state->residuals + (size_t)node * lanes, 1, side, lanes);
        sg_scale_lanes(state->spare + (size_t)node * lanes, 1, side, lanes);
    }
    precondition(state, lanes);
}
SG_KERNEL(start_approximate, sg_recurrence *)

SG_INLINE void step_approximate(sg_recurrence *state, uint32_t lanes)
{
    const sg_recurrence now = *state;
    const sg_m_matrix network = now.job->stage->reduction.rest;
    double sums[SG_LANES] = {0};
    for (uint32_t node = 0; node < network.sides[0].size; node++) {
        size_t at = (size_t)node * lanes;
        multiply_row(&network, node, now.directions, lanes, now.spare + at);
        sg_add_products(sums, 1, now.spare + at, now.directions + at, lanes);
    }
    double curvatures[SG_LANES] = {0};
    double strides[SG_LANES] = {0};
    sg_scale_lanes(curvatures, 1, sums, lanes);
    find_strides(state, curvatures, strides);
    for (size_t at = 0; at < (size_t)network.sides[0].size * lanes; at += lanes) {
        sg_add_products(now.solutions + at, 1, strides, now.directions + at, lanes);
        sg_add_products(now.residuals + at, -1, strides, now.spare + at, lanes);
        sg_scale_lanes(now.spare + at, 1, now.residuals + at, lanes);
    }
    precondition(state, lanes);
}
SG_KERNEL(step_approximate, sg_recurrence *)

void sg_recurrence_start(sg_recurrence *state, bool approximate)
{
    (approximate ? run_start_approximate : run_start_seidel)(state->job->shape, state);
}

void sg_recurrence_step(sg_recurrence *state, bool approximate)
{
    (approximate ? run_step_approximate : run_step_seidel)(state->job->shape, state);
}

/* Sends the residuals to the ground. They are uncertain by the rounding of the current that flows,
 * which may take the worst way there. */
SG_INLINE void bound_by_tree(const sg_iteration *job, double *flows, uint32_t lanes, double *result)
{
    const sg_tree *tree = &job->stage->tree;
    uint32_t size = job->stage->reduction.rest.sides[0].size;
    double bounds[SG_LANES] = {0};
    double currents[SG_LANES] = {0};
    for (uint32_t i = size; i-- > 0;) {
        sg_branch branch = tree->branches[i];
        const double *own = flows + (size_t)branch.node * lanes;
        sg_add_products(bounds, branch.resistance, own, own, lanes);
        if (branch.parent != SG_NONE)
            sg_add_lanes(flows + (size_t)branch.parent * lanes, 1, own, lanes);
    }
    for (uint32_t node = 0; node < size; node++)
        for (uint32_t lane = 0; lane < lanes; lane++)
            currents[lane] += fabs(sg_iteration_row(job, node, lanes)[lane]);
    sg_add_products(bounds, DBL_EPSILON * DBL_EPSILON * tree->depth, currents, currents, lanes);
    sg_scale_lanes(result, 1, bounds, lanes);
}

SG_INLINE void verify(sg_verdict *verdict, uint32_t lanes)
{
    const sg_recurrence state = *verdict->state;
    const sg_stage *stage = state.job->stage;
    const sg_m_matrix network = stage->reduction.rest;
    double bounds[SG_LANES] = {0};
    double energies[SG_LANES] = {0};
    for (uint32_t node = 0; node < network.sides[0].size; node++) {
        size_t at = (size_t)node * lanes;
        const double *side = sg_iteration_row(state.job, node, lanes);
        double residual[SG_LANES];
        multiply_row(&network, node, state.solutions, lanes, residual);
        sg_scale_lanes(residual, -1, residual, lanes);
        sg_add_lanes(residual, 1, side, lanes);
        if (stage->contraction > 0)
            sg_add_products(bounds, 1 / network.diagonal[node], residual, residual, lanes);
        else
            sg_scale_lanes(state.spare + at, 1, residual, lanes);
        sg_add_lanes(residual, 1, side, lanes);
        sg_add_products(energies, 1, state.solutions + at, residual, lanes);
    }
    sg_scale_lanes(verdict->energies, 1, energies, lanes);
    /* With a contraction ρ, M is at least (1 − ρ) D. */
    if (stage->contraction > 0)
        sg_scale_lanes(verdict->bounds, 1 / (1 - stage->contraction), bounds, lanes);
    else
        bound_by_tree(state.job, state.spare, lanes, verdict->bounds);
}
SG_KERNEL(verify, sg_verdict *)

void sg_recurrence_verify(sg_verdict *verdict)
{
    run_verify(verdict->state->job->shape, verdict);
}
