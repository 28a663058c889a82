/* Scores of given pairs. No score is ever NaN; a distance may be infinite. */
#ifndef SIMGRAPH_SCORE_H
#define SIMGRAPH_SCORE_H

#include <simgraph/signals.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Scores one pair. A local measure allocates nothing, starts no thread, and takes time in
 * proportion to the two degrees at most. */
SIMGRAPH_API simgraph_status simgraph_score(simgraph_context *ctx, const simgraph_model *model,
                                            simgraph_node source, simgraph_node target,
                                            double *score);

/* Scores the pairs (sources[i], targets[i]) into scores[i]; much faster than one at a time. */
SIMGRAPH_API simgraph_status simgraph_score_pairs(simgraph_context *ctx,
                                                  const simgraph_model *model, uint64_t count,
                                                  const simgraph_node *sources,
                                                  const simgraph_node *targets, double *scores);

/* Scores one source against every node. `scores` has room for the graph's node count. */
SIMGRAPH_API simgraph_status simgraph_score_row(simgraph_context *ctx, const simgraph_model *model,
                                                simgraph_node source, double *scores);

/* Scores sources[i] against targets[j] into scores[i * target_count + j]. A NULL list stands for
 * the ids from 0 up to its count. */
SIMGRAPH_API simgraph_status simgraph_score_block(simgraph_context *ctx,
                                                  const simgraph_model *model,
                                                  uint64_t source_count,
                                                  const simgraph_node *sources,
                                                  uint64_t target_count,
                                                  const simgraph_node *targets, double *scores);

/* Lists the nodes behind a score, each with its share, strongest first: the common neighbours for a
 * local measure, and the neighbours that led to a recommendation for vote and rp3. The shares add
 * up to the score, less what the pair would score without those nodes.
 *
 * `count` receives the number of such nodes, and the arrays the first `capacity` of them. */
SIMGRAPH_API simgraph_status simgraph_explain(simgraph_context *ctx, const simgraph_model *model,
                                              simgraph_node source, simgraph_node target,
                                              uint32_t capacity, simgraph_node *nodes,
                                              double *shares, uint32_t *count);

/* For a measure of random walks, such as walk: where a walker ends up when it starts on node u with
 * probability start[u]. Both arrays have one number for each node. */
SIMGRAPH_API simgraph_status simgraph_propagate(simgraph_context *ctx, const simgraph_model *model,
                                                const double *start, double *end);

#ifdef __cplusplus
}
#endif

#endif
