/* Selected inversion: the entries of Z = M⁻¹ where the factor has entries, from the last step back.
 *
 *     Z_kx = Σ_j F₀,kj Z_jx      Z_xk = Σ_j Z_xj F₁,kj      Z_kk = 1 / d_k + Σ_x Z_kx F₁,kx
 *
 * Here j and x are the neighbours that k left. Their entries are gathered in a dense front, which a
 * run of steps extends rather than gathers again. Every term is nonnegative. */
#include "solvers/direct/factor.h"

#include <string.h>

enum { STEPS_PER_CHECKPOINT = 1024 };

typedef struct inversion {
    const sg_factor *factor;
    double *diagonal;
    double *entries[2]; /* Z_kx and Z_xk, laid out as the shares are */
    /* Z among a step's node and its neighbours, which fill the bottom right corner. */
    double *front;
    size_t stride;
    uint32_t *positions; /* each neighbour's position in the front, or else SG_NONE */
    uint32_t *core_positions;
    uint32_t *core_steps;
    uint32_t step;
} inversion;

static bool extends_front(const sg_elimination *rim, uint32_t step)
{
    if (step + 1 == rim->count) return false;
    sg_vector own = sg_elimination_step(rim, 0, step);
    sg_vector next = sg_elimination_step(rim, 0, step + 1);
    return own.count == next.count + 1 && own.indices[0] == rim->nodes[step + 1] &&
           memcmp(own.indices + 1, next.indices, next.count * sizeof *next.indices) == 0;
}

static void gather_from_rim(const inversion *job, uint32_t step, size_t position)
{
    const sg_elimination *rim = &job->factor->rim;
    job->front[position * job->stride + position] = job->diagonal[rim->nodes[step]];
    for (uint64_t entry = rim->offsets[step]; entry < rim->offsets[step + 1]; entry++) {
        uint32_t other = job->positions[rim->indices[entry]];
        if (other == SG_NONE) continue;
        job->front[position * job->stride + other] = job->entries[0][entry];
        job->front[other * job->stride + position] = job->entries[1][entry];
    }
}

static void gather_front(const inversion *job, sg_vector neighbors)
{
    const sg_factor *factor = job->factor;
    uint32_t first = (uint32_t)job->stride - neighbors.count;
    uint32_t core_count = 0;
    for (uint32_t i = 0; i < neighbors.count; i++)
        job->positions[neighbors.indices[i]] = first + i;
    for (uint32_t i = 0; i < neighbors.count; i++) {
        uint32_t step = factor->steps[neighbors.indices[i]];
        if (step < factor->rim.count) {
            gather_from_rim(job, step, first + i);
            continue;
        }
        job->core_positions[core_count] = first + i;
        job->core_steps[core_count++] = step - factor->rim.count;
    }
    for (uint32_t i = 0; i < core_count; i++) {
        const double *from = factor->inverse[0] + (size_t)job->core_steps[i] * factor->core.size;
        double *to = job->front + job->core_positions[i] * job->stride;
        for (uint32_t j = 0; j < core_count; j++)
            to[job->core_positions[j]] = from[job->core_steps[j]];
    }
    for (uint32_t i = 0; i < neighbors.count; i++)
        job->positions[neighbors.indices[i]] = SG_NONE;
}

static double dot(sg_vector shares, const double *terms)
{
    double sum = 0;
    for (uint32_t i = 0; i < shares.count; i++)
        sum += shares.values[i] * terms[i];
    return sum;
}

SG_INLINE void invert_step(const inversion *job)
{
    const sg_elimination *rim = &job->factor->rim;
    sg_vector out = sg_elimination_step(rim, 0, job->step);
    sg_vector in = sg_elimination_step(rim, 1, job->step);
    if (!extends_front(rim, job->step)) gather_front(job, out);

    size_t position = job->stride - out.count - 1;
    double *corner = job->front + position * job->stride + position;
    double *row = job->entries[0] + rim->offsets[job->step];
    double *column = job->entries[1] + rim->offsets[job->step];
    memset(row, 0, out.count * sizeof *row);
    for (size_t j = 0; j < out.count; j++) {
        const double *known = corner + (j + 1) * job->stride + 1;
        sg_add_multiple(row, out.values[j], known, out.count);
        if (column != row) column[j] = dot(in, known);
    }
    for (size_t j = 0; j < out.count; j++) {
        corner[j + 1] = row[j];
        corner[(j + 1) * job->stride] = column[j];
    }
    *corner = job->diagonal[rim->nodes[job->step]] = rim->inverse_pivots[job->step] + dot(in, row);
}
SG_ROUTINE(invert_step, const inversion *)

simgraph_status sg_factor_diagonal(simgraph_context *ctx, const sg_factor *factor, double *diagonal)
{
    const sg_elimination *rim = &factor->rim;
    const sg_core *core = &factor->core;
    for (size_t i = 0; i < core->size; i++)
        diagonal[core->nodes[i]] = factor->inverse[0][i * core->size + i];
    size_t stride = 1;
    for (uint32_t step = 0; step < rim->count; step++)
        stride = SG_MAX(stride, rim->offsets[step + 1] - rim->offsets[step] + 1);

    uint64_t entries = rim->offsets[rim->count];
    sg_arena scratch = {0};
    inversion job = {.factor = factor,
                     .diagonal = diagonal,
                     .entries = {SG_NEW(ctx, &scratch, double, entries * core->sides)},
                     .front = SG_NEW(ctx, &scratch, double, stride *stride),
                     .stride = stride,
                     .positions = SG_NEW(ctx, &scratch, uint32_t, factor->size),
                     .core_positions = SG_NEW(ctx, &scratch, uint32_t, stride),
                     .core_steps = SG_NEW(ctx, &scratch, uint32_t, stride)};
    simgraph_status status = scratch.status;
    if (!status) {
        job.entries[1] = job.entries[0] + entries * (core->sides - 1);
        memset(job.positions, 0xff, factor->size * sizeof *job.positions);
    }
    for (uint32_t done = 1; done <= rim->count && !status; done++) {
        job.step = rim->count - done;
        run_invert_step(sg_shape_of(ctx, 1), &job);
        if (done % STEPS_PER_CHECKPOINT == 0)
            status = sg_checkpoint(ctx, "finding the diagonal", (double)done / rim->count);
    }
    sg_arena_free(&scratch);
    return status;
}
