/* A predictor: all that training finds. It is plain data, and scores any graph of the same kind
 * once that graph has been surveyed. */
#ifndef SG_LEARN_PREDICTOR_H
#define SG_LEARN_PREDICTOR_H

#include "graph/graph.h"
#include "learn/network.h"
#include "learn/workload.h"
#include "model/archive.h"

typedef struct sg_predictor {
    sg_recipe recipe;
    sg_neural_net network;
    uint64_t hidden_links; /* the examples of links that it learned from */
} sg_predictor;

typedef struct sg_training_options {
    uint64_t seed;
    double effort; /* scales the sample */
    bool use_times;
} sg_training_options;

simgraph_status sg_predictor_train(simgraph_context *ctx, const simgraph_graph *graph,
                                   sg_training_options options, sg_predictor *predictor);

/* The odds that a pair is a missing link, from the network's output. */
double sg_predictor_odds(const sg_predictor *predictor, float log_odds);

/* Loading copies, and fails if the graph lacks the weights or times that the network learned from.
 */
void sg_predictor_save(const sg_folder *folder, const sg_predictor *predictor);
simgraph_status sg_predictor_load(const sg_folder *folder, const simgraph_graph *graph,
                                  sg_predictor *predictor);

#endif
