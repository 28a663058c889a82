/* From each fold's estimate to a result. */
#ifndef SG_EVALUATE_RESULT_H
#define SG_EVALUATE_RESULT_H

#include "evaluate/assess.h"

#include <simgraph/evaluate.h>

/* Sums up one metric from a measure's estimates, which are [fold * metrics.count + metric]. The
 * result borrows the names of the measure and the metric, and has rank 1. */
simgraph_status sg_result_new(simgraph_context *ctx, sg_arena *arena, const char *measure,
                              sg_metrics metrics, uint32_t metric, uint32_t folds,
                              const sg_estimate *estimates, simgraph_result *result);

static inline bool sg_result_beats(const simgraph_result *result, const simgraph_result *other)
{
    return result->lower_is_better ? result->mean < other->mean : result->mean > other->mean;
}

/* Ranks `count` results of one metric, which lie `stride` apart. */
void sg_rank_results(simgraph_result *results, uint32_t count, uint32_t stride);

#endif
