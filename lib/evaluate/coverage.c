/* Coverage: the share of the targets in the sources' top-k lists. Those are the lists that a user
 * would get, so a pair with no evidence is in none, and a tie goes to the lower id.
 *
 * Leaving a source out would lose the targets that it alone lists, which gives its deviation. */
#include "evaluate/assess.h"

#include <math.h>

enum { BATCH = 4096 };

/* For each node, the number of lists that hold it up to 2, and the source of the last. */
typedef struct listings {
    uint8_t *counts;
    simgraph_node *sources;
} listings;

static simgraph_status read_lists(simgraph_context *ctx, const sg_assessment *job, uint32_t depth,
                                  simgraph_node *batch, const listings *found)
{
    simgraph_query query = sg_split_query(job->fold->split);
    simgraph_cursor *cursor = NULL;
    simgraph_status status = simgraph_cursor_top_k(ctx, job->model, &query, depth, &cursor);
    simgraph_node *targets = batch + BATCH;
    for (uint64_t count = 1; count > 0 && !status;) {
        status = simgraph_cursor_next(ctx, cursor, BATCH, batch, targets, NULL, &count);
        for (uint64_t i = 0; i < count && !status; i++) {
            found->counts[targets[i]] = found->counts[targets[i]] ? 2 : 1;
            found->sources[targets[i]] = batch[i];
        }
    }
    simgraph_cursor_free(cursor);
    return status;
}

static double cover(const sg_domain *domain, const listings *found, sg_deviations *deviations)
{
    double covered = 0;
    double alone = 0;
    double each = 1.0 / domain->target_count;
    for (uint32_t i = 0; i < domain->target_count; i++) {
        simgraph_node target = domain->targets[i];
        covered += found->counts[target] > 0;
        if (!deviations || found->counts[target] != 1) continue;
        deviations->sums[sg_error_group(found->sources[target])] += each;
        alone += each;
    }
    for (uint32_t i = 0; deviations && i < domain->source_count; i++)
        deviations->sums[sg_error_group(domain->sources[i])] -= alone / domain->source_count;
    if (deviations) deviations->units = domain->target_count;
    return covered / domain->target_count;
}

simgraph_status sg_assess_coverage(simgraph_context *ctx, sg_arena *scratch,
                                   const sg_assessment *job)
{
    const sg_domain *domain = &job->fold->split->domain;
    uint32_t size = domain->graph->adjacency.size;
    simgraph_node *batch = SG_NEW(ctx, scratch, simgraph_node, (uint64_t)2 * BATCH);
    listings found = {.counts = SG_NEW(ctx, scratch, uint8_t, size)};
    found.sources = SG_NEW(ctx, scratch, simgraph_node, size);
    simgraph_status status = scratch->status;
    for (uint32_t i = 0; i < job->metrics.count && !status; i++) {
        const sg_metric *metric = &job->metrics.list[i];
        if (metric->scope != SG_METRIC_COVERAGE) continue;
        memset(found.counts, 0, size);
        status = read_lists(ctx, job, (uint32_t)fmin(metric->depth, size), batch, &found);
        if (!status)
            job->figures[i] = (sg_figure){
                .value = cover(domain, &found, job->deviations ? &job->deviations[i] : NULL)};
    }
    return status;
}
