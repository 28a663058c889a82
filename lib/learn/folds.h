/* The folds that `learned` trains on: each hides a tenth of a graph's edges from the rest. */
#ifndef SG_LEARN_FOLDS_H
#define SG_LEARN_FOLDS_H

#include "learn/history.h"

enum { SG_LEARNING_FOLDS = 10 };

typedef struct sg_learning_fold {
    const simgraph_graph *whole;
    simgraph_graph *visible; /* which the caller frees; NULL if a period has no new link */
    const uint64_t *hidden;  /* a bit for each entry of the whole graph: the links to find */
} sg_learning_fold;

/* Whether the latest events make enough new links to learn from. */
simgraph_status sg_times_can_teach(simgraph_context *ctx, const simgraph_graph *graph,
                                   const sg_timeline *timeline, bool *can);

/* With a timeline, fold 0 hides the latest tenth of the events, and each further fold does the same
 * at a slightly earlier time. With NULL, each ten folds deal out the edges at random. */
simgraph_status sg_learning_fold_new(simgraph_context *ctx, sg_arena *arena,
                                     const simgraph_graph *graph, const sg_timeline *timeline,
                                     uint64_t seed, uint32_t index, sg_learning_fold *fold);

#endif
