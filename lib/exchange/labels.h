/* A graph's labels as integers. */
#ifndef SG_EXCHANGE_LABELS_H
#define SG_EXCHANGE_LABELS_H

#include "graph/graph.h"

/* Whether a node's label is the plain decimal text of a 64-bit integer. In a graph without labels,
 * that is its id. */
bool sg_label_as_integer(const simgraph_graph *graph, simgraph_node node, int64_t *integer);

#endif
