/* Graphs without types that were read from a table with two kinds of node. */
#ifndef SG_GRAPH_SIDES_H
#define SG_GRAPH_SIDES_H

#include "graph/graph.h"

#include <simgraph/read.h>

/* The end of a message that asks whether there are two kinds of node. */
#define SG_ASK_FOR_TYPES \
    "say " SG_SETTING("types A,B") " if they are two kinds of node, such as users and items, " \
                                   "or " SG_SETTING("types A,A") " if they are one"

/* Asks for types if the graph has sides, for a job that would mix them. */
simgraph_status sg_graph_check_kinds(simgraph_context *ctx, const simgraph_graph *graph);

#endif
