/* An evaluation: predictors are trained on each fold of a split, and judged by metrics.
 *
 *     sg_trainer predictor = sg_measure_predictor("ra", spec);
 *     sg_evaluation job = {.split = split, .count = 1, .predictors = &predictor};
 *     status = sg_metrics_new(ctx, arena, split, 0, NULL, &job.metrics);
 *     if (!status) status = sg_evaluate(ctx, arena, &job);
 */
#ifndef SG_EVALUATE_EVALUATE_H
#define SG_EVALUATE_EVALUATE_H

#include "evaluate/fold.h"
#include "evaluate/interval.h"
#include "evaluate/metric.h"

/* Anything that can make a model from a training graph. */
typedef struct sg_trainer {
    const char *name; /* for its results */
    /* Makes a model of `fold->training`, and must not look at the fold's held-out edges. */
    simgraph_status (*train)(simgraph_context *ctx, const void *data, const sg_fold *fold,
                             uint32_t metric, simgraph_model **model);
    const void *data;
    bool per_metric; /* it is trained for each metric in turn, and not just for metric 0 */
} sg_trainer;

typedef struct sg_evaluation {
    const simgraph_split *split;
    sg_metrics metrics;
    uint32_t count;
    const sg_trainer *predictors;
    uint32_t curve_points; /* as in simgraph_evaluation_options */
    uint32_t recall_depth;
    bool intervals; /* for the results' confidence intervals and differences */

    /* Set by sg_evaluate. Results borrow the names of their predictors and metrics. */
    simgraph_result *results;  /* [predictor * metrics.count + metric] */
    sg_deviations *deviations; /* beside the results, with `intervals` */
    simgraph_curve *curves;    /* for each predictor */
} sg_evaluation;

simgraph_status sg_evaluate(simgraph_context *ctx, sg_arena *arena, sg_evaluation *evaluation);

/* Makes a measure's model of a fold's training graph. Parameters called `from` and `to` that the
 * spec leaves unset take the split's types. */
simgraph_status sg_train_measure(simgraph_context *ctx, const void *spec, const sg_fold *fold,
                                 uint32_t metric, simgraph_model **model);

static inline sg_trainer sg_measure_predictor(const char *name, const sg_spec *spec)
{
    return (sg_trainer){.name = name, .train = sg_train_measure, .data = spec};
}

/* Checks a model from outside the library, and makes a predictor that borrows it. */
simgraph_status sg_outside_predictor(simgraph_context *ctx, const simgraph_split *split,
                                     const simgraph_outside_model *outside, sg_trainer *predictor);

/* The measures to compare when the caller names none. */
simgraph_status sg_default_measures(simgraph_context *ctx, sg_arena *arena,
                                    const simgraph_split *split, uint32_t *count,
                                    const char *const **measures);

static inline bool sg_result_beats(const simgraph_result *result, const simgraph_result *other)
{
    return result->lower_is_better ? result->mean < other->mean : result->mean > other->mean;
}

/* Ranks `count` results of one metric, which lie `stride` apart. */
void sg_rank_results(simgraph_result *results, uint32_t count, uint32_t stride);

#endif
