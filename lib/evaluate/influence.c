/* The deviations of the positives in one ranking of them all.
 *
 * Think of each candidate as a positive with some chance c, which depends on its rank. If being one
 * adds d to the metric, the variance is the sum of c (1 - c) d² over the candidates, which the sum
 * of (1 - c) d² over the positives estimates. A split fixes the number of positives, so d counts
 * from its mean. Where the negatives are a list apart, c is 0. */
#include "base/parallel.h"
#include "evaluate/assess.h"

#include <math.h>

/* Estimates sqrt(1 - c) at each level, from runs of levels that hold enough positives. */
static void find_weights(const sg_tally *tally, double *weights)
{
    enum { RUN_POSITIVES = 16 };
    for (uint64_t begin = 0, end = 0; begin < tally->level_count; begin = end) {
        uint64_t positives = 0;
        uint64_t negatives = 0;
        for (; end < tally->level_count && positives < RUN_POSITIVES; end++) {
            positives += tally->positives[end];
            negatives += tally->negatives[2 * end] + tally->negatives[2 * end + 1];
        }
        /* One more negative keeps a run that has none from seeming certain. */
        double weight = sqrt((double)(negatives + 1) / (double)(negatives + 1 + positives));
        for (uint64_t level = begin; level < end; level++)
            weights[level] = weight;
    }
}

/* Turns each level's influence into the deviation of a positive there. */
static void center(const sg_tally *tally, const double *weights, double sign, double *influence)
{
    double total = 0;
    double sum = 0;
    for (uint64_t level = 0; level < tally->level_count; level++) {
        double each =
            (double)tally->positives[level] * (weights ? weights[level] * weights[level] : 1);
        total += each;
        sum += each * influence[level];
    }
    for (uint64_t level = 0; level < tally->level_count; level++)
        influence[level] = (influence[level] - sum / total) * (weights ? weights[level] : sign);
}

/* Finds each positive's level and group. The inputs are copies, which the stores cannot alias. */
static void locate(const uint64_t *sort_keys, sg_slot_index index, sg_sparse pairs,
                   uint32_t *levels, uint8_t *groups)
{
    uint64_t entry = 0;
    for (simgraph_node source = 0; source < pairs.size; source++)
        for (uint64_t end = pairs.offsets[source + 1]; entry < end; entry++) {
            levels[entry] = (uint32_t)(sg_index_slot(&index, sort_keys[entry]) / 2);
            groups[entry] = sg_error_group(sg_pair_pack(source, pairs.indices[entry]));
        }
}

/* One tally's memory. */
typedef struct workspace {
    sg_slot_index index;
    uint32_t *levels; /* of each positive */
    uint8_t *groups;
    double *influence; /* at each level */
    double *weights;   /* likewise, or NULL where c is 0 */
} workspace;

typedef struct loop_data {
    const sg_rankings *rankings;
    workspace *spaces;
} loop_data;

static void add_deviations(const sg_rankings *rankings, const sg_assessment *job,
                           const sg_tally *tally, workspace own)
{
    uint64_t count = sg_sparse_entries(rankings->positives);
    bool swapped = rankings->tallied == SG_TALLIED_LISTS_SWAPPED;
    locate(tally->sort_keys, own.index, *rankings->positives, own.levels, own.groups);
    if (own.weights) find_weights(tally, own.weights);
    for (uint32_t i = 0; i < job->metrics.count; i++) {
        const sg_metric *metric = &job->metrics.list[i];
        if (metric->scope != rankings->scope) continue;
        bool listed_auc = !own.weights && metric->value == sg_auc;
        (listed_auc ? sg_listed_auc_influence : metric->influence)(metric, tally, own.influence);
        center(tally, own.weights, swapped ? -1 : 1, own.influence);
        sg_deviations *deviations = &job->deviations[i];
        for (uint64_t pair = 0; pair < count; pair++)
            deviations->sums[own.groups[pair]] += own.influence[own.levels[pair]];
        double units =
            own.weights && metric->depth > 0 ? sg_metric_depth(metric, tally) : (double)count;
        if (!swapped) deviations->units = fmax(deviations->units, units);
    }
}

static void add_each(void *data, uint32_t worker, uint64_t begin, uint64_t end)
{
    (void)worker;
    const loop_data *self = data;
    for (uint64_t i = begin; i < end; i++)
        add_deviations(self->rankings, self->rankings->jobs[i], &self->rankings->tallies[i],
                       self->spaces[i]);
}

/* Each ranking gets a worker and memory of its own. */
static simgraph_status add_together(simgraph_context *ctx, sg_rankings rankings)
{
    uint64_t count = sg_sparse_entries(rankings.positives);
    sg_arena scratch = {0};
    loop_data data = {&rankings, SG_NEW_ZEROED(ctx, &scratch, workspace, rankings.count)};
    simgraph_status status = scratch.status;
    for (uint32_t i = 0; i < rankings.count && !status; i++) {
        workspace *own = &data.spaces[i];
        uint64_t levels = rankings.tallies[i].level_count;
        own->levels = SG_NEW(ctx, &scratch, uint32_t, count);
        own->groups = SG_NEW(ctx, &scratch, uint8_t, count);
        own->influence = SG_NEW(ctx, &scratch, double, levels);
        if (rankings.tallied == SG_TALLIED_ALL)
            own->weights = SG_NEW(ctx, &scratch, double, levels);
        status = sg_slot_index_new(ctx, &scratch, &rankings.tallies[i], &own->index);
    }
    if (!status)
        status = sg_parallel_for(
            ctx, (sg_loop){rankings.count, 1, rankings.count, NULL, add_each, &data});
    sg_arena_free(&scratch);
    return status;
}

simgraph_status sg_add_deviations(simgraph_context *ctx, sg_rankings rankings)
{
    enum { STEPS_PER_POSITIVE = 32 };
    if (!rankings.jobs[0]->deviations) return SIMGRAPH_OK;
    double steps = STEPS_PER_POSITIVE * (double)sg_sparse_entries(rankings.positives);
    uint32_t workers = sg_workers(ctx, steps * rankings.count);
    simgraph_status status = SIMGRAPH_OK;
    for (uint32_t first = 0; first < rankings.count && !status; first += workers) {
        sg_rankings some = rankings;
        some.count = SG_MIN(workers, rankings.count - first);
        some.jobs += first;
        some.tallies += first;
        status = add_together(ctx, some);
    }
    return status;
}
