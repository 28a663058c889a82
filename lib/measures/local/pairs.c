/* Scores of pair lists.
 *
 * A short list is scored pair by pair. In a long one, nodes recur, so each worker groups its share
 * of the pairs by their busier end. It spreads that end's row over a dense array once, and a pair
 * then costs only a walk along its shorter row. */
#include "measures/local/pairs.h"

#include "base/parallel.h"
#include "measures/local/intersect.h"
#include "measures/local/workspace.h"

enum { LARGEST_SHARE = 1 << 20, LOOKAHEAD = 8 };

/* A pair within its group. */
typedef struct entry {
    simgraph_node lighter;
    uint32_t position;
} entry;

typedef struct job {
    const sg_local *local;
    const simgraph_node *sources;
    const simgraph_node *targets;
    double *scores;
    sg_crew crew;
    uint64_t share; /* the pairs that a worker groups at a time */
    entry *entries; /* a share for each worker */
} job;

static void score_directly(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const job *self = data;
    const sg_local *local = self->local;
    const sg_sparse *rows = &local->rows;
    for (uint64_t i = begin; i < end; i++) {
        if (i + 2 * (uint64_t)LOOKAHEAD < end) {
            __builtin_prefetch(&rows->offsets[self->sources[i + 2 * (uint64_t)LOOKAHEAD]]);
            __builtin_prefetch(&rows->offsets[self->targets[i + 2 * (uint64_t)LOOKAHEAD]]);
            __builtin_prefetch(&rows->indices[rows->offsets[self->sources[i + LOOKAHEAD]]]);
            __builtin_prefetch(&rows->indices[rows->offsets[self->targets[i + LOOKAHEAD]]]);
        }
        simgraph_node source = self->sources[i];
        simgraph_node target = self->targets[i];
        double overlap = sg_intersect(local, sg_sparse_row(rows, source),
                                      sg_sparse_row(rows, target), NULL, NULL);
        self->scores[i] = sg_local_score(local, sg_local_profile(local, source), target, overlap);
    }
}

static inline simgraph_node busier_end(const sg_sparse *rows, simgraph_node a, simgraph_node b)
{
    return sg_sparse_degree(rows, a) >= sg_sparse_degree(rows, b) ? a : b;
}

/* A counting sort. Afterwards ends[node] is where the node's group ends. */
static void group_pairs(const job *self, uint64_t begin, uint32_t count, uint32_t *ends,
                        entry *entries)
{
    const sg_sparse *rows = &self->local->rows;
    const simgraph_node *sources = self->sources + begin;
    const simgraph_node *targets = self->targets + begin;
    memset(ends, 0, ((size_t)rows->size + 1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++)
        ends[busier_end(rows, sources[i], targets[i]) + 1]++;
    for (simgraph_node node = 0; node < rows->size; node++)
        ends[node + 1] += ends[node];
    for (uint32_t i = 0; i < count; i++) {
        simgraph_node busier = busier_end(rows, sources[i], targets[i]);
        entries[ends[busier]++] = (entry){sources[i] ^ targets[i] ^ busier, i};
    }
}

/* Spreads a row over an array of zeros. In a model without weights a column's place holds its whole
 * term; otherwise it holds the row's weight. */
static inline void spread_row(const sg_local *local, sg_vector row, double *dense)
{
    for (uint32_t i = 0; i < row.count; i++) {
        double factor = sg_local_factor(local, row.indices[i]);
        double value = sg_vector_value(row, i);
        if (!local->rows.values) value = sg_term(local->formula->overlap, factor, value, 1);
        dense[row.indices[i]] = factor != 0 ? value : 0;
    }
}

static inline void clear_row(sg_vector row, double *dense)
{
    for (uint32_t i = 0; i < row.count; i++)
        dense[row.indices[i]] = 0;
}

/* A column's term in a model with weights, or 0 if either weight is. It has no branch on them. */
static inline double term_or_zero(const sg_local *local, simgraph_node column, double a, double b)
{
    return sg_term(local->formula->overlap, sg_local_factor(local, column), a, b) *
           (SG_MIN(a, b) > 0);
}

static inline double overlap_with_spread(const sg_local *local, const double *dense, sg_vector row)
{
    double overlap = 0;
    if (!row.values)
        for (size_t i = 0; i < row.count; i++)
            overlap += dense[row.indices[i]];
    else
        for (size_t i = 0; i < row.count; i++)
            overlap += term_or_zero(local, row.indices[i], dense[row.indices[i]], row.values[i]);
    return overlap;
}

static void score_grouped(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    const job *self = data;
    const sg_local *local = self->local;
    const sg_sparse *rows = &local->rows;
    double *dense = self->crew.spaces[worker]->overlaps;
    uint32_t *ends = self->crew.spaces[worker]->reached;
    entry *entries = self->entries + worker * self->share;
    uint32_t count = (uint32_t)(end - begin);
    group_pairs(self, begin, count, ends, entries);

    for (uint32_t busier = 0, next = 0; next < count; busier++) {
        if (next == ends[busier]) continue;
        sg_vector row = sg_sparse_row(rows, busier);
        sg_profile profile = sg_local_profile(local, busier);
        spread_row(local, row, dense);
        for (; next < ends[busier]; next++) {
            if (next + 2 * LOOKAHEAD < count) {
                __builtin_prefetch(&rows->offsets[entries[next + 2 * LOOKAHEAD].lighter]);
                __builtin_prefetch(
                    &rows->indices[rows->offsets[entries[next + LOOKAHEAD].lighter]]);
            }
            entry pair = entries[next];
            double overlap = overlap_with_spread(local, dense, sg_sparse_row(rows, pair.lighter));
            self->scores[begin + pair.position] =
                sg_local_score(local, profile, pair.lighter, overlap);
        }
        clear_row(row, dense);
    }
}

simgraph_status sg_local_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores)
{
    enum { FEW = 64, GRAIN = 1024, NODES_PER_PAIR = 4 };
    const sg_local *local = model->state;
    job self = {.local = local, .sources = sources, .targets = targets, .scores = scores};
    if (count <= FEW) {
        score_directly(&self, 0, 0, count);
        return SIMGRAPH_OK;
    }
    double degree = (double)sg_sparse_entries(&local->rows) / local->rows.size;
    uint32_t workers = sg_workers(ctx, (double)count * (20 + degree));
    uint64_t shares = workers * ((count - 1) / ((uint64_t)workers * LARGEST_SHARE) + 1);
    self.share = (count - 1) / shares + 1;
    if (self.share * NODES_PER_PAIR < local->rows.size || local->formula->overlap == SG_TERM_NONE)
        return sg_parallel_for(ctx,
                               (sg_loop){count, GRAIN, workers, "scoring", score_directly, &self});

    simgraph_status status =
        sg_crew_borrow(ctx, model, workers, (sg_workspace_needs){0}, &self.crew);
    if (!status) {
        self.entries = SG_NEW(ctx, &self.crew.arena, entry, (self.crew.count * self.share));
        status = self.crew.arena.status;
    }
    if (!status)
        status = sg_parallel_for(
            ctx, (sg_loop){count, self.share, self.crew.count, "scoring", score_grouped, &self});
    sg_crew_return(model, &self.crew);
    return status;
}
