/* The deviations of the positives in one ranking of them all.
 *
 * Think of each candidate as a positive with some chance c, which depends on its rank. If being one
 * adds d to the metric, the variance is the sum of c (1 - c) d² over the candidates, which the sum
 * of (1 - c) d² over the positives estimates. A split fixes the number of positives, so d counts
 * from its mean. Where the negatives are a list apart, c is 0. */
#include "evaluate/assess.h"

#include <math.h>

/* Estimates 1 - c at each level, from runs of levels that hold enough positives. */
static void find_miss_chances(const sg_tally *tally, double *chances)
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
        double chance = (double)(negatives + 1) / (double)(negatives + 1 + positives);
        for (uint64_t level = begin; level < end; level++)
            chances[level] = chance;
    }
}

/* Turns each level's influence into the deviation of a positive there. */
static void center(const sg_tally *tally, const double *chances, double sign, double *influence)
{
    double weight = 0;
    double sum = 0;
    for (uint64_t level = 0; level < tally->level_count; level++) {
        double each = (double)tally->positives[level] * (chances ? chances[level] : 1);
        weight += each;
        sum += each * influence[level];
    }
    for (uint64_t level = 0; level < tally->level_count; level++)
        influence[level] =
            (influence[level] - sum / weight) * (chances ? sign * sqrt(chances[level]) : sign);
}

static void locate(const sg_tally *tally, const sg_slot_index *index, const sg_sparse *pairs,
                   uint32_t *levels, uint8_t *groups)
{
    for (simgraph_node source = 0; source < pairs->size; source++)
        for (uint64_t i = pairs->offsets[source]; i < pairs->offsets[source + 1]; i++) {
            levels[i] = (uint32_t)(sg_index_slot(index, tally->places[i]) / 2);
            groups[i] = sg_error_group(sg_pair_pack(source, pairs->indices[i]));
        }
}

simgraph_status sg_add_deviations(simgraph_context *ctx, const sg_assessment *job,
                                  sg_metric_scope scope, const sg_tally *tally,
                                  const sg_sparse *pairs, sg_tallied tallied)
{
    if (!job->deviations) return SIMGRAPH_OK;
    uint64_t count = sg_sparse_entries(pairs);
    sg_arena scratch = {0};
    uint32_t *levels = SG_NEW(ctx, &scratch, uint32_t, count);
    uint8_t *groups = SG_NEW(ctx, &scratch, uint8_t, count);
    double *influence = SG_NEW(ctx, &scratch, double, tally->level_count);
    double *chances =
        tallied == SG_TALLIED_ALL ? SG_NEW(ctx, &scratch, double, tally->level_count) : NULL;
    sg_slot_index index;
    simgraph_status status = scratch.status;
    if (!status) status = sg_slot_index_new(ctx, &scratch, tally, &index);
    if (!status) locate(tally, &index, pairs, levels, groups);
    if (!status && chances) find_miss_chances(tally, chances);
    for (uint32_t i = 0; i < job->metrics.count && !status; i++) {
        const sg_metric *metric = &job->metrics.list[i];
        if (metric->scope != scope) continue;
        bool listed_auc = !chances && metric->value == sg_auc;
        (listed_auc ? sg_listed_auc_influence : metric->influence)(metric, tally, influence);
        center(tally, chances, tallied == SG_TALLIED_LISTS_SWAPPED ? -1 : 1, influence);
        sg_deviations *deviations = &job->deviations[i];
        for (uint64_t pair = 0; pair < count; pair++)
            deviations->sums[groups[pair]] += influence[levels[pair]];
        bool counts_top = scope == SG_METRIC_OVERALL && metric->depth > 0;
        if (tallied != SG_TALLIED_LISTS_SWAPPED)
            deviations->units = fmax(deviations->units,
                                     counts_top ? sg_metric_depth(metric, tally) : (double)count);
    }
    sg_arena_free(&scratch);
    return status;
}
