/* Models on one fold, by several metrics. */
#ifndef SG_EVALUATE_ASSESS_H
#define SG_EVALUATE_ASSESS_H

#include "evaluate/evaluate.h"

/* The value of one metric on one fold. */
typedef struct sg_figure {
    double value;
    double variance; /* from sampling; 0 if and only if the value is exact */
} sg_figure;

/* One model to train and judge. The pass for each scope of metric fills the figures of that scope,
 * and no others. */
typedef struct sg_assessment {
    const sg_trainer *predictor;
    uint32_t trained_for; /* the metric that the predictor is told */
    sg_metrics metrics;
    sg_figure *figures;          /* for each metric */
    sg_deviations *deviations;   /* to add to, for each metric; or NULL */
    const sg_curve_sums *curves; /* to add to, or NULL */

    /* Set by sg_assess: */
    const sg_fold *fold;
    const simgraph_model *model; /* while it is being judged */
    const char *description;     /* of the model, if it was tuned or chosen; else NULL */
} sg_assessment;

/* Assessments that are asked for together may share their work. `arena` receives descriptions. */
simgraph_status sg_assess(simgraph_context *ctx, sg_arena *arena, const sg_fold *fold,
                          uint32_t count, sg_assessment *jobs);

/* Sums up a metric from its figures on each fold, which lie `stride` apart. The result has no
 * measure, and rank 1. */
simgraph_status sg_result_new(simgraph_context *ctx, sg_arena *arena, const sg_metric *metric,
                              uint32_t folds, const sg_figure *figures, uint64_t stride,
                              simgraph_result *result);

/* Fills the figures of one scope, and any curves of the overall scope, from a whole ranking. */
void sg_assess_tally(const sg_assessment *job, sg_metric_scope scope, const sg_tally *tally);

/* What a tally was made of. */
typedef enum sg_tallied {
    SG_TALLIED_ALL,          /* every candidate */
    SG_TALLIED_LISTS,        /* a list of positives and one of negatives */
    SG_TALLIED_LISTS_SWAPPED /* the same, with the negatives in the part of the positives */
} sg_tallied;

/* The rankings that several models give the same positives. */
typedef struct sg_rankings {
    uint32_t count;
    const sg_assessment *const *jobs;
    const sg_tally *tallies;
    const sg_sparse *positives; /* in the order of each tally's `sort_keys` */
    sg_metric_scope scope;
    sg_tallied tallied;
} sg_rankings;

/* Adds the deviations of the positives for the metrics of the scope, if the jobs ask for them. */
simgraph_status sg_add_deviations(simgraph_context *ctx, sg_rankings rankings);

simgraph_status sg_assess_coverage(simgraph_context *ctx, sg_arena *scratch,
                                   const sg_assessment *job);
simgraph_status sg_assess_overall(simgraph_context *ctx, sg_arena *scratch,
                                  const sg_assessment *job);
simgraph_status sg_assess_per_source(simgraph_context *ctx, sg_arena *scratch,
                                     const sg_assessment *job);

/* A sample in which nothing varies still leaves doubt: by the rule of three, a 95% interval reaches
 * 3 / size from a share that was seen `size` times without exception. */
static inline sg_figure sg_sampled_figure(double value, double variance, double size)
{
    double least_error = 1.5 / size;
    return (sg_figure){value, SG_MAX(variance, least_error * least_error)};
}

#endif
