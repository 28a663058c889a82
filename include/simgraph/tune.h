/* Tuning: the parameters with which a measure best finds the edges that a split holds out.
 *
 *     cn1, aa1, ra1, split               threshold, tuned as `tail` from 0.01 to 0.5
 *     split                              low and high
 *     katz, regular, simrank             decay
 *     pagerank, katz-normalized, forest  alpha
 *     local-path                         epsilon
 *     rp3                                beta
 *     vote                               k
 *
 * A tail or a decay carries over from a training graph to the whole graph, as an absolute threshold
 * or Katz's alpha does not. Several parameters are tuned in turn, until none improves.
 *
 * The structs that a tuning returns belong to it, with their strings and arrays. Later releases may
 * add fields at their ends. */
#ifndef SIMGRAPH_TUNE_H
#define SIMGRAPH_TUNE_H

#include <simgraph/evaluate.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simgraph_tuning simgraph_tuning;

/* One value of one parameter, with any other tuned parameters at their best. */
typedef struct simgraph_trial {
    const char *parameter; /* as it stands in the result's measure, such as "tail" */
    double value;
    double threshold; /* for a tail, the degree that it stands for in the whole graph; else 0 */
    bool best;
    const simgraph_result *result; /* its difference is from the best trial */
} simgraph_trial;

/* Tunes the parameters of `measure` that are written "auto" or, if there is none, all those above
 * that it leaves unset. A NULL metric is the first that simgraph_evaluate would choose. */
SIMGRAPH_API simgraph_status simgraph_tune(simgraph_context *ctx, const simgraph_split *split,
                                           const char *measure, const char *metric,
                                           simgraph_tuning **tuning);

SIMGRAPH_API void simgraph_tuning_free(simgraph_tuning *tuning);

/* The best result, whose measure is ready to use, such as "ra1:tail=0.15". Having been chosen on
 * these folds, its mean is a little high: evaluate "auto" for a figure to publish. */
SIMGRAPH_API const simgraph_result *simgraph_tuning_best(const simgraph_tuning *tuning);

/* The trial at a position from 0, or NULL past the last: by parameter, then by rising value. */
SIMGRAPH_API const simgraph_trial *simgraph_tuning_trial(const simgraph_tuning *tuning,
                                                         uint32_t index);

#ifdef __cplusplus
}
#endif

#endif
