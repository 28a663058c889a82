/* The scores of given pairs, and their explanations.
 *
 * A short list is scored pair by pair. In a long one, nodes recur, so each worker groups its share
 * of the pairs by their busier end. It spreads that end's row over a dense array once, and a pair
 * then costs only a walk along its shorter row. */
#include "base/parallel.h"
#include "product/local/kernel.h"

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
    uint64_t share; /* the pairs that a worker groups at a time */
    entry *entries; /* a share for each worker */
} job;

/* The overlap of two rows. Unless `shares` is NULL, it also lists the terms and counts them. */
SG_INLINE double intersect(const sg_local *local, sg_vector a, sg_vector b, sg_share *shares,
                           uint32_t *count)
{
    enum { LOPSIDED = 12 }; /* past this ratio, searching the longer row beats merging */
    if (local->formula->terms == SG_TERM_NONE) return 0;
    sg_vector shorter = a.count < b.count ? a : b;
    sg_vector longer = a.count < b.count ? b : a;
    bool search = longer.count / LOPSIDED > shorter.count;
    double overlap = 0;
    for (uint32_t i = 0, j = 0; i < shorter.count && j < longer.count;) {
        simgraph_node node = shorter.indices[i];
        if (search) j = sg_lower_bound(longer.indices, longer.count - 1, node);
        simgraph_node other = longer.indices[j];
        if (node == other && sg_local_factor(local, node) != 0) {
            double term = sg_local_term(local, sg_local_factor(local, node),
                                        sg_vector_value(shorter, i), sg_vector_value(longer, j));
            overlap += term;
            if (shares) shares[(*count)++] = (sg_share){node, term};
        }
        i += search || node <= other;
        j += other <= node;
    }
    return overlap;
}

/* The score of a pair with this overlap. */
SG_INLINE double score_of(const sg_local *local, simgraph_node source, simgraph_node target,
                          double overlap)
{
    if (!local->targets.sizes) return overlap;
    sg_profile profile = sg_profile_of(&local->sources, source);
    double score = sg_quick_score(local, profile, &local->constants, target, overlap);
    if (!isnan(score)) return score;
    return sg_recompute_score(local, profile, sg_sparse_row(&local->sources.rows, source), target);
}

double sg_local_pair_score(const sg_local *local, simgraph_node source, simgraph_node target)
{
    return score_of(local, source, target,
                    intersect(local, sg_sparse_row(&local->sources.rows, source),
                              sg_sparse_row(&local->targets.rows, target), NULL, NULL));
}

static void score_directly(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const job *self = data;
    const sg_local *local = self->local;
    const sg_sparse *from = &local->sources.rows;
    const sg_sparse *rows = &local->targets.rows;
    for (uint64_t i = begin; i < end; i++) {
        if (i + 2 * (uint64_t)LOOKAHEAD < end) {
            __builtin_prefetch(sg_sparse_bounds(from, self->sources[i + 2 * (uint64_t)LOOKAHEAD]));
            __builtin_prefetch(sg_sparse_bounds(rows, self->targets[i + 2 * (uint64_t)LOOKAHEAD]));
            __builtin_prefetch(
                &from->indices[*sg_sparse_bounds(from, self->sources[i + LOOKAHEAD])]);
            __builtin_prefetch(
                &rows->indices[*sg_sparse_bounds(rows, self->targets[i + LOOKAHEAD])]);
        }
        simgraph_node source = self->sources[i];
        simgraph_node target = self->targets[i];
        double overlap =
            intersect(local, sg_sparse_row(from, source), sg_sparse_row(rows, target), NULL, NULL);
        self->scores[i] = score_of(local, source, target, overlap);
    }
}

/* The ends can change places only if both have their rows in one matrix; or else `rows` is NULL. */
static inline simgraph_node busier_end(const sg_sparse *rows, simgraph_node a, simgraph_node b)
{
    return !rows || sg_sparse_degree(rows, a) >= sg_sparse_degree(rows, b) ? a : b;
}

/* A counting sort. Afterwards ends[node] is where the node's group ends. */
static void group_pairs(const job *self, uint64_t begin, uint32_t count, uint32_t *ends,
                        entry *entries)
{
    const sg_sparse *rows = sg_local_has_two_sides(self->local) ? NULL : &self->local->targets.rows;
    const uint32_t size = self->local->targets.rows.size;
    const simgraph_node *sources = self->sources + begin;
    const simgraph_node *targets = self->targets + begin;
    memset(ends, 0, ((size_t)size + 1) * sizeof *ends);
    for (uint32_t i = 0; i < count; i++)
        ends[busier_end(rows, sources[i], targets[i]) + 1]++;
    for (simgraph_node node = 0; node < size; node++)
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
        if (!local->targets.rows.values) value = sg_local_term(local, factor, value, 1);
        dense[row.indices[i]] = factor != 0 ? value : 0;
    }
}

/* A column's term in a model with weights, or 0 if either weight is. It has no branch on them. */
static inline double term_or_zero(const sg_local *local, simgraph_node column, double a, double b)
{
    return sg_local_term(local, sg_local_factor(local, column), a, b) * (SG_MIN(a, b) > 0);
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

static void score_grouped(void *data, sg_workspace *space, uint64_t begin, uint64_t end)
{
    const job *self = data;
    const sg_local *local = self->local;
    const sg_sparse *rows = &local->targets.rows;
    double *dense = space->accumulator.sums;
    uint32_t *ends = space->accumulator.nodes;
    entry *entries = self->entries + space->worker * self->share;
    uint32_t count = (uint32_t)(end - begin);
    group_pairs(self, begin, count, ends, entries);

    for (uint32_t busier = 0, next = 0; next < count; busier++) {
        if (next == ends[busier]) continue;
        sg_vector row = sg_sparse_row(&local->sources.rows, busier);
        spread_row(local, row, dense);
        for (; next < ends[busier]; next++) {
            if (next + 2 * LOOKAHEAD < count) {
                __builtin_prefetch(sg_sparse_bounds(rows, entries[next + 2 * LOOKAHEAD].lighter));
                __builtin_prefetch(
                    &rows->indices[*sg_sparse_bounds(rows, entries[next + LOOKAHEAD].lighter)]);
            }
            entry pair = entries[next];
            double overlap = overlap_with_spread(local, dense, sg_sparse_row(rows, pair.lighter));
            self->scores[begin + pair.position] = score_of(local, busier, pair.lighter, overlap);
        }
        for (uint32_t i = 0; i < row.count; i++)
            dense[row.indices[i]] = 0;
    }
}

static simgraph_status score_pairs(simgraph_context *ctx, const simgraph_model *model,
                                   uint64_t count, job self)
{
    enum { FEW = 64, GRAIN = 1024, NODES_PER_PAIR = 4 };
    const sg_local *local = self.local;
    if (count <= FEW) {
        score_directly(&self, 0, 0, count);
        return SIMGRAPH_OK;
    }
    double degree = (double)sg_sparse_entries(&local->targets.rows) / local->targets.rows.size;
    uint32_t workers = sg_workers(ctx, (double)count * (20 + degree));
    uint64_t shares = workers * ((count - 1) / ((uint64_t)workers * LARGEST_SHARE) + 1);
    self.share = (count - 1) / shares + 1;
    if (self.share * NODES_PER_PAIR < local->targets.rows.size ||
        local->formula->terms == SG_TERM_NONE)
        return sg_parallel_for(ctx,
                               (sg_loop){count, GRAIN, workers, "scoring", score_directly, &self});

    sg_arena scratch = {0};
    self.entries = SG_NEW(ctx, &scratch, entry, (workers * self.share));
    sg_product_loop loop = {count, self.share, workers, "scoring", score_grouped, .data = &self};
    simgraph_status status = self.entries ? sg_product_for(ctx, model, &loop) : scratch.status;
    sg_arena_free(&scratch);
    return status;
}

/* Finds just the overlaps, and then hands the pairs that have one to the formula in blocks. */
static simgraph_status score_in_blocks(simgraph_context *ctx, const simgraph_model *model,
                                       uint64_t count, job self)
{
    const sg_local *local = self.local;
    const double *source_sizes = local->sources.sizes;
    const double *target_sizes = local->targets.sizes;
    assert(source_sizes && target_sizes);
    self.local = &(sg_local){.formula = local->formula,
                             .sources.rows = local->sources.rows,
                             .targets.rows = local->targets.rows};
    simgraph_status status = score_pairs(ctx, model, count, self);
    for (uint64_t next = 0; next < count && !status;) {
        uint64_t pairs[SG_PREFILTER_SIZE];
        double overlaps[SG_PREFILTER_SIZE];
        double sizes[2][SG_PREFILTER_SIZE];
        double scores[SG_PREFILTER_SIZE];
        uint32_t taken = 0;
        for (; next < count && taken < SG_PREFILTER_SIZE; next++) {
            if (self.scores[next] == 0) continue;
            pairs[taken] = next;
            overlaps[taken] = self.scores[next];
            sizes[0][taken] = source_sizes[self.sources[next]];
            sizes[1][taken] = target_sizes[self.targets[next]];
            taken++;
        }
        if (taken)
            local->formula->score_pairs(local->constants.user, taken, overlaps, sizes[0], sizes[1],
                                        scores);
        for (uint32_t i = 0; i < taken; i++)
            self.scores[pairs[i]] = scores[i];
        status = sg_checkpoint(ctx, NULL, 0);
    }
    return status;
}

simgraph_status sg_local_pairs(simgraph_context *ctx, const simgraph_model *model, uint64_t count,
                               const simgraph_node *sources, const simgraph_node *targets,
                               double *scores)
{
    const sg_local *local = model->state;
    job self = {local, sources, targets, .scores = scores};
    simgraph_status status =
        (local->formula->score_pairs ? score_in_blocks : score_pairs)(ctx, model, count, self);
    if (status || !local->counts) return status;

    sg_arena scratch = {0};
    self.local = local->counts;
    self.scores = SG_NEW(ctx, &scratch, double, count);
    status = self.scores ? score_pairs(ctx, model, count, self) : scratch.status;
    for (uint64_t i = 0; i < count && !status; i++)
        scores[i] = local->adjust(model, scores[i], self.scores[i]);
    sg_arena_free(&scratch);
    return status;
}

/* Splits what the overlap adds to a score among the common neighbours, by their terms. */
simgraph_status sg_local_explain(simgraph_context *ctx, const simgraph_model *model,
                                 simgraph_node source, simgraph_node target, sg_arena *arena,
                                 sg_share **shares, uint32_t *count)
{
    const sg_local *local = model->state;
    sg_vector from = sg_sparse_row(&local->sources.rows, source);
    sg_vector to = sg_sparse_row(&local->targets.rows, target);
    *shares = SG_NEW(ctx, arena, sg_share, SG_MIN(from.count, to.count));
    if (!*shares) return arena->status;
    *count = 0;
    double overlap = intersect(local, from, to, *shares, count);
    if (!local->targets.sizes && !local->counts) return SIMGRAPH_OK;

    double score = 0;
    simgraph_status status = sg_local_pairs(ctx, model, 1, &source, &target, &score);
    if (status || (score == model->absent && !model->signed_scores)) *count = 0;
    double gain = score - (local->formula->score_pairs ? 0 : score_of(local, source, target, 0));
    for (uint32_t i = 0; i < *count; i++)
        (*shares)[i].share = (*shares)[i].share / overlap * gain;
    return status;
}
