/* Renumbering a symmetric network for Gauss-Seidel sweeps.
 *
 * Rows are short, so a sweep spends most of its time on mispredicting where each one ends. Nodes go
 * by colour, where those of one colour are not neighbours and so may stand in any order; and then
 * by their numbers of lower and higher neighbours. Rows in turn are then alike. */
#include "base/parallel.h"
#include "solvers/iterative/iteration.h"

enum { COLORS = 32, LENGTHS = 24, KEYS = COLORS * LENGTHS * LENGTHS, ROWS_AT_A_TIME = 2048 };

typedef struct arrangement {
    sg_reduction old;
    uint8_t *colors;
    uint32_t *permutation; /* each node's key, and then its new number */

    uint64_t *offsets;
    uint32_t *indices;
    double *values;
    double *diagonal;
    double *excess;
    double *levels;
    uint32_t *names;
    uint32_t *lower_counts;
} arrangement;

/* First fit, counted from 1. The few nodes that find no colour free share the last. */
static void color_nodes(const sg_sparse *links, uint8_t *colors)
{
    for (uint32_t node = 0; node < links->size; node++) {
        sg_vector row = sg_sparse_row(links, node);
        uint32_t taken = 1;
        for (uint32_t i = 0; i < row.count; i++)
            taken |= 1U << colors[row.indices[i]];
        colors[node] = (uint8_t)__builtin_ctz(~taken | 1U << (COLORS - 1));
    }
}

static void find_keys(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const arrangement job = *(const arrangement *)data;
    for (uint32_t node = (uint32_t)begin; node < end; node++) {
        sg_vector row = sg_sparse_row(job.old.rest.sides, node);
        uint32_t color = job.colors[node];
        uint32_t lower = 0;
        for (uint32_t i = 0; i < row.count; i++)
            lower += job.colors[row.indices[i]] < color;
        uint32_t key = color * LENGTHS + SG_MIN(lower, LENGTHS - 1);
        job.permutation[node] = key * LENGTHS + SG_MIN(row.count - lower, LENGTHS - 1);
    }
}

static void sort_by_key(const arrangement *job, uint32_t *starts)
{
    const sg_sparse *links = job->old.rest.sides;
    for (uint32_t node = 0; node < links->size; node++)
        starts[job->permutation[node] + 1]++;
    for (uint32_t key = 0; key < KEYS; key++)
        starts[key + 1] += starts[key];
    for (uint32_t node = 0; node < links->size; node++) {
        uint32_t renumbered = job->permutation[node] = starts[job->permutation[node]]++;
        job->offsets[renumbered + 1] = sg_sparse_degree(links, node);
        job->names[renumbered] = node;
    }
    job->offsets[0] = 0;
    for (uint32_t renumbered = 0; renumbered < links->size; renumbered++)
        job->offsets[renumbered + 1] += job->offsets[renumbered];
}

/* Fills a row from both ends, lower neighbours first, and returns their number. */
static uint32_t copy_row(sg_vector row, const uint32_t *permutation, uint32_t own,
                         uint32_t *indices, double *values)
{
    uint32_t lower = 0;
    for (uint32_t i = 0; i < row.count; i++) {
        uint32_t renumbered = permutation[row.indices[i]];
        uint32_t below = renumbered < own;
        uint32_t position = lower + ((row.count - 1 - i) & (below - 1));
        indices[position] = renumbered;
        if (values) values[position] = sg_vector_value(row, i);
        lower += below;
    }
    return lower;
}

static void copy_rows(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    enum { AHEAD = 8 };
    const arrangement job = *(const arrangement *)data;
    const sg_m_matrix *old = &job.old.rest;
    for (uint32_t renumbered = (uint32_t)begin; renumbered < end; renumbered++) {
        if (end - renumbered > AHEAD)
            __builtin_prefetch(sg_sparse_row(old->sides, job.names[renumbered + AHEAD]).indices);
        uint32_t node = job.names[renumbered];
        double *values = job.values ? job.values + job.offsets[renumbered] : NULL;
        uint32_t lower = copy_row(sg_sparse_row(old->sides, node), job.permutation, renumbered,
                                  job.indices + job.offsets[renumbered], values);
        job.lower_counts[renumbered] = lower;
        job.diagonal[renumbered] = old->diagonal[node];
        job.levels[renumbered] = sg_vector_sum((sg_vector){lower, NULL, values});
        if (job.excess) job.levels[renumbered] += job.excess[renumbered] = old->excess[node];
        job.names[renumbered] = sg_reduction_name(&job.old, node);
    }
}

static simgraph_status renumber(simgraph_context *ctx, arrangement *job, uint32_t *starts)
{
    const sg_sparse *links = job->old.rest.sides;
    sg_loop loop = {.count = links->size,
                    .grain = ROWS_AT_A_TIME,
                    .workers =
                        sg_workers(ctx, (double)sg_sparse_entries(links) + 4.0 * links->size),
                    .body = find_keys,
                    .data = job};
    color_nodes(links, job->colors);
    simgraph_status status = sg_parallel_for(ctx, loop);
    if (status) return status;
    sort_by_key(job, starts);
    loop.body = copy_rows;
    return sg_parallel_for(ctx, loop);
}

simgraph_status sg_arrange(simgraph_context *ctx, sg_arena *arena, sg_stage *stage)
{
    const sg_reduction old = stage->reduction;
    uint32_t size = old.rest.sides[0].size;
    uint64_t entries = sg_sparse_entries(old.rest.sides);
    sg_arena scratch = {0};
    arrangement job = {.old = old,
                       .colors = SG_NEW_ZEROED(ctx, &scratch, uint8_t, size),
                       .permutation = SG_NEW(ctx, &scratch, uint32_t, size),
                       .offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)size + 1),
                       .indices = SG_NEW(ctx, arena, uint32_t, entries),
                       .values =
                           old.rest.sides[0].values ? SG_NEW(ctx, arena, double, entries) : NULL,
                       .diagonal = SG_NEW(ctx, arena, double, size),
                       .excess = old.rest.excess ? SG_NEW(ctx, arena, double, size) : NULL,
                       .levels = SG_NEW(ctx, arena, double, size),
                       .names = SG_NEW(ctx, arena, uint32_t, size),
                       .lower_counts = SG_NEW(ctx, arena, uint32_t, size)};
    uint32_t *starts = SG_NEW_ZEROED(ctx, &scratch, uint32_t, KEYS + 1);
    simgraph_status status = scratch.status ? scratch.status : arena->status;
    if (!status) status = renumber(ctx, &job, starts);
    sg_arena_free(&scratch);
    if (status) return status;

    double leak = job.excess ? sg_vector_sum((sg_vector){size, NULL, job.excess}) : 0;
    sg_sparse links = {size, job.offsets, job.indices, .values = job.values};
    *stage = (sg_stage){
        .reduction = {old.size, old.peeled, {{links, links}, job.diagonal, job.excess}, job.names},
        .lower_counts = job.lower_counts,
        .levels = job.levels,
        .level_resistance = stage->contraction == 0 && leak > 0 ? 1 / leak : 0,
        .contraction = stage->contraction};
    return SIMGRAPH_OK;
}
