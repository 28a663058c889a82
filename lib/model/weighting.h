/* The parameters `half-life` and `weighting`, which replace a graph's weights before a measure sees
 * them. Every measure has them, unless its row says that it weighs the edges itself. */
#ifndef SG_MODEL_WEIGHTING_H
#define SG_MODEL_WEIGHTING_H

#include "model/spec.h"

extern const simgraph_parameter sg_half_life_parameter;
extern const simgraph_parameter sg_weighting_parameter;

/* Okapi BM25's statistics of a matrix, whose rows are documents and whose columns are terms. */
typedef struct sg_bm25 sg_bm25;

/* Puts a graph with the new weights in the place of the model's, if either parameter is given. */
simgraph_status sg_weighting_prepare(simgraph_context *ctx, simgraph_model *model);

/* BM25 weighs an edge differently from its two ends. A local measure compares rows, and can keep
 * that difference, so its BM25 waits until the rows are known. For other measures this does
 * nothing. It returns whether it replaced the matrix's values; check the model's arena. */
bool sg_weighting_finish_rows(simgraph_context *ctx, simgraph_model *model, sg_sparse *rows);

/* Weighs a newcomer's links like the graph's own, in `arena`. They are taken to be new. */
simgraph_status sg_weighting_apply(simgraph_context *ctx, sg_arena *arena,
                                   const simgraph_model *model, int type, sg_vector *links);

#endif
