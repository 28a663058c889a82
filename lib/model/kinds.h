/* The two kinds of node of a table that was read without types, as if they were types. */
#ifndef SG_MODEL_KINDS_H
#define SG_MODEL_KINDS_H

#include "graph/graph.h"

/* Gives a graph with the same nodes and edges, whose types are the sides if there are two clean
 * ones, and otherwise the graph itself. The caller frees it, even after a failure. */
simgraph_status sg_graph_with_kinds(simgraph_context *ctx, const simgraph_graph *graph,
                                    simgraph_graph **typed);

#endif
