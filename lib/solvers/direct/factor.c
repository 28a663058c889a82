/* The factorisation: peeled nodes, then the rim, then the core.
 *
 * Each node's row is gathered from the earlier steps that left it as a neighbour. Steps in a run,
 * where each leaves the next and all that the next leaves, are summed as dense vectors first. Here
 * nodes go by their positions in the order, with the rim before the core. */
#include "solvers/direct/factor.h"

#include <string.h>

enum { ROWS_PER_CHECKPOINT = 256 };

typedef struct builder {
    const sg_m_matrix *network;
    uint32_t sides;
    uint32_t rim_size;
    uint32_t *nodes;     /* of the network, by position */
    uint32_t *positions; /* by node */
    uint32_t *parents;
    sg_elimination rim; /* a view of the factor's steps after the peeled ones */
    double *reserves;
    double *pivots;
    double *sums[2];
    double *dense;
    /* A finished run waits, under its last step, in the list of the next row that it affects. */
    uint32_t *heads;
    uint32_t *links;
    uint32_t *run_starts;
    uint32_t *tails; /* the neighbours after that row */

    uint32_t row;       /* the one being gathered, */
    double *targets[2]; /* into these, */
    uint32_t origin;    /* which start at this position */
} builder;

static void arrange(builder *job, const sg_analysis *analysis, uint32_t threshold)
{
    uint32_t next[2] = {0, job->rim_size};
    for (uint32_t old = 0; old < analysis->size; old++) {
        uint32_t position = next[analysis->peaks[old] >= threshold]++;
        uint32_t node = job->nodes[position] = analysis->nodes[old];
        job->positions[node] = position;
        job->reserves[position] = sg_m_matrix_reserves(job->network)[node];
        job->heads[position] = SG_NONE;
        if (position < job->rim_size)
            job->rim.offsets[position + 1] = job->rim.offsets[position] + analysis->counts[old];
    }
    for (uint32_t old = 0; old < analysis->size; old++) {
        uint32_t parent = analysis->parents[old];
        job->parents[job->positions[analysis->nodes[old]]] =
            parent == SG_NONE ? SG_NONE : job->positions[analysis->nodes[parent]];
    }
}

/* A row is left by the steps on the paths up from its earlier neighbours. */
static void find_pattern(const builder *job)
{
    const sg_sparse *links = &job->network->sides[0];
    uint32_t *filled = job->tails;
    uint32_t *seen = job->links;
    for (uint32_t row = 0; row < links->size; row++) {
        filled[row] = 0;
        seen[row] = row;
        uint32_t end = SG_MIN(row, job->rim_size);
        sg_vector neighbors = sg_sparse_row(links, job->nodes[row]);
        for (uint32_t i = 0; i < neighbors.count; i++)
            for (uint32_t step = job->positions[neighbors.indices[i]];
                 step < end && seen[step] != row; step = job->parents[step]) {
                seen[step] = row;
                job->rim.indices[job->rim.offsets[step] + filled[step]++] = row;
            }
    }
}

/* Adds what the steps from `first` to `last` give the row, which their last `tail` entries follow.
 */
SG_INLINE void add_run(const builder *job, uint32_t first, uint32_t last, uint32_t tail)
{
    assert(first <= last);
    const uint32_t *indices = job->rim.indices + job->rim.offsets[last + 1] - tail;
    for (uint32_t side = 0; side < job->sides; side++) {
        const double *terms = NULL;
        double weight = 0;
        if (first < last) memset(job->dense, 0, tail * sizeof *job->dense);
        for (uint32_t step = first; step <= last; step++) {
            uint64_t start = job->rim.offsets[step + 1] - tail;
            terms = job->rim.shares[side] + start;
            weight = job->rim.shares[1 - side][start - 1] * job->pivots[step];
            if (first < last) sg_add_multiple(job->dense, weight, terms, tail);
        }
        if (first < last) {
            terms = job->dense;
            weight = 1;
        }
        double *target = job->targets[side];
        for (uint32_t i = 0; i < tail; i++)
            target[indices[i] - job->origin] += weight * terms[i];
    }
}

/* Puts a run in the list of the row that has `tail` of its entries from it on. */
static void queue_run(const builder *job, uint32_t last, uint32_t tail)
{
    if (tail < 2) return;
    uint32_t row = job->rim.indices[job->rim.offsets[last + 1] - tail];
    job->tails[last] = tail - 1;
    job->links[last] = job->heads[row];
    job->heads[row] = last;
}

static uint32_t entry_count(const builder *job, uint32_t step)
{
    return (uint32_t)(job->rim.offsets[step + 1] - job->rim.offsets[step]);
}

SG_INLINE void gather_row(const builder *job)
{
    uint32_t row = job->row;
    for (uint32_t side = 0; side < job->sides; side++) {
        sg_vector links = sg_sparse_row(&job->network->sides[side], job->nodes[row]);
        for (uint32_t i = 0; i < links.count; i++) {
            uint32_t position = job->positions[links.indices[i]];
            if (position > row)
                job->targets[side][position - job->origin] = sg_vector_value(links, i);
        }
    }
    if (row < job->rim_size && job->run_starts[row] < row)
        add_run(job, job->run_starts[row], row - 1, entry_count(job, row));
    for (uint32_t last = job->heads[row]; last != SG_NONE;) {
        uint32_t next = job->links[last];
        add_run(job, job->run_starts[last], last, job->tails[last]);
        queue_run(job, last, job->tails[last]);
        last = next;
    }
}
SG_ROUTINE(gather_row, const builder *)

/* Turns the gathered row into a step. */
static bool eliminate(const builder *job, uint32_t step)
{
    sg_vector neighbors = sg_elimination_step(&job->rim, 0, step);
    double pivot = job->reserves[step];
    for (uint32_t i = 0; job->network->excess && i < neighbors.count; i++)
        pivot += job->sums[0][neighbors.indices[i]];
    if (!sg_pivot_usable(pivot)) return false;
    job->pivots[step] = pivot;
    double inverse = job->rim.inverse_pivots[step] = 1 / pivot;
    for (uint32_t i = 0; i < neighbors.count; i++) {
        uint32_t neighbor = neighbors.indices[i];
        job->reserves[neighbor] +=
            job->sums[1][neighbor] * inverse *
            sg_passed_reserve(job->network, job->reserves[step], job->sums[0][neighbor]);
        for (uint32_t side = 0; side < job->sides; side++) {
            job->rim.shares[side][job->rim.offsets[step] + i] = job->sums[side][neighbor] * inverse;
            job->sums[side][neighbor] = 0;
        }
    }
    uint32_t next = step + 1;
    bool run_goes_on = next < job->rim_size && job->parents[step] == next &&
                       entry_count(job, next) + 1 == neighbors.count;
    job->run_starts[next] = run_goes_on ? job->run_starts[step] : next;
    if (!run_goes_on) queue_run(job, step, neighbors.count);
    return true;
}

static simgraph_status gather_rows(simgraph_context *ctx, builder *job, const sg_core *core)
{
    uint32_t size = job->rim_size + core->size;
    job->run_starts[0] = 0;
    for (uint32_t row = 0; row < size; row++) {
        bool in_rim = row < job->rim_size;
        job->row = row;
        job->origin = in_rim ? 0 : job->rim_size;
        for (uint32_t side = 0; side < job->sides; side++) {
            size_t position = row - job->origin;
            job->targets[side] =
                in_rim ? job->sums[side] : core->shares[side] + position * core->size;
            /* Below the diagonal too, since a saved model must hold no stale memory. */
            if (!in_rim) memset(job->targets[side], 0, core->size * sizeof(double));
        }
        run_gather_row(sg_shape_of(ctx, 1), job);
        if (in_rim && !eliminate(job, row)) return sg_fail_pivot(ctx);
        if ((row + 1) % ROWS_PER_CHECKPOINT != 0) continue;
        simgraph_status status = sg_checkpoint(ctx, "eliminating", (double)row / size);
        if (status) return status;
    }
    return SIMGRAPH_OK;
}

/* Makes room for the whole factor, and copies the peeled steps into it. */
static simgraph_status start_factor(simgraph_context *ctx, sg_arena *arena,
                                    const sg_reduction *reduction, const sg_division *division,
                                    sg_factor *factor)
{
    const sg_elimination *peeled = &reduction->peeled;
    uint64_t peeled_entries = peeled->count ? peeled->offsets[peeled->count] : 0;
    uint32_t sides = sg_m_matrix_sides(&reduction->rest);
    uint32_t core_size = division->core_size;
    uint32_t rim_size = reduction->size - core_size;
    *factor = (sg_factor){.size = reduction->size,
                          .rim.count = rim_size,
                          .core = {.size = core_size,
                                   .sides = sides,
                                   .nodes = SG_NEW(ctx, arena, uint32_t, core_size),
                                   .inverse_pivots = SG_NEW(ctx, arena, double, core_size)},
                          .steps = SG_NEW(ctx, arena, uint32_t, reduction->size),
                          .parents = SG_NEW(ctx, arena, uint32_t, rim_size)};
    sg_elimination *rim = &factor->rim;
    sg_elimination_reserve(ctx, arena, rim, sides, rim_size,
                           peeled_entries + division->rim_entries);
    for (uint32_t side = 0; side < sides; side++)
        factor->core.shares[side] = SG_NEW(ctx, arena, double, (uint64_t)core_size *core_size);
    factor->core.shares[1] = factor->core.shares[sides - 1];
    if (arena->status || peeled->count == 0) return arena->status;

    memcpy(rim->nodes, peeled->nodes, peeled->count * sizeof *rim->nodes);
    memcpy(rim->inverse_pivots, peeled->inverse_pivots, peeled->count * sizeof(double));
    memcpy(rim->offsets + 1, peeled->offsets + 1, peeled->count * sizeof *rim->offsets);
    memcpy(rim->indices, peeled->indices, peeled_entries * sizeof *rim->indices);
    for (uint32_t side = 0; side < sides; side++)
        memcpy(rim->shares[side], peeled->shares[side], peeled_entries * sizeof(double));
    return SIMGRAPH_OK;
}

/* Goes back from positions to the nodes of the whole network, and traces the paths. */
static void name_nodes(const builder *job, const sg_reduction *reduction, sg_factor *factor)
{
    sg_elimination *rim = &factor->rim;
    for (uint32_t position = 0; position < job->rim_size + factor->core.size; position++) {
        uint32_t node = job->nodes[position] = sg_reduction_name(reduction, job->nodes[position]);
        if (position < job->rim_size)
            job->rim.nodes[position] = node;
        else
            factor->core.nodes[position - job->rim_size] = node;
    }
    for (uint64_t entry = job->rim.offsets[0]; entry < rim->offsets[rim->count]; entry++)
        rim->indices[entry] = job->nodes[rim->indices[entry]];
    for (uint32_t i = 0; i < factor->core.size; i++)
        factor->steps[factor->core.nodes[i]] = rim->count + i;
    for (uint32_t step = rim->count; step-- > 0;) {
        sg_vector neighbors = sg_elimination_step(rim, 0, step);
        uint32_t parent = SG_NONE;
        for (uint32_t i = 0; i < neighbors.count; i++)
            parent = SG_MIN(parent, factor->steps[neighbors.indices[i]]);
        factor->parents[step] = parent;
        factor->steps[rim->nodes[step]] = step;
    }
}

simgraph_status sg_factorize(simgraph_context *ctx, sg_arena *arena, const sg_reduction *reduction,
                             const sg_analysis *analysis, const sg_division *division,
                             sg_factor *factor)
{
    simgraph_status status = start_factor(ctx, arena, reduction, division, factor);
    if (status) return status;
    uint64_t size = analysis->size;
    uint32_t peeled = reduction->peeled.count;
    sg_arena scratch = {0};
    builder job = {.network = &reduction->rest,
                   .sides = factor->core.sides,
                   .rim_size = analysis->size - division->core_size,
                   .nodes = SG_NEW(ctx, &scratch, uint32_t, size),
                   .positions = SG_NEW(ctx, &scratch, uint32_t, size),
                   .parents = SG_NEW(ctx, &scratch, uint32_t, size),
                   .rim = factor->rim,
                   .reserves = SG_NEW(ctx, &scratch, double, size),
                   .pivots = SG_NEW(ctx, &scratch, double, size),
                   .sums = {SG_NEW_ZEROED(ctx, &scratch, double, size * factor->core.sides)},
                   .dense = SG_NEW(ctx, &scratch, double, size),
                   .heads = SG_NEW(ctx, &scratch, uint32_t, size),
                   .links = SG_NEW(ctx, &scratch, uint32_t, size),
                   .run_starts = SG_NEW(ctx, &scratch, uint32_t, size + 1),
                   .tails = SG_NEW(ctx, &scratch, uint32_t, size)};
    status = scratch.status;
    if (!status) {
        job.sums[1] = job.sums[0] + size * (job.sides - 1);
        job.rim.nodes += peeled;
        job.rim.inverse_pivots += peeled;
        job.rim.offsets += peeled;
        arrange(&job, analysis, division->threshold);
        find_pattern(&job);
        status = gather_rows(ctx, &job, &factor->core);
    }
    if (!status)
        status = sg_core_factor(ctx, job.network, &factor->core, job.reserves + job.rim_size);
    if (!status) name_nodes(&job, reduction, factor);
    sg_arena_free(&scratch);
    return status;
}
