/* Measures on one fold, by several metrics. */
#ifndef SG_EVALUATE_ASSESS_H
#define SG_EVALUATE_ASSESS_H

#include "evaluate/fold.h"
#include "evaluate/metric.h"

typedef struct sg_estimate {
    double value;
    double variance; /* from sampling; 0 if and only if the value is exact */
} sg_estimate;

/* What each kind of metric is asked. It fills the estimates of its own scope, and no others. */
typedef struct sg_assessment {
    const sg_fold *fold;
    const simgraph_model *model;
    sg_metrics metrics;
    sg_estimate *estimates;      /* for each metric */
    const sg_curve_sums *curves; /* to add to, or NULL */
} sg_assessment;

/* A measure to assess, and where its outcome goes. */
typedef struct sg_request {
    const sg_spec *measure;
    sg_estimate *estimates;      /* for each metric */
    const sg_curve_sums *curves; /* to add to, or NULL */
} sg_request;

/* Measures that are asked for together may share their work. */
simgraph_status sg_assess(simgraph_context *ctx, const sg_fold *fold, sg_metrics metrics,
                          uint32_t count, const sg_request *requests);

/* Fills the estimates of one scope, and any curves of the overall scope, from a whole ranking. */
void sg_assess_tally(const sg_assessment *job, sg_metric_scope scope, const sg_tally *tally);

simgraph_status sg_assess_overall(simgraph_context *ctx, sg_arena *scratch,
                                  const sg_assessment *job);
simgraph_status sg_assess_per_source(simgraph_context *ctx, sg_arena *scratch,
                                     const sg_assessment *job);

/* A sample in which nothing varies still leaves doubt: by the rule of three, a 95% interval reaches
 * 3 / size from a share that was seen `size` times without exception. */
static inline sg_estimate sg_sampled_estimate(double value, double variance, double size)
{
    double least_error = 1.5 / size;
    return (sg_estimate){value, SG_MAX(variance, least_error * least_error)};
}

#endif
