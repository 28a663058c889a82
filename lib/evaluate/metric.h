/* Metrics: their names, and their values on a tally. */
#ifndef SG_EVALUATE_METRIC_H
#define SG_EVALUATE_METRIC_H

#include "evaluate/tally.h"
#include "split/split.h"

/* The ranking that a metric looks at. */
typedef enum sg_metric_scope {
    SG_METRIC_OVERALL,
    SG_METRIC_PER_SOURCE,
    SG_METRIC_GIVEN_NEGATIVES,
    SG_METRIC_COVERAGE,
    SG_METRIC_SCOPES
} sg_metric_scope;

typedef struct sg_metric sg_metric;

/* A metric's expected value on a tally with a positive, or NaN if it needs a negative too. */
typedef double sg_metric_formula(const sg_metric *metric, const sg_tally *tally);

/* Fills in, for each level, how much a positive there adds to the value, give or take a constant.
 */
typedef void sg_metric_influence(const sg_metric *metric, const sg_tally *tally, double *influence);

struct sg_metric {
    const char *name; /* as the caller wrote it */
    sg_metric_scope scope;
    sg_metric_formula *value;
    sg_metric_influence *influence; /* for a metric of one ranking of all the positives */
    bool lower_is_better;
    double depth;            /* the number after '@', or 0 */
    bool percent;            /* the depth is a percentage of the positives */
    const double *discounts; /* for ndcg: [r] is the sum of 1 / log2(1 + rank) up to rank r */
};

typedef struct sg_metrics {
    uint32_t count;
    sg_metric *list;
} sg_metrics;

/* Parses names, and checks that the split can serve them. A count of 0 gives the default set. */
simgraph_status sg_metrics_new(simgraph_context *ctx, sg_arena *arena, const simgraph_split *split,
                               uint32_t count, const char *const *names, sg_metrics *metrics);

bool sg_metrics_have(sg_metrics metrics, sg_metric_scope scope);

/* How many of the best pairs a metric with a depth looks at: a whole number, at least 1. */
double sg_metric_depth(const sg_metric *metric, const sg_tally *tally);

sg_metric_formula sg_auc, sg_precision, sg_average_precision, sg_recall, sg_ndcg,
    sg_reciprocal_rank, sg_percentile, sg_hit_rate, sg_hits, sg_reciprocal_rank_among_negatives;
sg_metric_influence sg_auc_influence, sg_listed_auc_influence, sg_precision_influence,
    sg_average_precision_influence, sg_hits_influence, sg_reciprocal_rank_influence;

/* The variance of the AUC of independently sampled positives and negatives. */
double sg_auc_variance(const sg_tally *tally);

/* Curves at evenly spaced recalls, summed over tallies. */
typedef struct sg_curve_sums {
    uint32_t count;
    double *precision;
    double *false_positive_rate;
    uint32_t depth;
    double *recall_at; /* the sources' mean recall at each depth from 1, summed over folds */
} sg_curve_sums;

/* Adds a tally's curves. Each of its negatives stands for `weight` of them, against a positive. */
void sg_curve_add(const sg_tally *tally, double weight, const sg_curve_sums *sums);

/* Adds to each rank up to `depth` the share of the positives that is expected there. The sums are
 * in units of SG_RECALL_UNIT, so that their order does not matter. */
#define SG_RECALL_UNIT 0x1p-32
void sg_recall_steps_add(const sg_tally *tally, uint32_t depth, uint64_t *steps);

#endif
