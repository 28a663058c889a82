/* Evaluation: how well measures find the edges that a split holds out.
 *
 * A metric is named by a string, and lies between 0 and 1. Over the ranking of all candidates:
 *
 *     auc                the chance that a positive outranks a negative
 *     precision@N        the share of positives among the best N pairs
 *     precision@P%       the same, where N is P% of the number of positives
 *     average-precision  the mean, over the positives, of the precision at each
 *
 * Over each source's own ranking, averaged over the sources that have a positive:
 *
 *     recall@K            the share of its positives among its best K
 *     source-precision@K  the share of its best K that are positives
 *     hit-rate@K          1 if its best K hold a positive
 *     ndcg@K              the normalised discounted cumulative gain of its best K
 *     map@K               the precisions at the positives among its best K, over min(K, positives)
 *     mrr                 1 / the rank of its first positive, unless the split has negatives
 *     agreement           its auc
 *     percentile          the rank of its median positive, as a share of its list: lower is better
 *
 * Over the lists that simgraph_cursor_top_k gives all the sources:
 *
 *     coverage@K         the share of the targets that are in some source's best K
 *
 * Against the split's own negatives, as in the Open Graph Benchmark:
 *
 *     hits@K             the share of positives strictly above the K-th best negative
 *     mrr                1 / a positive's rank among the negatives, where a tie counts half
 *
 * Pairs with no evidence tie for last place. Each metric of the first two groups is its exact
 * expected value over a random order of tied pairs. With a local measure, time follows the two-step
 * paths and memory the edges. A global measure ranks every candidate, unless the split samples.
 *
 * The structs that an evaluation returns belong to it, with their strings and arrays. Later
 * releases may add fields at their ends. */
#ifndef SIMGRAPH_EVALUATE_H
#define SIMGRAPH_EVALUATE_H

#include <simgraph/split.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_evaluation simgraph_evaluation;

/* What a model from outside the library makes of one fold: listed pairs, or else whole rows. Higher
 * scores are better, and none may be NaN. This struct will not grow. */
typedef struct simgraph_outside_scores {
    /* Pairs that are not listed tie for last place, and one listed twice keeps its better score.
     * On an undirected graph, scores hold both ways unless some pair is listed both ways; a ranking
     * of unordered pairs then takes the better of the two. */
    uint64_t count;
    const simgraph_node *sources;
    const simgraph_node *targets;
    const double *scores; /* NULL for ranked lists: a source's r-th pair then scores 1 / r */
    /* Or this fills scores[i * nodes + target] for each sources[i], on the calling thread. A
     * ranking of unordered pairs reads each from the row of its lower id. */
    simgraph_status (*rows)(void *user, uint32_t count, const simgraph_node *sources,
                            double *scores);
} simgraph_outside_scores;

/* A model from outside the library, to be judged like a measure. This struct will not grow. */
typedef struct simgraph_outside_model {
    const char *name;
    /* Trains on a fold's graph, on the calling thread, and fills `scores`, whose arrays must last
     * until the next call of `train` or the end of the evaluation. Its failure is the evaluation's.
     */
    simgraph_status (*train)(void *user, const simgraph_graph *training, uint32_t fold,
                             simgraph_outside_scores *scores);
    void *user;
    simgraph_outside_scores scores; /* without `train`: for a split that has one fold */
} simgraph_outside_model;

typedef struct simgraph_evaluation_options {
    size_t size;
    /* With a count of 0, a set that suits the split's types and the graph's size. A parameter that
     * tune.h lists may be "auto", as in "ra1:threshold=auto": it is then tuned for each metric
     * inside each fold, on a split of that fold's training edges. */
    const char *const *measures;
    uint32_t measure_count;
    /* With a count of 0, a set that suits the split. */
    const char *const *metrics;
    uint32_t metric_count;
    uint32_t curve_points; /* 2 or more for curves, or 0 for none */
    /* These follow the measures in the results. Their node ids are the training graph's. */
    const simgraph_outside_model *outside_models;
    uint32_t outside_model_count;
    uint32_t recall_depth; /* if some metric is per source, for curves of recall@K up to this K */
} simgraph_evaluation_options;

/* One measure by one metric. */
typedef struct simgraph_result {
    const char *measure; /* both as the caller wrote them */
    const char *metric;
    double mean; /* over the folds */
    double sd;   /* the folds' sample standard deviation, or 0 for one fold */
    /* If `sampled`, a 95% confidence interval for the mean that ranking every candidate would give.
     * Otherwise both ends are the mean. */
    double low;
    double high;
    bool sampled;
    bool lower_is_better;
    uint32_t rank; /* among the measures by this metric, from 1; ties go to the earlier measure */
    uint32_t fold_count;
    const double *values;     /* for each fold */
    const char *const *tuned; /* for each fold, the measure that "auto" became; else NULL */
    const char *ranking;      /* that the metric is of: "overall", "per-source" or "negatives" */
    /* A 95% confidence interval for the mean, were the sources or the positives drawn afresh. */
    double ci_low;
    double ci_high;
    /* The mean less that of the measure of rank 1, with a 95% confidence interval from comparing
     * the two on the same sources or positives. If that holds 0, the two cannot be told apart. */
    double difference;
    double difference_low;
    double difference_high;
} simgraph_result;

/* A measure's precision-recall and ROC curves, at evenly spaced recalls from 0 to 1. Each point is
 * the mean over the folds, where the ranking first reaches that recall. */
typedef struct simgraph_curve {
    uint32_t count;
    const double *recall; /* the true positive rate */
    const double *precision;
    const double *false_positive_rate;
    uint32_t depth;          /* the options' `recall_depth`, or the number of targets if less */
    const double *recall_at; /* [K - 1] is recall@K */
} simgraph_curve;

/* Scores every measure by every metric on every fold. Degrees, thresholds and tuned parameters
 * come from the training edges alone. */
SIMGRAPH_API simgraph_status simgraph_evaluate(simgraph_context *ctx, const simgraph_split *split,
                                               const simgraph_evaluation_options *options,
                                               simgraph_evaluation **evaluation);

SIMGRAPH_API void simgraph_evaluation_free(simgraph_evaluation *evaluation);

SIMGRAPH_API uint32_t simgraph_evaluation_measure_count(const simgraph_evaluation *evaluation);
SIMGRAPH_API uint32_t simgraph_evaluation_metric_count(const simgraph_evaluation *evaluation);

/* The result for a measure and a metric, by their positions from 0, or NULL if out of range. */
SIMGRAPH_API const simgraph_result *
simgraph_evaluation_result(const simgraph_evaluation *evaluation, uint32_t measure,
                           uint32_t metric);

/* A measure's curves, or NULL if none were asked for. "auto" is as tuned for the first metric. */
SIMGRAPH_API const simgraph_curve *simgraph_evaluation_curve(const simgraph_evaluation *evaluation,
                                                             uint32_t measure);

#ifdef __cplusplus
}
#endif

#endif
