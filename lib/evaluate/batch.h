/* A batch: several sums over common neighbours whose overall rankings are tallied in one pass. */
#ifndef SG_EVALUATE_BATCH_H
#define SG_EVALUATE_BATCH_H

#include "evaluate/fold.h"
#include "evaluate/tally.h"
#include "product/lanes.h"

/* Start it at {fold}. */
typedef struct sg_measure_batch {
    const sg_fold *fold;
    sg_lanes lanes;
    simgraph_model *first; /* held for its matrices */
    sg_arena arena;
} sg_measure_batch;

/* Whether a model of the fold's training graph can join. */
bool sg_measure_batch_admits(const sg_measure_batch *batch, const simgraph_model *model);

/* Gives it the next lane, which must be free. The caller may then free the model. */
simgraph_status sg_measure_batch_add(simgraph_context *ctx, sg_measure_batch *batch,
                                     const simgraph_model *model);

/* Makes each lane's tally, which lasts until the batch is cleared. */
simgraph_status sg_measure_batch_tally(simgraph_context *ctx, sg_measure_batch *batch,
                                       sg_tally tallies[SG_SUM_LANES]);

/* Frees all lanes and all memory. */
void sg_measure_batch_clear(sg_measure_batch *batch);

#endif
