/* The last resort for a distance that its formula loses to subtraction: ground the target itself.
 *
 * The system holds only what the sources reach without passing the target. That is little in the
 * usual case, a short way in a large graph. */
#include "measures/laplacian/green.h"

#include <math.h>

typedef struct regrounding {
    const sg_subsystem *subsystem;
    const double *loads;
    const sg_subsystem_pairs *pairs;
    uint64_t *heads; /* lists of the pairs in doubt by target, counted from 1 so that 0 ends them */
    uint64_t *links;
    uint64_t *reached;   /* a bit for each node; clear between targets */
    uint32_t *nodes;     /* those reached */
    uint32_t *positions; /* their positions in `nodes` */

    uint32_t target;
    uint32_t size;
    uint64_t entries;
} regrounding;

static void reach(regrounding *job, uint32_t node)
{
    if (node == job->target || sg_bit(job->reached, node)) return;
    sg_bit_set(job->reached, node);
    job->nodes[job->size++] = node;
}

/* Lists the nodes in order, which keeps the rows sorted. */
static void find_nodes(regrounding *job)
{
    const sg_sparse *links = &job->subsystem->links;
    job->size = 0;
    job->entries = 0;
    for (uint64_t pair = job->heads[job->target]; pair; pair = job->links[pair - 1])
        reach(job, job->pairs->sources[pair - 1]);
    for (uint32_t next = 0; next < job->size; next++) {
        sg_vector row = sg_sparse_row(links, job->nodes[next]);
        job->entries += row.count;
        for (uint32_t i = 0; i < row.count; i++)
            reach(job, row.indices[i]);
    }
    for (uint32_t word = 0, position = 0; position < job->size; word++)
        for (uint64_t *bits = &job->reached[word]; *bits; *bits &= *bits - 1) {
            uint32_t node = word * 64 + (uint32_t)__builtin_ctzll(*bits);
            job->positions[node] = position;
            job->nodes[position++] = node;
        }
}

static simgraph_status make_system(simgraph_context *ctx, sg_arena *arena, const regrounding *job,
                                   sg_system *system)
{
    uint64_t *offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)job->size + 1);
    uint32_t *indices = SG_NEW(ctx, arena, uint32_t, job->entries);
    double *values = SG_NEW(ctx, arena, double, job->entries);
    double *diagonal = SG_NEW(ctx, arena, double, job->size);
    double *excess = SG_NEW_ZEROED(ctx, arena, double, job->size);
    if (arena->status) return arena->status;
    uint64_t filled = offsets[0] = 0;
    for (uint32_t position = 0; position < job->size; position++) {
        sg_vector row = sg_sparse_row(&job->subsystem->links, job->nodes[position]);
        for (uint32_t i = 0; i < row.count; i++) {
            if (row.indices[i] == job->target) {
                excess[position] = sg_vector_value(row, i);
                continue;
            }
            indices[filled] = job->positions[row.indices[i]];
            values[filled++] = sg_vector_value(row, i);
        }
        offsets[position + 1] = filled;
        diagonal[position] = job->subsystem->strengths[job->nodes[position]];
    }
    *system = (sg_system){{job->size, offsets, indices, .values = values},
                          job->subsystem->laplacian->symmetric,
                          diagonal,
                          excess,
                          0};
    return SIMGRAPH_OK;
}

/* Solves for b, and scores the pairs from `first` up to `end` in their list. */
static simgraph_status solve_list(simgraph_context *ctx, const regrounding *job, sg_solver *solver,
                                  double *vector, uint64_t first, uint64_t end)
{
    const sg_laplacian *laplacian = job->subsystem->laplacian;
    sg_solve_request how = {.tolerance = laplacian->tolerance, .goal = laplacian->goal};
    for (bool sure = false; !sure; how.accuracy = SG_ACCURACY_EACH) {
        for (uint32_t position = 0; position < job->size; position++)
            vector[position] = job->loads ? job->loads[job->nodes[position]]
                                          : job->nodes[position] == job->pairs->sources[first - 1];
        sg_solution bounds;
        simgraph_status status = sg_solve_vector(ctx, solver, how, job->size, vector, &bounds);
        if (status) return status;
        sure = true;
        for (uint64_t pair = first; pair != end; pair = job->links[pair - 1]) {
            double score = vector[job->positions[job->pairs->sources[pair - 1]]];
            job->pairs->scores[pair - 1] = score;
            sure = sure && bounds.error <= laplacian->tolerance * score;
        }
    }
    return SIMGRAPH_OK;
}

static simgraph_status ground_target(simgraph_context *ctx, regrounding *job)
{
    find_nodes(job);
    sg_arena scratch = {0};
    sg_system system;
    sg_solver *solver = NULL;
    double *vector = SG_NEW(ctx, &scratch, double, job->size);
    simgraph_status status = make_system(ctx, &scratch, job, &system);
    if (!status) status = sg_solver_new(ctx, &system, job->subsystem->laplacian->method, &solver);
    for (uint64_t first = job->heads[job->target]; first && !status;) {
        uint64_t end = job->loads ? 0 : job->links[first - 1];
        status = solve_list(ctx, job, solver, vector, first, end);
        first = end;
    }
    sg_solver_free(solver);
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_reground(simgraph_context *ctx, const sg_subsystem *subsystem,
                            const double *loads, const sg_subsystem_pairs *pairs)
{
    uint64_t first = 0;
    while (first < pairs->count && !isnan(pairs->scores[first]))
        first++;
    if (first == pairs->count) return SIMGRAPH_OK;

    uint32_t size = subsystem->links.size;
    sg_arena scratch = {0};
    regrounding job = {.subsystem = subsystem,
                       .loads = loads,
                       .pairs = pairs,
                       .heads = SG_NEW_ZEROED(ctx, &scratch, uint64_t, size),
                       .links = SG_NEW(ctx, &scratch, uint64_t, pairs->count),
                       .reached = SG_NEW_ZEROED(ctx, &scratch, uint64_t, sg_bit_words(size)),
                       .nodes = SG_NEW(ctx, &scratch, uint32_t, size),
                       .positions = SG_NEW(ctx, &scratch, uint32_t, size)};
    simgraph_status status = scratch.status;
    for (uint64_t pair = first; pair < pairs->count && !status; pair++) {
        if (!isnan(pairs->scores[pair])) continue;
        job.links[pair] = job.heads[pairs->targets[pair]];
        job.heads[pairs->targets[pair]] = pair + 1;
    }
    for (; job.target < size && !status; job.target++) {
        if (!job.heads[job.target]) continue;
        status = sg_checkpoint(ctx, "refining", (double)job.target / size);
        if (!status) status = ground_target(ctx, &job);
    }
    sg_arena_free(&scratch);
    return status;
}
