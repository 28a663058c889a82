/* The folds are sampled independently, so the variance of their mean is the sum of theirs over the
 * square of their number. */
#include "evaluate/assess.h"

#include <math.h>

/* Student's t for 95% at 19 degrees of freedom, the fewest that a sample or its jackknife has. */
static const double interval_width = 2.093;

simgraph_status sg_result_new(simgraph_context *ctx, sg_arena *arena, const sg_metric *metric,
                              uint32_t folds, const sg_figure *figures, uint64_t stride,
                              simgraph_result *result)
{
    double *values = SG_NEW(ctx, arena, double, folds);
    if (!values) return arena->status;
    double sum = 0;
    double variance = 0;
    for (uint64_t fold = 0; fold < folds; fold++) {
        sg_figure figure = figures[fold * stride];
        values[fold] = fmin(fmax(figure.value, 0), 1); /* against rounding */
        sum += values[fold];
        variance += figure.variance;
    }
    double mean = sum / folds;
    double squares = 0;
    for (uint32_t fold = 0; fold < folds; fold++)
        squares += pow(values[fold] - mean, 2);
    double margin = interval_width * sqrt(variance) / folds;
    static const char *const rankings[] = {[SG_METRIC_OVERALL] = "overall",
                                           [SG_METRIC_PER_SOURCE] = "per-source",
                                           [SG_METRIC_GIVEN_NEGATIVES] = "negatives",
                                           [SG_METRIC_COVERAGE] = "per-source"};
    *result = (simgraph_result){.metric = metric->name,
                                .mean = mean,
                                .sd = folds > 1 ? sqrt(squares / (folds - 1)) : 0,
                                .low = fmax(mean - margin, 0),
                                .high = fmin(mean + margin, 1),
                                .sampled = variance > 0,
                                .lower_is_better = metric->lower_is_better,
                                .rank = 1,
                                .fold_count = folds,
                                .values = values,
                                .ranking = rankings[metric->scope]};
    return SIMGRAPH_OK;
}

void sg_rank_results(simgraph_result *results, uint32_t count, uint32_t stride)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            simgraph_result *earlier = &results[j * stride];
            simgraph_result *later = &results[i * stride];
            (sg_result_beats(later, earlier) ? earlier : later)->rank++;
        }
}
