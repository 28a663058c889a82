/* Exact elimination of the nodes of low degree, which is most of a road network and half of a
 * social one.
 *
 * Each round takes out nodes of which no two are neighbours, and writes the rest anew. A chain or a
 * tree so halves each time, and its elimination paths are only logarithmically long. */
#include "solvers/elimination.h"

#include <string.h>

enum {
    MAX_DEGREE = 3,
    WORK_PER_NODE = 32 /* a round must remove a node for every so many entries that it copies */
};
enum { FREE, BLOCKED, CHOSEN };

typedef struct peeling {
    sg_reduction *reduction;
    uint32_t sides;
    uint8_t *states;
    uint32_t *positions; /* a chosen node's step, or a kept node's number in the next network */
    uint64_t *slots;     /* one past where each node was last written in the next network */
} peeling;

typedef struct draft {
    uint64_t *offsets;
    uint32_t *indices;
    double *values[2];
    double *diagonal;
    double *reserves;
    uint32_t *names;
    uint64_t filled;
} draft;

/* Marks an independent set, lower degrees first, and counts its nodes and entries. */
static uint32_t choose(const sg_sparse *links, uint8_t *states, uint64_t *entries)
{
    uint32_t count = 0;
    memset(states, FREE, links->size);
    for (uint32_t limit = MAX_DEGREE - 1; limit <= MAX_DEGREE; limit++)
        for (uint32_t node = 0; node < links->size; node++) {
            if (states[node] != FREE || sg_sparse_degree(links, node) > limit) continue;
            sg_vector row = sg_sparse_row(links, node);
            for (uint32_t i = 0; i < row.count; i++)
                states[row.indices[i]] = BLOCKED;
            states[node] = CHOSEN;
            *entries += row.count;
            count++;
        }
    return count;
}

/* Records a step for each chosen node, and numbers the others. */
static bool record_steps(const peeling *job)
{
    const sg_m_matrix *network = &job->reduction->rest;
    const sg_sparse *links = &network->sides[0];
    sg_elimination *steps = &job->reduction->peeled;
    uint32_t kept = 0;
    for (uint32_t node = 0; node < links->size; node++) {
        job->positions[node] = job->states[node] == CHOSEN ? steps->count : kept++;
        if (job->states[node] != CHOSEN) continue;
        if (!sg_pivot_usable(network->diagonal[node])) return false;
        double inverse = 1 / network->diagonal[node];
        uint64_t position = steps->offsets[steps->count];
        for (uint64_t entry = links->offsets[node]; entry < links->offsets[node + 1]; entry++) {
            steps->indices[position] = sg_reduction_name(job->reduction, links->indices[entry]);
            for (uint32_t side = 0; side < job->sides; side++)
                steps->shares[side][position] =
                    sg_sparse_value(&network->sides[side], entry) * inverse;
            position++;
        }
        steps->nodes[steps->count] = sg_reduction_name(job->reduction, node);
        steps->inverse_pivots[steps->count++] = inverse;
        steps->offsets[steps->count] = position;
    }
    return true;
}

SG_INLINE void add_link(const peeling *job, draft *next, uint64_t row_start, uint32_t node,
                        const double *weights, uint32_t sides)
{
    uint32_t target = job->positions[node];
    bool fresh = job->slots[target] <= row_start;
    if (fresh) {
        next->indices[next->filled] = target;
        job->slots[target] = ++next->filled;
    }
    for (uint32_t side = 0; side < sides; side++) {
        double *value = &next->values[side][job->slots[target] - 1];
        *value = fresh ? weights[side] : *value + weights[side];
    }
}

/* Writes a kept node's row, where a link to a chosen node leads on to that node's neighbours. */
SG_INLINE void write_row(const peeling *job, draft *next, uint32_t node, uint32_t sides)
{
    const sg_m_matrix *network = &job->reduction->rest;
    const sg_sparse *links = &network->sides[0];
    const sg_elimination *steps = &job->reduction->peeled;
    const double *reserves = sg_m_matrix_reserves(network);
    uint64_t start = next->filled;
    double reserve = reserves[node];
    for (uint64_t entry = links->offsets[node]; entry < links->offsets[node + 1]; entry++) {
        uint32_t neighbor = links->indices[entry];
        double weights[2] = {sg_sparse_value(links, entry),
                             sg_sparse_value(&network->sides[sides - 1], entry)};
        if (job->states[neighbor] != CHOSEN) {
            add_link(job, next, start, neighbor, weights, sides);
            continue;
        }
        uint32_t step = job->positions[neighbor];
        reserve += weights[0] * steps->inverse_pivots[step] *
                   sg_passed_reserve(network, reserves[neighbor], weights[1]);
        sg_vector beyond = sg_sparse_row(links, neighbor);
        for (uint32_t i = 0; i < beyond.count; i++) {
            uint64_t share = steps->offsets[step] + i;
            double through[2] = {weights[0] * steps->shares[0][share],
                                 weights[1] * steps->shares[1][share]};
            if (beyond.indices[i] != node)
                add_link(job, next, start, beyond.indices[i], through, sides);
        }
    }
    uint32_t row = job->positions[node];
    sg_vector written = {(uint32_t)(next->filled - start), NULL, next->values[0] + start};
    next->reserves[row] = reserve;
    if (network->excess) next->diagonal[row] = reserve + sg_vector_sum(written);
    next->names[row] = sg_reduction_name(job->reduction, node);
    next->offsets[row + 1] = next->filled;
}

/* Replaces the reduction's rest, which has `size` nodes left, with arrays from `arena`. */
static simgraph_status rewrite(simgraph_context *ctx, sg_arena *arena, const peeling *job,
                               uint32_t size)
{
    sg_m_matrix *network = &job->reduction->rest;
    uint64_t room = sg_sparse_entries(&network->sides[0]);
    draft next = {.offsets = SG_NEW(ctx, arena, uint64_t, (uint64_t)size + 1),
                  .indices = SG_NEW(ctx, arena, uint32_t, room),
                  .diagonal = SG_NEW(ctx, arena, double, size),
                  .names = SG_NEW(ctx, arena, uint32_t, size)};
    next.reserves = network->excess ? SG_NEW(ctx, arena, double, size) : next.diagonal;
    next.values[0] = SG_NEW(ctx, arena, double, room);
    next.values[1] = job->sides == 2 ? SG_NEW(ctx, arena, double, room) : next.values[0];
    if (arena->status) return arena->status;

    next.offsets[0] = 0;
    memset(job->slots, 0, size * sizeof *job->slots);
    for (uint32_t node = 0; node < network->sides[0].size; node++) {
        if (job->states[node] == CHOSEN) continue;
        job->sides == 1 ? write_row(job, &next, node, 1) : write_row(job, &next, node, 2);
    }
    for (uint32_t side = 0; side < 2; side++)
        network->sides[side] =
            (sg_sparse){size, next.offsets, next.indices, .values = next.values[side]};
    network->diagonal = next.diagonal;
    if (network->excess) network->excess = next.reserves;
    job->reduction->names = next.names;
    return SIMGRAPH_OK;
}

/* The steps go to `arena`, and the latest network to `latest`. */
static simgraph_status run_rounds(simgraph_context *ctx, sg_arena *arena, sg_arena *latest,
                                  const peeling *job)
{
    sg_elimination *steps = &job->reduction->peeled;
    const sg_sparse *links = &job->reduction->rest.sides[0];
    uint64_t entries = 0;
    for (;;) {
        uint32_t count = choose(links, job->states, &entries);
        if (count == 0 || count < (sg_sparse_entries(links) + links->size) / WORK_PER_NODE) break;
        sg_elimination_reserve(ctx, arena, steps, job->sides, steps->count + count, entries);
        if (arena->status) return arena->status;
        if (!record_steps(job)) return sg_fail_pivot(ctx);

        sg_arena previous = *latest;
        *latest = (sg_arena){0};
        simgraph_status status = rewrite(ctx, latest, job, links->size - count);
        sg_arena_free(&previous);
        if (!status) status = sg_checkpoint(ctx, NULL, 0);
        if (status) return status;
    }
    return SIMGRAPH_OK;
}

simgraph_status sg_peel(simgraph_context *ctx, sg_arena *arena, const sg_m_matrix *network,
                        sg_reduction *reduction)
{
    uint32_t size = network->sides[0].size;
    *reduction = (sg_reduction){.size = size, .rest = *network};
    sg_arena scratch = {0};
    sg_arena latest = {0};
    peeling job = {.reduction = reduction,
                   .sides = sg_m_matrix_sides(network),
                   .states = SG_NEW(ctx, &scratch, uint8_t, size),
                   .positions = SG_NEW(ctx, &scratch, uint32_t, size),
                   .slots = SG_NEW(ctx, &scratch, uint64_t, size)};
    simgraph_status status = scratch.status;
    if (!status) status = run_rounds(ctx, arena, &latest, &job);
    sg_arena_adopt(arena, &latest);
    sg_arena_free(&scratch);
    return status;
}
